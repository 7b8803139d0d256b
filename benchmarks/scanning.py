"""`scan`: how well it judges a use, and its speed on one core.

    python benchmarks/scanning.py DATA [accuracy] [speed]

The speed part needs spaCy's en_core_web_sm.
"""

import os

os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from measuring import data_folder, run_process, show, timed
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

import sumparts
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import read_text
from sumparts.scanning.sentences import sentence_cues
from sumparts.scoring.logistic import fit_weights, probability

COMMAND = [sys.executable, "-m", "sumparts"]


def accuracy(data: Path, model: sumparts.Model) -> list[dict[str, object]]:
    """No fold's weights saw its phrases, and no score its phrase's rating. A row in which the
    phrase is not found counts as an error."""
    table = read_phrases(data / "ratings/en-astitch-in-context.tsv").cells
    _, cues = sentence_cues(model.store, table["phrase"], table["sentence"], held_out=True)
    literal, found = table["label"] != "idiomatic", cues["score"].is_not_null()
    groups = table["phrase"].rank("dense").to_numpy()

    def out_of_fold(features: pl.DataFrame) -> np.ndarray:
        judged = np.empty(len(table))
        for train, test in GroupKFold(10).split(groups, groups=groups):
            train = train[found[train]]
            judged[test] = probability(features[test], fit_weights(features[train], literal[train]))
        return judged

    def row(name: str, judged: np.ndarray, among: np.ndarray) -> dict[str, object]:
        truth = literal.to_numpy()
        said = np.where(np.isnan(judged), ~truth, judged >= 0.5)
        random, phrases = np.random.default_rng(0), np.unique(groups)

        def f1(rows: np.ndarray, weights: np.ndarray | None = None) -> float:
            return f1_score(truth[rows], said[rows], average="macro", sample_weight=weights)

        draws = (
            np.bincount(random.choice(phrases, len(phrases)), minlength=groups.max() + 1)
            for _ in range(200)
        )
        low, high = np.quantile([f1(among, draw[groups[among]]) for draw in draws], [0.025, 0.975])
        return {
            "cues": name, "rows": among.sum(), "macro F1": f1(among), "low": low, "high": high,
            "where found": f1(among & found.to_numpy()),
            "idioms judged literal": (judged >= 0.5)[among & found.to_numpy() & ~truth].mean(),
        }  # fmt: skip

    every, plain = np.ones(len(table), bool), (cues["capitalised"] != 1).fill_null(True).to_numpy()
    judged = out_of_fold(cues)
    print(f"found in {found.sum():,} of {len(found):,} sentences")
    return [
        row("all", judged, every),
        row("all, uses in lower case", judged, plain),
        row("score alone", out_of_fold(cues.select("score", "plainness")), every),
        row(
            "score, capitals",
            out_of_fold(cues.select("score", "plainness", "capitalised", "in_longer_name")),
            every,
        ),
    ]


def peer_speed(text: str, phrases: list[str]) -> float:
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    matcher = PhraseMatcher(nlp.vocab, attr="LEMMA")
    matcher.add("IDIOM", list(nlp.pipe(phrases)))
    seconds, _ = timed(lambda: [matcher(doc) for doc in nlp.pipe(filter(None, text.splitlines()))])
    return len(text.split()) / seconds


def speed(data: Path, model: sumparts.Model, folder: Path) -> None:
    sources = ["oanc", "wikinews", "us-briefings", "openstax"]
    starts = ["".join(read_text(data / f"en/corpus/{name}.txt.xz"))[:4_000_000] for name in sources]
    text, rows = "\n\n".join(starts), []
    found = model.scan(text[-2_000_000:])
    peer = peer_speed(text[:300_000], found["phrase"].unique().to_list())

    def add(interface: str, sample: str, seconds: float) -> None:
        rate = len(sample.split()) / seconds
        rows.append(
            {
                "interface": interface,
                "words": len(sample.split()),
                "words/s": round(rate),
                "x spaCy": rate / peer,
            }
        )

    for sample in (text[:600_000], text):
        add("Model.scan", sample, timed(lambda sample=sample: model.scan(sample))[0])
    page = "".join(f"<p>{line}</p>\n" for line in text.replace("<", "&lt;").splitlines() if line)
    for name, content in {"all.txt": text, "all.md": text, "all.html": page}.items():
        (folder / name).write_text(content, encoding="utf-8")
        add(f"scan {name}", text, run_process(*COMMAND, "scan", folder / name, "--threads", "1")[0])
    print(f"spaCy: {peer:,.0f} words/s")
    show(rows)

    (folder / "page.md").write_text(starts[2][:3500], encoding="utf-8")
    commands = [["score", "couch potato"], ["scan", folder / "page.md"]]
    runs = [[run_process(*COMMAND, *command)[0] for command in commands] for _ in range(7)]
    score, scan = np.median(runs, axis=0)
    show([{"score s": score, "scan a page s": scan, "ratio": scan / score}])


if __name__ == "__main__":
    data, model, parts = data_folder(), sumparts.load("en"), sys.argv[2:] or ["accuracy", "speed"]
    if "accuracy" in parts:
        show(accuracy(data, model))
    if "speed" in parts:
        with tempfile.TemporaryDirectory() as folder:
            speed(data, model, Path(folder))
