"""From a file to tagged and lemmatised shards, with both sides' models already loaded."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import timed

from sumparts.corpus.intake import Intake, write_corpus
from sumparts.execution.workers import Workers
from sumparts.formats.streams import read_text
from sumparts.languages import get_language
from sumparts.languages.russian.tagger import load_tagger
from timing.inputs import Inputs
from timing.peers import load_spacy
from timing.running import THREADS, Peer, Row, best_in_turns, pinned

_PEER_CHARACTERS = 300_000


def _text(inputs: Inputs, lang: str) -> str:
    """Neither tagger was trained on any of it."""
    if lang == "ru":
        return inputs.text(lang)[: inputs.choose(350_000, None)]
    files = sorted((inputs.data / "en/extra-sentences").iterdir())
    text = "".join(chunk for file in files for chunk in read_text(file))
    return text[2_000_000 : inputs.choose(2_300_000, None)]


def _ours(text: str, lang: str, threads: int) -> float:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(text: str) -> float:
            (file := Path(folder, "text.txt")).write_text(text, encoding="utf-8")
            shards, intake = Path(folder, "shards"), Intake(get_language(lang))
            return timed(lambda: write_corpus(file, shards, intake, Workers(threads)))[0]

        seconds(text[: len(text) // 20])
        load_tagger.cache_clear()  # Forget the Russian words that have been analysed.
        return seconds(text)


def _on_cores(text: str, lang: str, cores: int) -> float:
    return pinned(cores, _ours, text, lang, cores)


def _spacy(text: str) -> float:
    """In memory."""
    nlp = load_spacy()
    nlp(text[:1000])
    return timed(lambda: sum(map(len, nlp.pipe(filter(None, text.splitlines())))))[0]


def _pymorphy(text: str) -> float:
    """It parses words that are already split, and chooses no reading."""
    import pymorphy3

    analyser, words = pymorphy3.MorphAnalyzer(), re.findall(r"\w+", text)
    return timed(lambda: sum(len(analyser.parse(word)) for word in words))[0]


def intake(inputs: Inputs) -> Iterator[Row]:
    for lang, name, theirs in [("en", "spaCy*", _spacy), ("ru", "pymorphy3*", _pymorphy)]:
        text = _text(inputs, lang)
        sample, size = text[:_PEER_CHARACTERS], f"{len(text.split()):,} words"
        peer = Peer(name, pinned(1, theirs, sample) * len(text) / len(sample))
        alone = _on_cores(text, lang, 1)
        yield Row(f"intake, {lang}", "API, warm, 1 core", size, alone, None, peer)
        if (lang, inputs.size) == ("en", "large"):
            shared, alone = best_in_turns(partial(_on_cores, text, lang), 3)
            peer = Peer("one core", alone)
            yield Row(f"intake, {lang}", f"API, warm, {THREADS} cores", size, shared, None, peer)
