"""Precision of the Hearst patterns on 100 random extractions from the corpus.

hearst_labels.tsv holds a verdict for each, model-labelled with the sentence in view. An extraction
without one is printed with its sentence.
"""

from pathlib import Path

import polars as pl
from measuring import data_folder, show

from sumparts.corpus.shards import temporary_corpus
from sumparts.hypernyms.hearst import extract_pairs
from sumparts.languages import get_language

english = get_language("en")
TERMS = ["hyponym", "hypernym"]


def traps() -> dict[str, object]:
    file = Path(__file__).parents[1] / "tests/inputs/hearst/english.tsv"
    found, wanted = set(), set()
    for name, _, sentence, labels in pl.read_csv(file, separator="\t", quote_char=None).rows():
        pairs = extract_pairs(english.annotate(english.tokenise(sentence)), english)
        found |= {(name, ">".join(pair)) for pair in pairs.select(TERMS).rows()}
        wanted |= {(name, label) for label in labels.split("; ") if label != "-"}
    right = len(found & wanted)
    return {
        "set": "traps",
        "pairs": len(found),
        "precision": right / len(found),
        "recall": right / len(wanted),
    }


if __name__ == "__main__":
    labels = pl.read_csv(
        Path(__file__).with_name("hearst_labels.tsv"), separator="\t", quote_char=None
    )
    with temporary_corpus(data_folder() / "en/corpus", english, 2, None) as corpus:
        shards = corpus.map(lambda tokens: extract_pairs(tokens, english), "Extracting")
        pairs = pl.concat(found.with_columns(shard=number) for number, found in enumerate(shards))
        sample = pairs.sample(100, seed=7).join(labels, on=TERMS, how="left", maintain_order="left")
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
