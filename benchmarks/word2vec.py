"""CBOW and skip-gram against gensim's corpus_file mode: one file, the same settings and threads.

Both are timed from the text file to the vectors. `training_ratio` leaves gensim's vocabulary scan
out of its time, and nothing out of ours.
"""

import re
import tempfile
from pathlib import Path

import polars as pl
from gensim.models import Word2Vec
from measuring import data_folder, show, timed

from sumparts import stages
from sumparts.config import Architecture, Word2VecSettings
from sumparts.evaluation.metrics import spearman
from sumparts.formats.streams import read_text, split_lines
from sumparts.vectors import Vectors, cosine

THREADS = 2
RATES: dict[Architecture, float] = {"cbow": 0.05, "skipgram": 0.025}  # The word2vec tool's own.


def quality(vectors: Vectors, data: Path) -> dict[str, float]:
    figures = {}
    for name, file in {"MEN": "EN-MEN-TR-3k.txt", "SimLex": "EN-SIMLEX-999.txt"}.items():
        rows = [line.split() for line in (data / "checks" / file).read_text().splitlines()]
        first, second, human = pl.DataFrame(rows, orient="row")
        pairs = pl.DataFrame({"ours": cosine(vectors.lookup(first), vectors.lookup(second))})
        known = pairs.with_columns(human=human.cast(pl.Float64)).drop_nans().to_numpy()
        figures[name] = float(spearman(*known.T))
    return figures


def compare(text: Path, settings: Word2VecSettings, data: Path) -> list[dict[str, object]]:
    peer = Word2Vec(
        vector_size=settings.dim, sg=settings.architecture == "skipgram", window=settings.window,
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
    label = {"model": settings.architecture, "words": words}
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
        stages.embed_corpus(warm_up, Word2VecSettings(), pretokenized=True)
        for architecture, rate in RATES.items():
            show(compare(text, Word2VecSettings(architecture, rate=rate), data))
