"""The bundled Russian model on Puzyrev et al.'s labels, against gensim's fastText with Eq. 1.

Nearly every literal phrase of the test set starts with а or б, so the second table shows what is
left of the result when the first letter cannot help. Training the peer takes a few minutes; add
the argument `quick` to leave it out.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import FastText
from measuring import data_folder, show
from sklearn.metrics import roc_auc_score

import sumparts
from sumparts.corpus.intake import Intake, write_corpus
from sumparts.evaluation.metrics import fill_gaps, interval, spearman
from sumparts.formats.ratings import read_ratings
from sumparts.phrases.joining import join_phrases
from sumparts.vectors import cosine, unit

RESAMPLES = 1000
model = sumparts.load("ru")
russian = model.store.language


def fasttext_scores(corpus: Path, keys: pl.Series) -> dict[str, np.ndarray]:
    """As in the paper, on lemmas with the rated phrases joined; but in gensim's 100 dimensions."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shards = write_corpus(corpus, folder / "shards", Intake(russian))
        stream = join_phrases(shards, shards.word_counts()["key"], keys.unique(), folder / "ids")
        words = stream.keys.str.replace_all(" ", "_").append(pl.Series(["\n"]))
        (folder / "text").write_text(words.gather(stream.ids).str.join(" ")[0], encoding="utf-8")
        peer = FastText(corpus_file=str(folder / "text"), min_count=2, epochs=5, workers=1).wv
    joined = keys.str.replace_all(" ", "_")
    parts = np.array([unit(peer[key.split()]).sum(axis=0) for key in keys])
    scores = cosine(peer[joined.to_list()], parts)
    seen = np.array([token in peer.key_to_index for token in joined])
    return {
        "fastText, Eq. 1": np.where(seen, scores, np.nan),
        "the same, unseen by n-grams": scores,
    }


def resampled_auc(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each class is resampled on its own, and alike for every method."""
    random, classes = np.random.default_rng(0), [np.flatnonzero(labels == n) for n in (0, 1)]
    draws = (np.concatenate([random.choice(c, len(c)) for c in classes]) for _ in range(RESAMPLES))
    return np.array([roc_auc_score(labels[rows], scores[rows]) for rows in draws])


def row(name: str, scores: np.ndarray, labels: np.ndarray) -> dict[str, object]:
    filled = fill_gaps(scores.astype(float))
    low, high = interval(resampled_auc(filled, labels))
    return {
        "what": name,
        "phrases": len(labels),
        "idioms": int((labels == 0).sum()),
        "scored": int((~np.isnan(scores)).sum()),
        "AUC": roc_auc_score(labels, filled),
        "low": low,
        "high": high,
        "Spearman": float(spearman(filled, labels)),
    }


def initials(phrases: pl.Series) -> pl.Series:
    return phrases.str.to_lowercase().str.head(1).alias("initial")


def bias(scored: pl.DataFrame, labels: np.ndarray) -> list[dict[str, object]]:
    scores, early = scored["score"].to_numpy(), initials(scored["phrase"]).is_in(["а", "б"])
    listed = scored["signals"].struct["in_dictionary"].to_numpy() > 0
    stored = model.store.phrases.select(pl.coalesce("phrase", "key")).to_series()
    usual = model.score_many(stored).filter(pl.col("phrase").str.ends_with(pl.col("head")))
    means = usual.group_by(initials(usual["phrase"])).agg(pl.col("score").mean())
    expected = initials(scored["phrase"]).replace_strict(*means, default=usual["score"].mean())
    early, expected = early.to_numpy(), expected.to_numpy()
    return [
        row("starts with а or б, and nothing else", early.astype(float), labels),
        row("default, among those in а or б", scores[early], labels[early]),
        row("the model's mean score for the first letter", expected, labels),
        row("default, less that mean", scores - expected, labels),
        row("default, among those in no dictionary", scores[~listed], labels[~listed]),
    ]


if __name__ == "__main__":
    data = data_folder()
    test, pilot = (read_ratings(data / f"ratings/ru-comps-{n}.tsv") for n in ("subset", "pilot"))
    labels, keys = test["rating"].to_numpy(), russian.normalise(test["phrase"])
    scored = model.score_many(test["phrase"])
    signals = scored["signals"].struct.unnest()
    methods = {
        "default": scored["score"].to_numpy(),
        "unsupervised": model.score_many(test["phrase"], "unsupervised")["score"].to_numpy(),
        "frequency": signals["frequency"].to_numpy(),
        "in no dictionary": 1 - signals["in_dictionary"].to_numpy(),
        "word_similarity": signals["word_similarity"].to_numpy(),
    }
    if "quick" not in sys.argv[2:]:
        methods |= fasttext_scores(data / "ru/corpus", keys)
    samples = {
        name: resampled_auc(fill_gaps(s.astype(float)), labels) for name, s in methods.items()
    }
    leads = {name: interval(samples["default"] - own) for name, own in samples.items()}
    show(
        [
            row(n, s, labels) | dict(zip(["lead low", "lead high"], leads[n], strict=True))
            for n, s in methods.items()
        ]
    )
    show(bias(scored, labels))
    pilot = pilot.filter(~russian.normalise(pilot["phrase"]).is_in(keys.implode()))
    scores = model.score_many(pilot["phrase"])["score"].to_numpy()
    show([row("pilot, less the test phrases", scores, pilot["rating"].to_numpy())])
