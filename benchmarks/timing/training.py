"""`embed`, from a file of split text or of edges to a binary file of vectors."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from measuring import run_process
from vector_quality import similarity

from sumparts.config import VECTORS, PoincareSettings, VectorSettings
from sumparts.formats.vectors import read_vectors
from timing.inputs import Inputs, lines_in, words_in
from timing.running import SUMPARTS, THREADS, Row, peer, quoted, time_job

# The rates are those of the word2vec and fastText tools. The paper's sample of 1e-6 is for billions
# of words, and would leave too few of these to learn from.
_PAPER = {"dim": 750, "negative": 25, "epochs": 1}
MODELS = {
    "cbow": VectorSettings("cbow", rate=0.05),
    "skipgram": VectorSettings("skipgram", rate=0.025),
    "fasttext": VectorSettings("fasttext", rate=0.05, epochs=3),
    "cbow-750": VectorSettings("cbow", rate=0.05, sample=1e-5, **_PAPER | {"epochs": 3}),
    "skipgram-750": VectorSettings("skipgram", rate=0.025, **_PAPER),
    "fasttext-750": VectorSettings("fasttext", rate=0.05, **_PAPER),
}
_OPTIONS = ("dim", "epochs", "negative", "sample", "rate")
_POINCARE_EPOCHS = 50


def _embed(
    feature: str, inputs: Inputs, size: str, call: str, arguments: list[object], **more: object
) -> Iterator[Row]:
    """On the large input the API would only repeat the command's minutes, so it is left out."""
    output = inputs.file("ours.bin")
    api = (
        "from pathlib import Path; from sumparts.config import *; from sumparts.stages import *\n"
        "from sumparts.formats.vectors import write_vectors\n"
        f"write_vectors({call}, Path({quoted(output)}))"
    )
    command = ["embed", *arguments, "--threads", THREADS, "-o", output]
    return time_job(feature, size, api=inputs.choose(api, None), command=command, **more)


def _compile(inputs: Inputs, kind: str) -> None:
    small = replace(inputs, size="small")
    source = [small.edges()] if kind == "poincare" else [small.tokens(), "--pretokenized"]
    quick = ["--dim", 2, *([] if kind == "ppmi-svd" else ["--epochs", 1])]
    run_process(*SUMPARTS, "embed", kind, *source, *quick, "-o", small.file("ours.bin"))


def _corpus_job(tokens: Path, settings: VectorSettings, *options: str) -> tuple[str, list[object]]:
    call = f"embed_corpus({quoted(tokens)}, {settings!r}, pretokenized=True, threads={THREADS})"
    given = [f"--{name}={getattr(settings, name)}" for name in options]
    return call, [settings.architecture, tokens, "--pretokenized", *given]


def word2vec(name: str, inputs: Inputs) -> Iterator[Row]:
    tokens, settings, theirs = inputs.tokens(), MODELS[name], inputs.file("theirs.bin")
    _compile(inputs, settings.architecture)
    gensim = peer("gensim", "embed", tokens, json.dumps(asdict(settings)), inputs.whole, theirs)
    # Within an epoch, each of gensim's threads lowers the rate by only its own share of the words.
    # Ours starts higher by so much that the two means are equal.
    rate = settings.rate * (1 + (1 - 1 / THREADS) / settings.epochs)
    job = _corpus_job(tokens, replace(settings, rate=rate), *_OPTIONS)
    for row in _embed(name, inputs, words_in(tokens), *job, against=gensim):
        files = [inputs.file("ours.bin"), *[theirs] * inputs.whole]
        found = (similarity(read_vectors(file), inputs.data)["MEN"] for file in files)
        note = "MEN " + ", gensim's ".join(f"{value:.3f}" for value in found)
        yield replace(row, note=inputs.choose("", note))


def count_models(inputs: Inputs) -> Iterator[Row]:
    for kind in ("glove", "ppmi-svd"):
        _compile(inputs, kind)
        job = _corpus_job(inputs.tokens(), VECTORS[kind])
        yield from _embed(kind, inputs, words_in(inputs.tokens()), *job)


def poincare(inputs: Inputs) -> Iterator[Row]:
    """The papers' settings, which are gensim's too: 50-d, 2 negatives, and L2 on the hypernym."""
    edges, epochs = inputs.edges(), _POINCARE_EPOCHS
    _compile(inputs, "poincare")
    settings = PoincareSettings(epochs=epochs, burn_in=0)
    yield from _embed(
        "poincare",
        inputs,
        lines_in(edges, "edges"),
        f"embed_pairs({quoted(edges)}, {settings!r}, threads={THREADS})",
        ["poincare", edges, "--preset", "paper", "--epochs", epochs, "--burn-in", 0],
        against=peer("gensim", "poincare", edges, epochs),
    )


FEATURES = {name: partial(word2vec, name) for name in MODELS} | {
    "counts": count_models,
    "poincare": poincare,
}
