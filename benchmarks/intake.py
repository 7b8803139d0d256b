"""English tags and lemmas against spaCy's: python benchmarks/intake.py DATA"""

import itertools
from pathlib import Path

import polars as pl
from measuring import data_folder, show
from spacy.tokens import Doc
from timing.peers import load_spacy

from sumparts.formats.conllu import read_conllu
from sumparts.formats.streams import read_text, split_lines
from sumparts.languages import get_language
from sumparts.languages.tokens import Tag, from_words

english = get_language("en")


def accuracy(treebank: Path) -> list[dict[str, object]]:
    """On the treebank's own tokens."""
    peer = load_spacy()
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


if __name__ == "__main__":
    show(accuracy(data_folder() / "en/ud/en_ewt-ud-test.conllu.xz"))
