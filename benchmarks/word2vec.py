"""CBOW, skip-gram and fastText against gensim's corpus_file mode, with the same settings.

Both are timed from the text file to the vectors. `training_ratio` leaves gensim's vocabulary scan
out of its time, and nothing out of ours. Names after DATA choose among the models.
"""

import re
import sys
import tempfile
from pathlib import Path

import polars as pl
from gensim.models import FastText, Word2Vec
from measuring import data_folder, show, timed

from sumparts import stages
from sumparts.config import VectorSettings
from sumparts.evaluation.metrics import spearman
from sumparts.formats.streams import read_text, split_lines
from sumparts.vectors import Vectors, cosine

THREADS = 2
# The rates are those of the word2vec and fastText tools.
MODELS = {
    "cbow": VectorSettings("cbow", rate=0.05),
    "skipgram": VectorSettings("skipgram", rate=0.025),
    "fasttext": VectorSettings("fasttext", objective="skipgram"),
    "fasttext-cbow": VectorSettings("fasttext", objective="cbow"),
}


def quality(vectors: Vectors, data: Path) -> dict[str, float]:
    figures = {}
    for name, file in {"MEN": "EN-MEN-TR-3k.txt", "SimLex": "EN-SIMLEX-999.txt"}.items():
        rows = [line.split() for line in (data / "checks" / file).read_text().splitlines()]
        first, second, human = pl.DataFrame(rows, orient="row")
        pairs = pl.DataFrame({"ours": cosine(vectors.lookup(first), vectors.lookup(second))})
        known = pairs.with_columns(human=human.cast(pl.Float64)).drop_nans().to_numpy()
        figures[name] = float(spearman(*known.T))
    return figures


def compare(text: Path, name: str, data: Path) -> list[dict[str, object]]:
    settings = MODELS[name]
    peer = (FastText if settings.architecture == "fasttext" else Word2Vec)(
        vector_size=settings.dim, sg=not name.endswith("cbow"), window=settings.window,
        negative=settings.negative, sample=settings.sample, min_count=settings.min_count,
        alpha=settings.rate, workers=THREADS,
    )  # fmt: skip
    scan, _ = timed(lambda: peer.build_vocab(corpus_file=str(text)))
    words = peer.corpus_total_words
    training, _ = timed(
        lambda: peer.train(corpus_file=str(text), total_words=words, epochs=settings.epochs)
    )
    seconds, ours = timed(
        lambda: stages.embed_corpus(text, settings, pretokenized=True, threads=THREADS)
    )
    theirs = Vectors(pl.Series(peer.wv.index_to_key), peer.wv.vectors)
    label = {"model": name, "words": words}
    ratios = {"ratio": (scan + training) / seconds, "training_ratio": training / seconds}
    return [
        {**label, "tool": "sumparts", "seconds": seconds, **quality(ours, data), **ratios},
        {**label, "tool": "gensim", "seconds": scan + training, **quality(theirs, data)},
    ]


if __name__ == "__main__":
    data = data_folder()
    with tempfile.TemporaryDirectory() as folder:
        text, warm_up = Path(folder, "text.txt"), Path(folder, "warm-up.txt")
        lines = split_lines(read_text(data / "en/corpus/wikipedia-core-1.txt.xz"))
        text.write_text(
            "".join(" ".join(re.findall("[a-z]+", line.lower())) + "\n" for line in lines)
        )
        warm_up.write_text("compile the kernels\n" * 9)
        stages.embed_corpus(warm_up, VectorSettings(), pretokenized=True)
        for name in sys.argv[2:] or MODELS:
            show(compare(text, name, data))
