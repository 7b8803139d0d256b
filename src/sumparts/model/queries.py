"""From phrases as typed to everything that a model knows about them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arguments import single_spaced
from sumparts.indexing import find_keys
from sumparts.languages.protocol import Homographs
from sumparts.model.store import Store
from sumparts.phrases.parts import Parts, find_parts
from sumparts.phrases.splitting import split_compounds
from sumparts.signals.catalogue import KINDS, pool, trust
from sumparts.signals.meaning import meaning_signals
from sumparts.signals.words import word_signals


@dataclass(frozen=True)
class Query:
    """A batch of phrases that has been looked up in a model."""

    keys: pl.Series
    parts: Parts
    stored: pl.DataFrame
    """The model's row for each phrase; all null for one that it does not know."""

    @property
    def stored_keys(self) -> pl.Series:
        """The keys as the model has them: "couch potato" where "couchpotato" was typed."""
        return self.stored["key"].fill_null(self.keys)


def look_up(store: Store, phrases: pl.Series) -> Query:
    keys = _known_readings(store, phrases, store.language.normalise(phrases))
    stored = stored_rows(store, keys)
    parts = find_parts(stored["phrase"].fill_null(phrases), store.language, store.space.table)
    return Query(keys, parts, stored)


def _known_readings(store: Store, phrases: pl.Series, keys: pl.Series) -> pl.Series:
    """Where the likeliest reading of a phrase is unknown to the model, take one that it knows."""
    if not isinstance(store.language, Homographs) or (known := store.knows(keys)).all():
        return keys
    missing = (~known).arg_true()
    others = store.language.other_keys(phrases.gather(missing))
    found = others.filter(store.knows(others["key"])).unique("row", keep="first")
    return keys.scatter(missing.gather(found["row"]), found["key"])


def stored_rows(store: Store, keys: pl.Series) -> pl.DataFrame:
    """The model's row for each key. "dead line" finds "deadline", and the other way round."""
    language = store.language
    missing = np.flatnonzero(~store.knows(keys).to_numpy())
    if not len(missing):
        return store.phrase_rows(keys)
    unknown = keys.gather(missing)
    other = unknown.str.replace_all(" ", "", literal=True)
    if len(closed := (other == unknown).arg_true()):
        halves = split_compounds(other.gather(closed), language, store.space.table)
        other = other.scatter(closed, language.normalise(halves.list.join(" ")))
    return store.phrase_rows(keys.clone().scatter(missing, other))


def all_signals(store: Store, query: Query, sentences: pl.Series | None = None) -> pl.DataFrame:
    """The stored signals, those of the words, and the few that the scorer derives from them."""
    stored = query.stored if sentences is None else _with_sentences(store, query, sentences)
    signals = (
        stored.hstack(word_signals(query.parts, store.space, store.partners))
        .hstack(meaning_signals(stored, store.space))
        .with_columns(
            pl.col(KINDS["listing"]).fill_null(0),
            closed=~query.stored_keys.str.contains(" ", literal=True),
        )
    )
    return with_derived_signals(store, signals)


def familiarity() -> pl.Expr:
    return trust(pl.col("uses").fill_null(0))


def with_derived_signals(store: Store, signals: pl.DataFrame) -> pl.DataFrame:
    """Add the signals that follow from others, and must be renewed if those are hidden."""
    formula = store.formula
    return signals.with_columns(
        pl.col("uses").fill_null(0),
        familiarity=familiarity(),
        has_definition=pl.col("definition").is_not_null(),
        formula=formula["score"],
        formula_lean=formula["head_score"] - formula["modifier_score"],
    )


def _with_sentences(store: Store, query: Query, sentences: pl.Series) -> pl.DataFrame:
    """The stored rows, pooled with what the caller's sentences show."""
    pooled = pool(query.stored, _read_sentences(store, query, query.keys, sentences))
    # The sentences may spell a compound as the model does, and not as it was typed.
    if not (respelled := query.stored_keys != query.keys).any():
        return pooled
    again = _read_sentences(store, query, query.stored_keys, sentences.set(~respelled, None))
    return pool(pooled, again.with_columns(pl.when(respelled).then("uses")))


def _read_sentences(
    store: Store, query: Query, keys: pl.Series, sentences: pl.Series
) -> pl.DataFrame:
    """The signals of each row's phrase in all the distinct sentences given for that phrase."""
    from sumparts.signals.reading import read_uses
    from sumparts.signals.register import register_signals

    language, space = store.language, store.space
    spellings = query.stored["phrase"].fill_null(keys)
    phrases = (
        pl.DataFrame({"key": keys, "phrase": spellings}).unique("key", keep="first").sort("key")
    )
    rows = find_keys(keys, phrases["key"])
    given = pl.DataFrame({"owner": rows, "text": single_spaced(sentences).str.strip_chars()})
    given = given.filter(pl.col("text") != "").unique().sort("owner", "text")
    # A blank line makes each sentence a document, which then counts only for its owner.
    tokens = language.annotate(language.tokenise("\n\n" + "\n\n".join(given["text"])))
    parts = find_parts(phrases["phrase"], language, space.table)
    reading = read_uses(
        lambda observe: [observe(tokens)] if len(given) else [],
        phrases["key"], parts, space, given["owner"].to_numpy(),
    )  # fmt: skip
    signals = reading.signals(parts, space).hstack(
        register_signals(reading.contexts, store.register)
    )
    return signals[np.asarray(rows)]
