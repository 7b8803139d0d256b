"""A given phrase in a given sentence: where it stands, and how literal it is there."""

import numpy as np
import polars as pl

from sumparts.indexing import find_keys, nullable
from sumparts.model.methods import score_query
from sumparts.model.queries import look_up
from sumparts.model.store import Store
from sumparts.phrases.matching import PhraseMatcher
from sumparts.phrases.noun_phrases import are_noun_phrases, head_places, read_words
from sumparts.scanning.cues import literal_here, use_cues
from sumparts.scanning.finding import character_spans

_ROWS_AT_ONCE = 20_000


def scan_sentences(store: Store, phrases: pl.Series, sentences: pl.Series) -> pl.DataFrame:
    """A row for each pair, about the first use in it; `reason` says why a field is null."""
    parts = []
    for start in range(0, max(len(phrases), 1), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        places, cues = sentence_cues(store, phrases[rows], sentences[rows])
        parts.append(places.insert_column(-1, literal_here(cues)))
    return pl.concat(parts)


def sentence_cues(
    store: Store, phrases: pl.Series, sentences: pl.Series, *, held_out: bool = False
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For each pair, the use and its cues. `held_out` is as in `score_query`."""
    language, sentences = store.language, sentences.fill_null("")
    keys = language.normalise(phrases)
    firsts = keys.arg_unique()
    distinct = keys.gather(firsts)
    query, owners = look_up(store, phrases.gather(firsts)), find_keys(keys, distinct)
    scores = score_query(store, query, "default", held_out=held_out)

    # All sentences are read as one text, a line for each. A first line keeps it from being empty.
    lines = [".", *sentences.str.replace_all(r"[\r\n]", " ")]
    line_starts = np.cumsum([len(line) + 1 for line in lines])[:-1]
    words = read_words("\n".join(lines), language)
    found = PhraseMatcher(distinct).find(words)
    starts, ends = character_spans(words, found)
    rows = line_starts.searchsorted(starts, "right") - 1
    # A match counts only in a row that asks for its phrase.
    own = (rows >= 0) & (distinct != "").to_numpy()[found.phrases]
    own[own] = owners[rows[own]] == found.phrases[own]
    heads = head_places(phrases.gather(firsts), language)
    usable = np.flatnonzero(own & are_noun_phrases(words, found, heads, language))
    matched, places = np.unique(rows[usable], return_index=True)
    chosen, use_of_row = usable[places], np.full(len(phrases), -1)
    use_of_row[matched] = np.arange(len(chosen))

    spans = pl.DataFrame({"start": starts[chosen], "end": ends[chosen]})
    spans = spans.select((pl.all() - line_starts[matched]).gather(nullable(use_of_row)))
    cues = use_cues(store, words, found[chosen], query, scores["score"].to_numpy())
    start, end = pl.col("start"), pl.col("end")
    reason = (
        pl.when(start.is_not_null())
        .then(scores["reason"].gather(owners))
        .when(pl.Series(np.isin(np.arange(len(phrases)), rows[own])))
        .then(pl.lit("not a noun phrase here"))
        .otherwise(pl.lit("not in the sentence"))
    )
    uses = spans.select(
        start,
        end,
        text=pl.when(start >= 0).then(pl.lit(sentences).str.slice(start, end - start)),
        phrase=phrases,
        score=scores["score"].gather(owners),
        reason=reason,
    )
    return uses, cues.fill_nan(None).select(pl.all().gather(nullable(use_of_row)))
