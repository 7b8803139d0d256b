"""Scoring, explaining and scanning with the bundled models."""

import statistics
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from measuring import run_process, timed

import sumparts
from timing.inputs import Inputs, lines_in, words_in
from timing.running import SUMPARTS, Peer, Row, peer, quoted, text_of, time_job

_PHRASES = {"en": ["couch potato", "bus stop"], "ru": ["горячая точка", "атом водорода"]}


def start(inputs: Inputs) -> Iterator[Row]:
    """One command beside the least that a NumPy program takes, and one call in a warm process."""
    if inputs.size == "large":
        return
    for lang, phrases in _PHRASES.items():
        commands = [(sys.executable, "-c", "import numpy"), (*SUMPARTS, "score", *phrases)]
        turns = [[run_process(*command) for command in commands] for _ in range(7)]
        numpy, ours = map(statistics.median_low, zip(*turns, strict=True))
        floor = Peer("import numpy", numpy.seconds)
        yield Row(f"score, {lang}", "command", "2 phrases", ours.seconds, ours.megabytes, floor)
        model = sumparts.load(lang)
        listed = inputs.phrases(lang).read_text(encoding="utf-8").splitlines()
        seconds = statistics.median(timed(lambda m=model, p=p: m.score(p))[0] for p in listed)
        yield Row(f"score, {lang}", "API, warm", "1 phrase", seconds)


def score(inputs: Inputs) -> Iterator[Row]:
    for lang in _PHRASES:
        phrases = inputs.phrases(lang)
        yield from time_job(
            f"score, {lang}",
            lines_in(phrases, "phrases"),
            api=f"sumparts.load({lang!r}).score_many({text_of(phrases)}.splitlines())",
            command=["score", "-i", phrases, "-o", inputs.file("scores.tsv")],
            against=peer("gensim, cosine", "score", inputs.keyed_vectors(lang), phrases),
        )


def explain(inputs: Inputs) -> Iterator[Row]:
    """A built model also searches its corpus for examples."""
    model = inputs.choose(lambda: "en", inputs.model)()
    yield from time_job(
        "explain",
        inputs.choose("bundled model", "built model"),
        api=f"sumparts.load({quoted(model)}).explain('think tank')",
        command=["explain", "think tank", *inputs.choose([], ["--model", model])],
    )


def scan(inputs: Inputs) -> Iterator[Row]:
    text = inputs.document("text")
    size, spacy = words_in(text), peer("spaCy", "scan", text)
    api = f"sumparts.load('en').scan({text_of(text)})"
    yield from time_job("scan", size, api=api, against=spacy)
    for markup in ("text", "markdown", "html"):
        command = ["scan", inputs.document(markup), "--markup", markup]
        yield from time_job(f"scan, {markup}", size, command=command, against=spacy)
    component = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('sumparts')\n"
        f"for _ in nlp.pipe({text_of(text)}[:2_000_000].splitlines()): pass"
    )
    yield from time_job("spaCy component", inputs.choose(size, "2 MB"), api=component)


def encoder(inputs: Inputs) -> Iterator[Row]:
    if not find_spec("transformers"):
        return
    listed = inputs.phrases("en").read_text(encoding="utf-8").splitlines()[: inputs.choose(2, 200)]
    yield from time_job(
        "score --encoder",
        f"{len(listed)} phrases",
        api=f"sumparts.load_encoder('default').score_many({listed})",
        command=["score", "--encoder", "default", *listed],
    )


def vectors(inputs: Inputs) -> Iterator[Row]:
    path = inputs.vectors()
    yield from time_job(
        "score --vectors",
        f"{path.stat().st_size / 1e6:.0f} MB of text",
        api=f"sumparts.load_vectors({quoted(path)}).score('w0x1 w0x2')",
        command=["score", "w0x1 w0x2", "--vectors", path],
        against=peer("gensim", "load_vectors", path),
    )
