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
Paper = Literal["jana2019", "puzyrev2019"]
Learner = Literal[
    "kernel-ridge", "pls", "svr", "knn", "linear-svc", "mlp", "tree", "naive-bayes", "signals"
]


@dataclass(frozen=True)
class Score:
    phrase: str
    score: float | None
    """From 0 (idiomatic) to 1 (literal), or a paper's raw value; None with a `reason`."""
    low: float | None
    high: float | None
    head: str | None
    head_score: float | None
    modifier: str | None
    modifier_score: float | None
    basis: str | None
    """The kinds of evidence that there were, joined by "+"."""
    reason: str | None
    triple: list[str] | None
    """The hypernyms of the phrase, its modifier and its head that win Eq. 6."""
    signals: dict[str, float | None]


@dataclass(frozen=True)
class Contribution:
    evidence: str
    effect: float
    """How far this evidence moved the score from the baseline; the effects add up to the gap."""
    signals: dict[str, float | None]


@dataclass(frozen=True)
class Term:
    """The phrase or one of its words."""

    text: str
    neighbours: list[str]
    hypernyms: list[str]


@dataclass(frozen=True)
class Explanation:
    result: Score
    baseline: float | None
    """The score of a phrase that is average in every signal."""
    contributions: list[Contribution]
    terms: list[Term]
    examples: list[str]
