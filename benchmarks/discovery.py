"""How clean the lists of `discover` are, by the model-made labels in discovery_labels.tsv.

    python benchmarks/discovery.py DATA MODEL [LIST...]

MODEL is a model built on the English corpus. The lists are written to build/discovery, and a
phrase that has no label yet is printed.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from measuring import data_folder, show, timed

import sumparts
from sumparts.config import BuildSettings, VectorSettings

LABELS = pl.read_csv(
    Path(__file__).with_name("discovery_labels.tsv"), separator="\t", quote_char=None
)
LISTS = Path("build/discovery")
KINDS = ("idiom", "opaque term", "literal", "name", "fragment")


def judge(name: str, model: sumparts.Model) -> Iterator[dict[str, object]]:
    seconds, _ = timed(model.survey)
    print(f"{name}: {model.store.corpus.token_count:,} tokens, surveyed in {seconds:.0f} s")
    for title, found in {
        "top": model.discover(100),
        "unlisted": model.discover(50, unlisted=True),
    }.items():
        known = LABELS.filter(corpus=name).select("label", key=pl.col("phrase").str.to_lowercase())
        labelled = found.with_columns(key=pl.col("phrase").str.to_lowercase()).join(
            known.unique("key"), on="key", how="left", maintain_order="left"
        )
        for phrase, examples in labelled.filter(pl.col("label").is_null())[
            "phrase", "examples"
        ].rows():
            print(name, title, phrase, examples[0], sep="\t")
        LISTS.mkdir(parents=True, exist_ok=True)
        labelled.select("phrase", "score", "label").write_csv(
            LISTS / f"{name}-{title}.tsv", separator="\t"
        )
        counts = {kind: (labelled["label"] == kind).sum() for kind in KINDS}
        yield {"corpus": name, "list": title, "phrases": len(found), **counts}


def seeds(data: Path, *, standalone: bool) -> dict[str, object]:
    """Two builds of the briefings. Only a standalone one scores with the vectors that it trains."""
    lexicon, lists = data / "en/lexicon", []
    books = {
        "dictionaries": [lexicon / "open-english-wordnet.tsv.xz", *lexicon.glob("*multiword*")],
        "idioms": lexicon / "wiktionary-idioms.tsv.xz",
    }
    vectors = VectorSettings(dim=192, runs=4, epochs=6, window=15, sample=1e-5, add_outputs=True)
    for seed in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            model = sumparts.build(
                data / "en/corpus/us-briefings.txt.xz", folder, seed=seed,
                settings=BuildSettings(standalone=standalone, vectors=vectors),
                **(books if standalone else {}),
            )  # fmt: skip
            lists.append(set(model.discover(100, examples=0)["phrase"]))
    return {"standalone": standalone, "shared of the top 100": len(lists[0] & lists[1])}


if __name__ == "__main__":
    data = data_folder()
    corpora = {
        "us-briefings": (data / "en/corpus/us-briefings.txt.xz", "en"),
        "openstax": (data / "en/corpus/openstax.txt.xz", "en"),
        "russian": (data / "ru/corpus", "ru"),
        "english": ([], sys.argv[2]),
    }
    wanted, rows = sys.argv[3:] or [*corpora, "seeds"], []
    for name in filter(corpora.get, wanted):
        corpus, base = corpora[name]
        with sumparts.reading(corpus, model=base) as model:
            rows += judge(name, model)
    if rows:
        show(rows)
    if "seeds" in wanted:
        show([seeds(data, standalone=standalone) for standalone in (False, True)])
