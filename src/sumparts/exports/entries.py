"""Which phrases an export holds, and what is known of each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

import polars as pl

from sumparts.config import check_range
from sumparts.discovery.profiles import example_sentences, profile_phrases
from sumparts.discovery.survey import Survey
from sumparts.errors import DataError
from sumparts.model.methods import score_phrases
from sumparts.model.store import Store
from sumparts.records import Decision

_THRESHOLD = 0.5
_ACCEPTED = ("idiom", "fixed term")
_FIELDS = pl.Schema(
    {
        "key": pl.String(),
        "phrase": pl.String(),
        "decision": pl.String(),
        "score": pl.Float64(),
        "frequency": pl.UInt32(),
        "forms": pl.List(pl.String),
        "examples": pl.List(pl.String),
    }
)
# What XML cannot hold, and what would start a new line or record in another format.
_UNPRINTABLE = r"[\s\p{Cc}\ufffe\uffff]+"


@dataclass(frozen=True)
class Selection:
    """Accepted phrases always count, and rejected ones never. Undecided ones count if they pass
    `threshold` and `top`, or with neither those nor decisions, if they score 0.5 or less."""

    threshold: float | None = None
    top: int | None = None
    decisions: pl.DataFrame | None = None
    """`phrase` and `decision`."""

    def __post_init__(self) -> None:
        check_range("threshold", self.threshold, 0, 1)
        check_range("top", self.top, 1, 1e9)
        table, choices = self.decisions, get_args(Decision)
        if table is not None and not (
            {"phrase", "decision"} <= {*table.columns} and {*table["decision"]} <= {None, *choices}
        ):
            raise DataError(f"decisions need a phrase, and a decision from: {', '.join(choices)}")


def choose_entries(
    store: Store, get_survey: Callable[[], Survey], selection: Selection, threads: int | None
) -> pl.DataFrame:
    """`lang`, `key`, `phrase`, `decision`, `score`, `frequency`, an `example`, and the lower-case
    `forms` that the corpus has or the grammar makes.

    A survey is slow, so `get_survey` is called only if undecided phrases count.
    """
    language, threshold, top = store.language, selection.threshold, selection.top
    decisions, parts = selection.decisions, [pl.DataFrame(schema=_FIELDS)]
    decided = pl.Series(dtype=pl.String)
    if decisions is not None:
        decisions = decisions.select(
            "phrase", "decision", key=language.normalise(decisions["phrase"])
        )
        decisions = decisions.drop_nulls().unique("key", keep="last", maintain_order=True)
        accepted = decisions.filter(pl.col("decision").is_in(_ACCEPTED), pl.col("key") != "")
        decided = decisions["key"]
        parts += [_describe(store, accepted, threads)] if len(accepted) else []
    if decisions is None or threshold is not None or top is not None:
        survey = get_survey()
        highest = (1 if top else _THRESHOLD) if threshold is None else threshold
        rows = survey.ranked("phrases").filter(
            pl.col("score") <= highest, ~pl.col("key").is_in(decided.implode())
        )
        parts.append(survey.with_examples(rows.slice(0, top), 1).with_columns(decision=None))

    def printable(text: pl.Expr) -> pl.Expr:
        return text.str.replace_all(_UNPRINTABLE, " ").str.strip_chars()

    entries = pl.concat(part.select(*_FIELDS).cast(_FIELDS) for part in parts)
    entries = entries.with_columns(printable(pl.col("phrase")))
    seen = pl.col("forms").fill_null([]).list.eval(printable(pl.element()))
    forms = pl.concat_list(language.inflections(entries["phrase"]), seen)
    return entries.select(
        pl.exclude("forms", "examples"),
        lang=pl.lit(language.code),
        example=printable(pl.col("examples").list.first()),
        forms=forms.list.unique(maintain_order=True),
    )


def _describe(store: Store, phrases: pl.DataFrame, threads: int | None) -> pl.DataFrame:
    """A reviewer may accept any phrase, so the survey's shortlist is not enough."""
    scores = score_phrases(store, phrases["phrase"])
    phrases = phrases.with_columns(scores["score"])
    if (corpus := store.corpus) is None:
        frequency = scores["signals"].struct["frequency"]
        return phrases.with_columns(frequency, forms=None, examples=None)
    corpus = corpus.on_threads(threads)
    profiles = profile_phrases(corpus, store.language, phrases)
    for table in (profiles.table, example_sentences(corpus, profiles, phrases["key"], 1)):
        phrases = phrases.join(table, on="key", how="left", maintain_order="left")
    return phrases.with_columns(pl.col("frequency").fill_null(0))
