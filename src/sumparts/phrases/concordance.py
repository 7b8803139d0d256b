"""Every use of a phrase in a corpus, with the words on either side: keyword in context."""

import logging
from collections.abc import Iterator

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.config import ConcordanceSettings
from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.execution import ordered_map
from sumparts.languages import Language
from sumparts.languages.tokens import Tokens
from sumparts.phrases.matching import PhraseMatcher

_SCHEMA = {
    "row": pl.Int64,
    "document": pl.Int64,
    **dict.fromkeys(["left", "match", "right", "sentence"], pl.String),
}
_NAMED_WHEN_MISSING = 3

log = logging.getLogger(__name__)


def concordance(
    corpus: Corpus, language: Language, phrases: pl.Series, settings: ConcordanceSettings
) -> pl.DataFrame:
    """`find_uses` for phrases as typed, each under its first spelling; absent ones are reported."""
    wanted = pl.DataFrame({"phrase": phrases, "key": language.normalise(phrases)})
    wanted = wanted.unique("key", keep="first", maintain_order=True)
    uses = find_uses(corpus, wanted["key"], settings)
    absent = wanted.join(uses, on="key", how="anti", maintain_order="left")["phrase"]
    if len(absent):
        named = ", ".join(map(repr, absent.head(_NAMED_WHEN_MISSING)))
        more = ", ..." if len(absent) > _NAMED_WHEN_MISSING else ""
        log.warning(f"{len(absent):,} phrase(s) not in the corpus: {named}{more}")
    return wanted.join(uses, on="key", maintain_order="left_right").drop("key")


def find_uses(corpus: Corpus, keys: pl.Series, settings: ConcordanceSettings) -> pl.DataFrame:
    """A row for each use of the distinct `keys`, in their order: `key`, `document` (from 1),
    `left`, `match` and `right`, and the three together as `sentence`."""
    uses = pl.concat([pl.DataFrame(schema=_SCHEMA), *_uses_by_shard(corpus, keys, settings)])
    words = {
        "left": pl.col("left").str.to_lowercase().str.extract_all(r"\w+").list.reverse(),
        "match": pl.col("match").str.to_lowercase(),
        "right": pl.col("right").str.to_lowercase().str.extract_all(r"\w+"),
    }
    order = [] if settings.sort == "corpus" else [words[settings.sort]]
    uses = uses.sort("row", *order, maintain_order=True)
    return keys.gather(uses["row"]).to_frame("key").hstack(uses.drop("row"))


def sentences_with(corpus: Corpus, key: str) -> Iterator[str]:
    """In corpus order, and lazily. A very long sentence is cut to the words around the phrase."""
    for uses in _uses_by_shard(corpus, pl.Series([key]), ConcordanceSettings()):
        yield from uses["sentence"]


def _uses_by_shard(
    corpus: Corpus, keys: pl.Series, settings: ConcordanceSettings
) -> Iterator[pl.DataFrame]:
    """Reading stops as soon as every phrase has its `limit`."""
    matcher = PhraseMatcher(keys)
    spelled = keys.str.split(" ").explode(empty_as_null=False)
    has_single_word = not keys.str.contains(" ", literal=True).all()
    # How many more uses of each phrase are wanted.
    room = np.where(keys == "", 0, settings.limit or corpus.token_count)
    documents_before = corpus.index["documents"].cum_sum() - corpus.index["documents"]

    def search(number: int) -> pl.DataFrame:
        tokens = corpus.shard(number)
        # Most shards have no two of the words side by side, or with a hyphen between them.
        places = np.flatnonzero(tokens.where(pl.col("key").is_in(spelled.implode())))
        if not (np.any(np.diff(places) <= 2) or (has_single_word and len(places))):
            return pl.DataFrame(schema=_SCHEMA)
        words = Words.of(tokens)
        found = matcher.find(words)
        spans = pl.DataFrame({"row": found.phrases, "start": found.starts, "end": found.ends})
        lines = _lines(words, _within(spans.sort("start"), room), settings.width)
        return lines.with_columns(pl.col("document") + documents_before[number])

    for uses in ordered_map(search, range(len(corpus.index)), corpus.workers.threads):
        # A shard that was searched ahead of its turn saw more room than there is now.
        uses = _within(uses, room)
        room -= np.bincount(uses["row"], minlength=len(keys))
        yield uses
        if not room.any():
            return


def _within(uses: pl.DataFrame, room: Integers) -> pl.DataFrame:
    return uses.filter(pl.int_range(pl.len()).over("row") < room[uses["row"].to_numpy()])


def _lines(words: Words, spans: pl.DataFrame, width: int) -> pl.DataFrame:
    tokens, starts = words.tokens, spans["start"].to_numpy()
    sentences, bounds = words.sentence_of(starts), tokens.sentence_bounds
    first, end = words.positions[starts], words.positions[spans["end"].to_numpy() - 1] + 1
    left, match, right = (
        span_texts(tokens, np.maximum(bounds[sentences], first - width), first),
        span_texts(tokens, first, end),
        span_texts(tokens, end, np.minimum(bounds[sentences + 1], end + width)),
    )
    return pl.DataFrame(
        [
            spans["row"],
            pl.Series(np.cumsum(tokens.opens_document)[sentences]),
            *(text.str.strip_chars() for text in (left, match, right, left + match + right)),
        ],
        schema=_SCHEMA,
    )


def span_texts(tokens: Tokens, starts: Integers, ends: Integers) -> pl.Series:
    """The text of each span of tokens, with the white space that precedes it."""
    spans = pl.DataFrame({"start": starts, "end": ends}).with_row_index("span")
    places = spans.select("span", token=pl.int_ranges("start", "end"))
    places = places.explode("token", empty_as_null=False)
    types = tokens.types.select("space", "form")[tokens.ids[places["token"].to_numpy()]]
    pieces = places.with_columns(text=types["space"] + types["form"])
    texts = pieces.group_by("span").agg(pl.col("text").str.join(""))
    return spans.join(texts, on="span", how="left", maintain_order="left")["text"].fill_null("")
