"""`discover`: a model's shortlist, seen in its corpus, sorted into lists and ranked."""

from dataclasses import dataclass
from typing import get_args

import polars as pl

from sumparts.config import check_choice, check_range
from sumparts.corpus.shards import Corpus
from sumparts.discovery.profiles import MOST_EXAMPLES, Profiles, example_sentences, profile_phrases
from sumparts.discovery.ranking import kind_of_phrase, shrunk_scores
from sumparts.discovery.shortlist import shortlist
from sumparts.languages import Language
from sumparts.model.store import Store
from sumparts.phrases.noun_phrases import are_noun_phrases_alone, head_places
from sumparts.records import Kind, Score

_FIELDS = [
    *("phrase", "frequency", "documents", "kind", "listed", "score", "raw_score"),
    *(name for name in Score.__annotations__ if name not in ("phrase", "score")),
    *("forms", "examples"),
]
_UNLISTED_MIN_COUNT = 3
_FEWEST_USES_OF_A_FORM = 5
_NAME_SHARE = 0.7


@dataclass(frozen=True)
class Survey:
    table: pl.DataFrame
    """A row for each phrase, the least literal first."""
    corpus: Corpus | None
    profiles: Profiles | None

    @classmethod
    def of(cls, store: Store, threads: int | None = None) -> Survey:
        corpus = store.corpus and store.corpus.on_threads(threads)
        phrases = shortlist(store, _UNLISTED_MIN_COUNT, listed_only=corpus is None)
        if corpus is None:
            profiles, table = None, _from_stored_counts(phrases, store.language)
        else:
            profiles = profile_phrases(corpus, store.language, phrases)
            seen = _as_written(phrases.join(profiles.table, on="key"), store.language)
            scores = shrunk_scores(pl.col("plain_documents"))
            table = seen.with_columns(*scores, kind=kind_of_phrase())
        return cls(table.sort("score", "key"), corpus, profiles)

    def select(
        self, top: int | None, kind: Kind, unlisted: bool, min_count: int | None, examples: int
    ) -> pl.DataFrame:
        rows = self.ranked(kind, min_count).filter(~(pl.col("listed") & unlisted))
        return self.with_examples(rows.slice(0, top), examples).select(_FIELDS)

    def ranked(self, kind: Kind, min_count: int | None = None) -> pl.DataFrame:
        floor = min_count or pl.when("listed").then(1).otherwise(_UNLISTED_MIN_COUNT)
        return self.table.filter(
            (pl.col("kind") == kind) | (kind == "all"), pl.col("frequency") >= floor
        )

    def summary(self) -> str:
        """A line for standard error, about what the main list leaves out."""
        if self.corpus is None:
            return "this model holds no text, so these are its dictionary phrases; name a corpus"
        kinds = self.ranked("all")["kind"]
        aside = (f"{kind} {(kinds == kind).sum():,}" for kind in get_args(Kind)[1:-1])
        return f"set aside, see --kind: {', '.join(aside)}"

    def with_examples(self, rows: pl.DataFrame, count: int) -> pl.DataFrame:
        none = pl.lit([], pl.List(pl.String))
        if self.corpus is None or self.profiles is None:
            return rows.with_columns(examples=none)
        sentences = example_sentences(self.corpus, self.profiles, rows["key"], count)
        rows = rows.join(sentences, on="key", how="left", maintain_order="left")
        return rows.with_columns(pl.col("examples").fill_null(none))


def check_selection(top: int | None, kind: Kind, min_count: int | None, examples: int) -> None:
    """Called before the corpus is read, so that a mistake is found at once."""
    check_range("top", top, 1, 1e9)
    check_range("min-count", min_count, 1, 1e9)
    check_range("examples", examples, 0, MOST_EXAMPLES)
    check_choice("kind", kind, Kind)


def _as_written(table: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Give each phrase the capitals and hyphens that it most often has inside a sentence.

    One that nearly always has another inflection is shown in that: "nuts and bolts".
    """

    def letters(name: str) -> pl.Expr:
        return pl.col(name).str.to_lowercase().str.replace_all(r"[\s-]+", " ")

    keeps_a_form = (pl.col("same_form") >= 0.9) & (pl.col("frequency") >= _FEWEST_USES_OF_A_FORM)
    spellings = table.select("key", "phrase", "spellings", frozen=keeps_a_form).explode("spellings")
    alike = spellings.filter(letters("spellings") == letters("phrase"))
    written = alike.select("key", phrase="spellings").unique("key", keep="first")
    others = (
        spellings.filter("frozen")
        .drop_nulls()
        .join(written, on="key", how="anti", maintain_order="left")
        .unique("key", keep="first")
        .select("key", phrase="spellings", frequency=1)
    )
    if len(others):
        heads = head_places(others["phrase"], language)
        cited = language.dictionary_forms(others.with_columns(head_index=heads))
        written = pl.concat([written, cited])
    return table.update(written, on="key")


def _from_stored_counts(phrases: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A model without its text still knows how often each phrase was seen, and in capitals."""
    signals = pl.col("signals").struct
    frequency, capitalised = signals["frequency"].cast(pl.UInt32), signals["capitalised"]
    nominal = pl.lit(pl.Series(are_noun_phrases_alone(phrases["phrase"], language)))
    # Alone, "think tank" reads as a verb and its object; but it is in a taxonomy, and inflects.
    is_pair = pl.col("key").str.count_matches(" ", literal=True) == 1
    kind = (
        pl.when(capitalised > _NAME_SHARE)
        .then(pl.lit("names"))
        .when(nominal | (is_pair & signals["kinship_head"].is_not_null() & (signals["plural"] > 0)))
        .then(pl.lit("phrases"))
        .otherwise(pl.lit("fragments"))
    )
    return phrases.with_columns(
        *shrunk_scores(frequency * (1 - capitalised.fill_null(0))),
        kind=kind,
        frequency=frequency,
        documents=pl.lit(None, pl.UInt32),
        forms=pl.lit([], pl.List(pl.String)),
    )
