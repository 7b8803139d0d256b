"""The stored corpus: for each shard, its token ids, their types and its sentence starts."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import polars as pl

from sumparts.corpus.parsing import Parser
from sumparts.errors import DataError, UsageError
from sumparts.execution import ordered_map, thread_count
from sumparts.formats.corpus import Block, corpus_files, read_blocks
from sumparts.formats.streams import STANDARD_INPUT, Sources, source_list, source_name
from sumparts.formats.wiki import Wikitext
from sumparts.languages import Language
from sumparts.languages.tokens import Tag, Tokens, from_words, split_on_space
from sumparts.progress import progress_bar

if TYPE_CHECKING:
    from sumparts.languages.universal import Universal

Result = TypeVar("Result")
_INDEX = "shards.parquet"
_FUNCTION_WORDS_TO_JUDGE = 50

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    folder: Path
    threads: int = 1

    @cached_property
    def index(self) -> pl.DataFrame:
        """A row for each shard: its `tokens`, its `sentences` and the `documents` that it opens."""
        return pl.read_parquet(self.folder / _INDEX, glob=False)

    @property
    def token_count(self) -> int:
        return int(self.index["tokens"].sum())

    def on_threads(self, threads: int | None) -> "Corpus":
        """None is every core."""
        return Corpus(self.folder, thread_count(threads))

    def shard(self, number: int) -> Tokens:
        types, ids, sentences = _shard_files(self.folder, number)
        starts = pl.read_parquet(sentences, glob=False)
        return Tokens(
            pl.read_parquet(types, glob=False),
            np.asarray(np.load(ids, mmap_mode="r")),
            starts["start"].to_numpy().astype(np.int64),
            starts["opens_document"].to_numpy(),
        )

    def map(self, function: Callable[[Tokens], Result], description: str) -> Iterator[Result]:
        """The function's result for each shard, in order."""
        sizes = self.index["tokens"]
        results = ordered_map(lambda n: function(self.shard(n)), range(len(sizes)), self.threads)
        with progress_bar(description, self.token_count, "tokens") as advance:
            for result, size in zip(results, sizes, strict=True):
                yield result
                advance(size)

    def word_counts(self) -> pl.DataFrame:
        """The `count` of each `key`, how often it is `capitalised` within a sentence, and how
        often it is tagged as a `noun`, an `adjective` or a `verb`."""

        def count(tokens: Tokens) -> pl.DataFrame:
            size = len(tokens.types)
            uses = pl.Series(np.bincount(tokens.ids, minlength=size))
            inside = uses - np.bincount(tokens.ids[tokens.sentence_starts], minlength=size)
            tag = pl.col("tag") if "tag" in tokens.types.columns else pl.lit(Tag.X)
            return total(
                tokens.types.select(
                    "key",
                    count=uses,
                    capitalised=pl.col("form").str.contains(r"^\p{Lu}") * inside,
                    noun=tag.is_in([Tag.NOUN, Tag.PROPN]) * uses,
                    adjective=(tag == Tag.ADJ) * uses,
                    verb=(tag == Tag.VERB) * uses,
                )
            )

        def total(counts: pl.DataFrame) -> pl.DataFrame:
            return counts.group_by("key").sum()

        counts = total(pl.concat(self.map(count, "Counting words")))
        return counts.filter(pl.col("key") != "").sort("count", "key", descending=[True, False])


def _shard_files(folder: Path, number: int) -> list[Path]:
    return [folder / f"{number:05}.{n}" for n in ("types.parquet", "ids.npy", "sentences.parquet")]


def write_corpus(
    sources: Sources,
    folder: Path,
    language: Language | None,
    *,
    threads: int = 1,
    encoding: str | None = None,
    spacy: str | None = None,
) -> Corpus:
    """Tokenise, tag and lemmatise into shards. With no language, split on white space only.

    `spacy` names a pipeline that analyses raw text in place of the language's own tagger.
    """
    from sumparts.languages.universal import Universal

    learner = language if isinstance(language, Universal) and not language.has_learned else None

    def write_shard(numbered: tuple[int, Block]) -> tuple[int, int, int]:
        number, block = numbered
        tokens = _tokens(block, language)
        if language:
            tokens = learner.split_tokens(tokens) if learner else language.annotate(tokens)
            if number == 0 and language.code == "en" and not isinstance(block, str):
                _check_is_english(tokens, language)
        types, ids, sentences = _shard_files(folder, number)
        tokens.types.write_parquet(types)
        np.save(ids, tokens.ids)
        starts = {"start": tokens.sentence_starts, "opens_document": tokens.opens_document}
        pl.DataFrame(starts).write_parquet(sentences)
        return len(tokens.ids), len(tokens.sentence_starts), int(tokens.opens_document.sum())

    files = corpus_files(sources)
    if spacy and not language:
        raise UsageError("--spacy does not go with --pretokenized; leave one out")
    parser = Parser(spacy, language.code) if spacy and language else None
    size = None if STANDARD_INPUT in files else sum(Path(file).stat().st_size for file in files)
    folder.mkdir(parents=True, exist_ok=True)
    with progress_bar("Reading text", size, "B") as advance:
        blocks = read_blocks(files, encoding, advance)
        if parser:  # A pipeline may not be shared among threads.
            blocks = (parser.parse(text) if isinstance(text, str) else text for text in blocks)
        rows = list(ordered_map(write_shard, enumerate(blocks), threads))
    if not any(tokens for tokens, _, _ in rows):
        names = ", ".join(map(source_name, source_list(sources))) or "the corpus"
        raise DataError(f"{names}: no text found; give a file or folder that holds sentences")
    index = pl.DataFrame(rows, schema=["tokens", "sentences", "documents"], orient="row")
    index.write_parquet(folder / _INDEX)
    corpus = Corpus(folder, threads)
    if learner:
        _learn_and_annotate(corpus, learner)
    return corpus


def _tokens(block: Block, language: Language | None) -> Tokens:
    block = block.plain() if isinstance(block, Wikitext) else block
    if isinstance(block, str):
        return language.tokenise(block) if language else split_on_space(block)
    tokens = from_words(block)
    return tokens if language else tokens.with_types(tokens.types.with_columns(key="form"))


def _check_is_english(tokens: Tokens, english: Language) -> None:
    """English is the default for all Latin script, and would misread another language's phrases."""
    closed_class = tokens.where(pl.col("tag").is_in([Tag.ADP, Tag.DET]))
    known = tokens.where(pl.col("key").is_in(list(english.function_words)))[closed_class]
    if len(known) >= _FUNCTION_WORDS_TO_JUDGE and known.mean() < 0.5:
        log.warning("this text does not look English; name its language with --lang, such as fr")


def _learn_and_annotate(corpus: Corpus, language: "Universal") -> None:
    """Such a language knows its keys only once it has seen all shards. Token ids do not change."""
    numbers = range(len(corpus.index))
    language.learn(map(corpus.shard, numbers))
    for number in numbers:
        types = language.annotate(corpus.shard(number)).types
        types.write_parquet(_shard_files(corpus.folder, number)[0])


@contextmanager
def temporary_corpus(
    sources: Sources,
    language: Language | None,
    threads: int,
    encoding: str | None,
    spacy: str | None = None,
) -> Iterator[Corpus]:
    with tempfile.TemporaryDirectory(prefix="sumparts-") as folder:
        yield write_corpus(
            sources, Path(folder), language, threads=threads, encoding=encoding, spacy=spacy
        )
