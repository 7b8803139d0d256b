"""The stored corpus: for each shard, its token ids, their types and its sentence starts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.execution import thread_count
from sumparts.execution.workers import Workers
from sumparts.formats.stored import reading
from sumparts.languages.tokens import Tag, Tokens
from sumparts.progress import progress_bar

INDEX = "shards.parquet"
SHARD_FILES = ("types.parquet", "ids.npy", "sentences.parquet")
_ROWS_BEFORE_SUMMING = 2_000_000


@dataclass(frozen=True)
class Corpus:
    folder: Path
    workers: Workers = field(default_factory=Workers)
    origin: str = ""
    """The fingerprint of its text and tagging, known only to the run that read it."""

    @cached_property
    def index(self) -> pl.DataFrame:
        """A row for each shard: its `tokens`, its `sentences` and the `documents` that it opens."""
        with reading(self.folder / INDEX) as path:
            return pl.read_parquet(path, glob=False)

    @property
    def token_count(self) -> int:
        return int(self.index["tokens"].sum())

    def on_threads(self, threads: int | None) -> Corpus:
        """None is every core."""
        return replace(self, workers=Workers(thread_count(threads)))

    def shard_files(self, number: int) -> list[Path]:
        return [self.folder / f"{number:05}.{name}" for name in SHARD_FILES]

    def shard(self, number: int) -> Tokens:
        types, ids, sentences = self.shard_files(number)
        with reading(self.folder):
            starts = pl.read_parquet(sentences, glob=False)
            return Tokens(
                pl.read_parquet(types, glob=False),
                np.asarray(np.load(ids, mmap_mode="r")),
                starts["start"].to_numpy().astype(np.int64),
                starts["opens_document"].to_numpy(),
            )

    def map[Result](
        self, function: Callable[[Tokens], Result], description: str
    ) -> Iterator[Result]:
        """The function's result for each shard, in order."""
        sizes = self.index["tokens"]
        results = self.workers.map(lambda n: function(self.shard(n)), range(len(sizes)))
        with progress_bar(description, self.token_count, "tokens") as advance:
            for result, size in zip(results, sizes, strict=True):
                yield result
                advance(size)

    def word_counts(self, among: pl.Series | None = None) -> pl.DataFrame:
        """The `count` of each `key`, how often it is `capitalised` within a sentence, and how
        often it is tagged as a `noun`, an `adjective` or a `verb`. `among` has the only keys to
        count, which is quicker."""
        parts: list[pl.DataFrame] = []
        for part in self.map(partial(_count_words, among=among), "Counting words"):
            parts.append(part)
            # Summing only when the rows have doubled keeps both memory and time linear.
            if sum(map(len, parts)) > 2 * len(parts[0]) + _ROWS_BEFORE_SUMMING:
                parts = [_sum_by_key(parts)]
        counts = _sum_by_key(parts).filter(pl.col("key") != "")
        return counts.sort("count", "key", descending=[True, False])


def write_shard(tokens: Tokens, folder: Path) -> None:
    types, ids, sentences = (folder / name for name in SHARD_FILES)
    # Every stage reads these again, and LZ4 takes half the time of the default.
    tokens.types.write_parquet(types, compression="lz4")
    np.save(ids, tokens.ids)
    starts = {"start": tokens.sentence_starts, "opens_document": tokens.opens_document}
    pl.DataFrame(starts).write_parquet(sentences, compression="lz4")


def _sum_by_key(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).lazy().group_by("key").sum().collect(engine="streaming")


def _count_words(tokens: Tokens, among: pl.Series | None) -> pl.DataFrame:
    size = len(tokens.types)
    types = tokens.types.with_columns(
        count=np.bincount(tokens.ids, minlength=size),
        opening=np.bincount(tokens.ids[tokens.sentence_starts], minlength=size),
    )
    if among is not None:
        types = types.filter(pl.col("key").is_in(among.implode()))
    uses, tag = pl.col("count"), pl.col("tag") if "tag" in types.columns else pl.lit(Tag.X)
    by_type = types.select(
        "key",
        "count",
        capitalised=pl.col("form").str.contains(r"^\p{Lu}") * (uses - pl.col("opening")),
        noun=tag.is_in([Tag.NOUN, Tag.PROPN]) * uses,
        adjective=(tag == Tag.ADJ) * uses,
        verb=(tag == Tag.VERB) * uses,
    )
    return by_type.group_by("key").sum()
