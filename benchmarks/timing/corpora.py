"""From raw text to phrases, pairs and a model, and what a built model is asked."""

import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import asdict

from measuring import run_process, timed

from sumparts.config import BuildSettings
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.corpus.shards import Corpus
from sumparts.execution.workers import Workers
from sumparts.languages import get_language
from sumparts.phrases.candidates import mine_candidates
from timing.inputs import Inputs, words_in
from timing.running import SUMPARTS, THREADS, Peer, Row, peer, pinned, quoted, time_job


def candidates(inputs: Inputs) -> Iterator[Row]:
    corpus, size = inputs.corpus(), words_in(inputs.corpus())
    yield from time_job(
        "candidates, with tagging",
        size,
        api=f"from sumparts import stages; stages.candidates({quoted(corpus)})",
        command=["candidates", corpus, "--format", "tsv"],
        against=peer("gensim Phrases", "phrases", inputs.tokens()),
    )
    from gensim.models.phrases import Phrases

    # Counting alone: each side starts from text that it has already split, and ends with a list.
    sentences = [line.split() for line in inputs.tokens().read_text().splitlines()]
    theirs = Peer("gensim Phrases", timed(lambda: Phrases(sentences).export_phrases())[0])
    with temporary_corpus(corpus, Intake(get_language("en")), Workers(THREADS)) as shards:
        for cores in (1, THREADS):
            seconds = pinned(cores, _count_phrases, shards.on_threads(cores))
            yield Row("phrase counting", f"API, warm, {cores} core(s)", size, seconds, None, theirs)


def _count_phrases(shards: Corpus) -> float:
    english = get_language("en")
    return min(timed(lambda: mine_candidates(shards, english, 5))[0] for _ in range(2))


def hypernyms(inputs: Inputs) -> Iterator[Row]:
    corpus = inputs.corpus()
    yield from time_job(
        "hypernyms",
        words_in(corpus),
        api=f"from sumparts import stages; stages.hearst_pairs({quoted(corpus)})",
        command=["hypernyms", corpus, "--format", "tsv"],
        against=peer("spaCy", "hypernyms", corpus),
    )


def build(inputs: Inputs) -> Iterator[Row]:
    """The peers train one model of all the dimensions, which costs them less than four, and no
    Poincare embedding."""
    corpus, folder, vectors = inputs.corpus(), inputs.file("model"), BuildSettings().vectors
    epochs = vectors.epochs_for(len(corpus.read_bytes().split()))
    settings = json.dumps(asdict(vectors) | {"epochs": epochs})
    theirs = peer(
        "spaCy + gensim", "build", corpus, inputs.tokens(), settings, inputs.file("joined.txt")
    )
    source = f"import sumparts; sumparts.build({quoted(corpus)}, {quoted(folder)}).discover(None)"
    programs = {
        "API": [(sys.executable, "-c", source)],
        "command": [
            (*SUMPARTS, "build", corpus, "-o", folder),
            (*SUMPARTS, "discover", "--model", folder),
        ],
    }
    # On the large input the API would only repeat the command's time.
    for interface in inputs.choose(programs, ["command"]):
        commands = programs[interface]
        shutil.rmtree(folder, ignore_errors=True)  # Or else the build would resume.
        seconds, megabytes, _ = zip(*(run_process(*command) for command in commands), strict=True)
        yield Row(
            "text to scores", interface, words_in(corpus), sum(seconds), max(megabytes), theirs
        )


def discover(inputs: Inputs) -> Iterator[Row]:
    model, size, output = inputs.model(), words_in(inputs.corpus()), inputs.file("glossary.tbx")
    loaded = f"sumparts.load({quoted(model)})"
    yield from time_job(
        "discover", size, api=f"{loaded}.discover()", command=["discover", "--model", model]
    )
    yield from time_job(
        "export",
        size,
        api=f"{loaded}.export('tbx', {quoted(output)})",
        command=["export", "--model", model, "--to", "tbx", "-o", output],
    )


def concordance(inputs: Inputs) -> Iterator[Row]:
    model = inputs.model()
    yield from time_job(
        "concordance",
        words_in(inputs.corpus()),
        api=f"sumparts.load({quoted(model)}).concordance('think tank')",
        command=["concordance", "think tank", "--model", model],
        against=peer("NLTK", "concordance", inputs.corpus(), "think tank"),
    )
