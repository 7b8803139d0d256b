"""Tokenising, tagging and lemmatising against spaCy's en_core_web_sm, and two cores against one.

    python benchmarks/intake.py DATA [accuracy]

Each figure comes from a new process that is pinned to its cores, as Polars would use them all.
"""

import itertools
import multiprocessing
import os
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

import polars as pl
from measuring import data_folder, show, timed

from sumparts.corpus.intake import Intake, write_corpus
from sumparts.execution.workers import Workers
from sumparts.formats.conllu import read_conllu
from sumparts.formats.streams import read_text, split_lines
from sumparts.languages import get_language
from sumparts.languages.tokens import Tag, from_words

english = get_language("en")
SPACY_SAMPLE = 600_000


def load_peer():
    import spacy

    return spacy.load("en_core_web_sm", exclude=["parser", "ner"])


def accuracy(treebank: Path) -> list[dict[str, object]]:
    """On the treebank's own tokens."""
    from spacy.tokens import Doc

    peer = load_peer()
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


def our_rate(warm_up: str, text: str, threads: int) -> float:
    """Words a second from a file to shards, once the tagger is loaded."""
    with tempfile.TemporaryDirectory() as name:

        def seconds(text: str) -> float:
            (file := Path(name, "text.txt")).write_text(text, encoding="utf-8")
            shards, workers = Path(name, "shards"), Workers(threads)
            return timed(lambda: write_corpus(file, shards, Intake(english), workers))[0]

        seconds(warm_up)
        return len(text.split()) / seconds(text)


def spacy_rate(warm_up: str, text: str, _: int) -> float:
    """In memory."""
    peer = load_peer()
    peer(warm_up)
    seconds = timed(lambda: sum(map(len, peer.pipe(filter(None, text.splitlines())))))[0]
    return len(text.split()) / seconds


def pinned(rate: Callable[[str, str, int], float], warm_up: str, text: str, cores: int) -> float:
    allowed = os.sched_getaffinity(0)
    os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(cores)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    with multiprocessing.get_context("spawn").Pool(1) as process:
        found = process.apply(rate, (warm_up, text, cores))
    os.sched_setaffinity(0, allowed)
    return found


def speed(data: Path) -> None:
    # The tagger was trained on none of this text.
    names = ("dictionary-phrases", "hearst-cues")
    text = "".join("".join(read_text(data / f"en/extra-sentences/{n}.txt.xz")) for n in names)
    short, long, text = text[:10_000], text[:2_000_000], text[2_000_000:]
    paragraphs = (" ".join(text[n : n + 800].split()) for n in range(0, 4_000_000, 800))
    cases = {
        "small": (short, text[:300_000]),
        "medium": (long, text[:4_000_000]),
        "hard-wrapped": (long, "\n\n".join(map(textwrap.fill, paragraphs))),
        "large": (long, text),
    }
    theirs = pinned(spacy_rate, short, text[:SPACY_SAMPLE], 1)
    ours = {name: pinned(our_rate, *case, 1) for name, case in cases.items()}
    show(
        [
            {"text": name, "words": len(cases[name][1].split()), "words/s": round(rate)}
            | {"spaCy": round(theirs), "ratio": rate / theirs}
            for name, rate in ours.items()
        ]
    )
    two = pinned(our_rate, *cases["large"], 2)
    show([{"words/s on two cores": round(two), "ratio to one": two / ours["large"]}])


if __name__ == "__main__":
    if sys.argv[2:] == ["accuracy"]:
        show(accuracy(data_folder() / "en/ud/en_ewt-ud-test.conllu.xz"))
    else:
        speed(data_folder())
