"""Precision of the Hearst patterns on 100 random extractions from the corpus.

    python benchmarks/hearst.py DATA [ru]

hearst_labels.tsv, or hearst_labels_ru.tsv, holds a verdict for each, model-labelled with the
sentence in view. An extraction without one is printed with its sentence.
"""

import hashlib
import sys
from pathlib import Path

import polars as pl
from measuring import data_folder, show

from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.hypernyms.hearst import extract_pairs
from sumparts.languages import get_language

CODE = sys.argv[2] if sys.argv[2:] else "en"
TRAPS, LABELS = {
    "en": ("english.tsv", "hearst_labels.tsv"),
    "ru": ("russian.tsv", "hearst_labels_ru.tsv"),
}[CODE]
language = get_language(CODE)
TERMS = ["hyponym", "hypernym"]


def traps() -> dict[str, object]:
    file = Path(__file__).parents[1] / "tests/inputs/hearst" / TRAPS
    found, wanted = set(), set()
    for name, _, sentence, labels in pl.read_csv(file, separator="\t", quote_char=None).rows():
        pairs = extract_pairs(language.annotate(language.tokenise(sentence)), language)
        found |= {(name, ">".join(pair)) for pair in pairs.select(TERMS).rows()}
        wanted |= {(name, label) for label in labels.split("; ") if label != "-"}
    right = len(found & wanted)
    return {
        "set": "traps",
        "pairs": len(found),
        "precision": right / len(found),
        "recall": right / len(wanted),
    }


def draw(pairs: pl.DataFrame, size: int) -> pl.DataFrame:
    """By a hash of each use of a pair, so that new patterns keep most of the sample."""
    uses = pairs.select(pl.concat_str(*TERMS, pl.int_range(pl.len()).over(TERMS), separator=">"))
    lots = [hashlib.sha256(use.encode()).digest() for use in uses.to_series()]
    return pairs.sort(pl.Series(lots)).head(size)


if __name__ == "__main__":
    labels = pl.read_csv(Path(__file__).with_name(LABELS), separator="\t", quote_char=None)
    with temporary_corpus(data_folder() / CODE / "corpus", Intake(language)) as corpus:
        shards = corpus.map(lambda tokens: extract_pairs(tokens, language), "Extracting")
        pairs = pl.concat(found.with_columns(shard=number) for number, found in enumerate(shards))
        sample = draw(pairs, 100).join(labels, on=TERMS, how="left", maintain_order="left")
        for hyponym, hypernym, sentence, shard, _ in sample.filter(
            pl.col("right").is_null()
        ).rows():
            tokens = corpus.shard(shard)
            print(
                hyponym,
                hypernym,
                tokens.text(*tokens.sentence_bounds[sentence : sentence + 2]),
                sep="\t",
            )
    show(
        [
            traps(),
            {
                "set": "corpus",
                "pairs": sample["right"].count(),
                "precision": sample["right"].mean(),
            },
        ]
    )
