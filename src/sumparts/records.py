"""What the API returns, and the names of its choices."""

from dataclasses import dataclass
from typing import Literal

Format = Literal["table", "tsv", "csv", "json", "jsonl"]
Markup = Literal["text", "markdown", "html", "po", "xliff"]
ScanFormat = Literal["lines", "table", "tsv", "csv", "json", "jsonl", "sarif", "cupt", "html"]
Kind = Literal["phrases", "names", "fragments", "templates", "local", "all"]
ExportFormat = Literal[
    "tbx", "xlsx", "csv", "solr", "elasticsearch", "spacy", "vale", "list", "corpus", "lemmas"
]
Method = Literal["default", "unsupervised", "paper", "cosine", "poincare", "l1", "l2", "linf"]
Decision = Literal["idiom", "fixed term", "literal", "not a phrase"]
Direction = Literal["compositional", "idiomatic"]
Paper = Literal["jana2019", "puzyrev2019"]
Learner = Literal[
    "kernel-ridge", "pls", "svr", "knn", "linear-svc", "mlp", "tree", "naive-bayes", "signals"
]
LITERAL_FROM = 0.5
"""Wherever phrases are split into two classes, a score or rating under this is idiomatic."""


@dataclass(frozen=True)
class Score:
    """How literal one phrase is, as a whole and word by word."""

    phrase: str
    """As it was typed."""
    score: float | None
    """From 0 (idiomatic) to 1 (literal), or a paper's raw value; None with a `reason`."""
    low: float | None
    high: float | None
    """The ends of an 80% interval around `score`, for the methods that have one."""
    head: str | None
    head_score: float | None
    """How literally the head is meant: the "potato" of "couch potato"."""
    modifier: str | None
    modifier_score: float | None
    basis: str | None
    """The kinds of evidence that there were, joined by "+"."""
    reason: str | None
    """Why there is no score."""
    triple: list[str] | None
    """The hypernyms of the phrase, its modifier and its head that win Eq. 6."""
    signals: dict[str, float | None]
    """The raw evidence by name; `cosine` is the papers' Eq. 1."""


@dataclass(frozen=True)
class Contribution:
    """What one kind of evidence, such as "contexts" or "definitions", did to a score."""

    evidence: str
    effect: float
    """How far this evidence moved the score from the baseline; the effects add up to the gap."""
    signals: dict[str, float | None]


@dataclass(frozen=True)
class Term:
    """The phrase or one of its words."""

    text: str
    neighbours: list[str]
    """The words nearest in meaning."""
    hypernyms: list[str]


@dataclass(frozen=True)
class Explanation:
    """What `Model.explain` returns."""

    result: Score
    baseline: float | None
    """The score of a phrase that is average in every signal."""
    contributions: list[Contribution]
    """The largest effect first."""
    terms: list[Term]
    """The phrase, then each word of its modifier, then its head."""
    examples: list[str]
    """Sentences from the model's corpus, if it holds one."""
