"""Rebuild the bundled English model.

    python recipes/english_model.py DATA [WORK]

DATA holds en/corpus, en/extra-sentences, en/lexicon and ratings. spaCy and its en_core_web_lg
must be installed. The full model stays in WORK (default: build/english), where a second run
finds it and only trims and fits again.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl

import sumparts
from sumparts.building.drafts import new_model
from sumparts.config import BuildSettings
from sumparts.formats.ratings import read_ratings
from sumparts.model.store import BUNDLED, Store, write_space
from sumparts.signals.catalogue import KINDS, LISTED, PAPER, STORED
from sumparts.vectors import Vectors

WORDS = 90_000
# A step this fine adds less noise to a signal than its evidence already has.
STEPS_PER_DEVIATION = 4
# The graded ratings of noun compounds count most; the other sets add breadth.
WEIGHTS = {"reddy-plus-plus": 4.0, "farahmand": 2.0, "chip": 0.3, "ladec": 0.1}
ATTRIBUTION = [
    "English Wikipedia (CC BY-SA 3.0), Wikinews (CC BY 2.5), OpenStax (CC BY 4.0), the Open "
    "American National Corpus, the UN General Debate Corpus (CC0) and White House briefings",
    "Open English WordNet (CC BY 4.0), derived from Princeton WordNet",
    "Wiktionary (CC BY-SA 3.0), through FreeDict, WikDict, open-dsl-dict, SLIDE and revscoring",
    "Word vectors of spaCy's en_core_web_lg 3.8 (Explosion; MIT)",
    "Ratings by Reddy et al. 2011, Ramisch et al. 2016, Farahmand et al. 2015 (CC BY-SA), "
    "Gagne et al. 2019, and Liu and Neubig 2022",
]


def web_vectors() -> Vectors:
    """Vectors from far more, and more everyday, text than the corpus holds."""
    import spacy

    vocabulary = spacy.load("en_core_web_lg").vocab
    rows = [(vocabulary.strings[key], row) for key, row in vocabulary.vectors.key2row.items()]
    forms = (
        pl.DataFrame(rows, schema=["form", "row"], orient="row")
        .with_columns(key=pl.col("form").str.to_lowercase())
        .sort(pl.col("form") != pl.col("key"), "row")
        .unique("key", keep="first", maintain_order=True)
    )
    return Vectors(forms["key"], vocabulary.vectors.data[forms["row"].to_numpy()])


def build_full(data: Path, target: Path) -> None:
    lexicon = data / "en/lexicon"
    sumparts.build(
        [data / "en/corpus", data / "en/extra-sentences"],
        target,
        dictionaries=[
            lexicon / "open-english-wordnet.tsv.xz",
            lexicon / "wiktionary-multiword-glosses.tsv.xz",
            lexicon / "wiktionary-multiword-headwords.txt.xz",
        ],
        idioms=lexicon / "wiktionary-idioms.tsv.xz",
        word_vectors=web_vectors(),
        settings=BuildSettings(standalone=True, max_words=WORDS),
    )


def coarsen(column: pl.Series) -> pl.Series:
    """Round to a power of two, which leaves the low bits zero for the compressor."""
    step = 2.0 ** round(pl.Series([column.std() / STEPS_PER_DEVIATION]).log(2).item())
    step = max(step, 1) if column.dtype.is_integer() else step
    return ((column / step).round() * step).cast(column.dtype)


def trim(full: Store, target: Path, attribution: list[str]) -> None:
    """Keep numbers and word lists only: no corpus, no phrase vectors, no ball."""
    phrases = full.phrases.filter((pl.col("uses") >= 3) | LISTED)
    graded = [name for name in (*STORED, *PAPER) if name not in KINDS["listing"]]
    traits = full.space.table.drop("key", "count", "capitalised")
    space = replace(full.space, table=full.space.table.with_columns(map(coarsen, traits)))
    known = pl.concat([phrases["key"], space.table["key"]]).implode()
    with new_model(target) as draft:
        folder = replace(draft.folder, compression=19)
        folder.write_table("phrases", phrases.with_columns(coarsen(phrases[n]) for n in graded))
        folder.write_table("hypernyms", full.hypernyms.filter(pl.col("key").is_in(known)))
        write_space(folder, space, full.register, full.partners)
        corpus = {**full.manifest["corpus"], "phrases": len(phrases)}
        folder.write_manifest({**full.manifest, "corpus": corpus, "attribution": attribution})


def training_ratings(data: Path) -> pl.DataFrame:
    rating, name = pl.col("rating"), pl.col("set")
    sets = pl.concat(
        read_ratings(data / f"ratings/en-{set_name}.tsv").with_columns(
            weight=weight, set=pl.lit(set_name)
        )
        for set_name, weight in WEIGHTS.items()
    )
    # Farahmand counts yes-or-no votes. Four for "idiomatic" mark a phrase that graded raters put
    # well below the middle, not at the very bottom.
    return sets.with_columns(
        target=pl.when(name == "farahmand").then(0.25 + 0.75 * rating).otherwise(rating)
    )


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    data, work = Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "build/english")
    if not (work / "full").exists():
        build_full(data, work / "full")
    trim(Store(work / "full"), work / "trimmed", ATTRIBUTION)
    sumparts.fit(training_ratings(data), BUNDLED / "en", model=work / "trimmed")
