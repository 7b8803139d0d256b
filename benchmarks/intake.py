"""Tokenising, tagging and lemmatising against spaCy's en_core_web_sm, on one thread."""

import os

os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import itertools
import tempfile
from pathlib import Path

import polars as pl
import spacy
from measuring import data_folder, show, timed
from spacy.tokens import Doc

from sumparts.corpus.intake import Intake, write_corpus
from sumparts.formats.conllu import read_conllu
from sumparts.formats.streams import read_text, split_lines
from sumparts.languages import get_language
from sumparts.languages.tokens import Tag, from_words

english = get_language("en")
peer = spacy.load("en_core_web_sm", exclude=["parser", "ner"])


def accuracy(treebank: Path) -> list[dict[str, object]]:
    """On the treebank's own tokens."""
    gold = pl.concat(read_conllu(split_lines(read_text(treebank)), treebank.name))
    tokens = from_words(gold)
    tokens = english.annotate(tokens.with_types(tokens.types.select("space", "form")))
    ours = [
        (Tag(tag).name, lemma) for tag, lemma in tokens.types["tag", "lemma"][tokens.ids].rows()
    ]
    forms, bounds = gold["form"].to_list(), tokens.sentence_bounds
    sentences = (Doc(peer.vocab, forms[a:b]) for a, b in itertools.pairwise(bounds))
    theirs = [(word.pos_, word.lemma_) for sentence in peer.pipe(sentences) for word in sentence]
    rows = []
    for tool, found in {"sumparts": ours, "spaCy": theirs}.items():
        tags, lemmas = pl.DataFrame(found, orient="row")
        caseless = lemmas.str.to_lowercase() == gold["lemma"].str.to_lowercase()
        figures = {
            "UPOS": tags == gold["upos"],
            "lemmas": lemmas == gold["lemma"],
            "caseless": caseless,
        }
        rows.append({"tool": tool, **{name: right.mean() for name, right in figures.items()}})
    return rows


def speed(text: str, folder: Path) -> dict[str, object]:
    """Ours reads a file and writes shards; spaCy works in memory."""
    (folder / "text.txt").write_text(text, encoding="utf-8")
    ours, _ = timed(lambda: write_corpus(folder / "text.txt", folder / "shards", Intake(english)))
    theirs, _ = timed(lambda: sum(map(len, peer.pipe(filter(None, text.splitlines())))))
    words = len(text.split())
    speeds = {"words/s": round(words / ours), "spaCy words/s": round(words / theirs)}
    return {"words": words, **speeds, "ratio": theirs / ours}


if __name__ == "__main__":
    data = data_folder()
    show(accuracy(data / "en/ud/en_ewt-ud-test.conllu.xz"))
    # The tagger was trained on none of this file.
    text = "".join(read_text(data / "en/extra-sentences/dictionary-phrases.txt.xz"))
    with tempfile.TemporaryDirectory() as folder:
        speed(text[-10_000:], Path(folder))
        show([speed(text[:300_000], Path(folder)), speed(text[300_000:4_300_000], Path(folder))])
