"""How far annotators agree. A figure that the labels leave undefined is None."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.errors import DataError
from sumparts.formats.labels import read_labels, without_repeats
from sumparts.formats.streams import Source
from sumparts.formats.tables import parse_numbers
from sumparts.indexing import find_keys, intern

Level = Literal["nominal", "interval"]
MOST_ANNOTATORS = 200
MOST_CATEGORIES = 1000
_PLACES = 6

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pair:
    """Two annotators, on the `n` phrases that both labelled."""

    first: str
    second: str
    n: int
    observed_agreement: float
    cohen_kappa: float | None
    pearson: float | None


@dataclass(frozen=True)
class Agreement:
    level: Level
    phrases: int
    """Those with two labels or more; the others tell nothing about agreement."""
    annotators: int
    labels: int
    krippendorff_alpha: float | None
    fleiss_kappa: float | None
    cronbach_alpha: float | None
    cohen_kappa: float | None
    """This and the next two are means over the pairs."""
    pearson: float | None
    observed_agreement: float | None
    pairs: list[Pair]


class _Tally(NamedTuple):
    """How many `votes` each item has for each class that it has any for."""

    items: Integers
    classes: Integers
    votes: Floats


def agreement(
    source: Source,
    level: Level = "nominal",
    *,
    columns: Sequence[str] = (),
    encoding: str | None = None,
) -> Agreement:
    """Measure how far the annotators of a table agree.

    Args:
        source: A table file with `phrase`, `annotator` and `label`, or a column for each annotator.
        level: "nominal" if labels are classes, "interval" if they are points on a scale.
        columns: The annotators' own columns, unless they are called judge1, judge2 or the like.
    """
    table = read_labels(source, columns=columns, encoding=encoding)
    labels = table.cells["label"]
    numbers = parse_numbers(labels)
    if level == "interval":
        table.require(numbers.is_not_null(), labels, "a number, as --level interval needs")
    if numbers.count() == len(labels):
        labels = numbers
    elif numbers.count():
        row = numbers.is_null().arg_true()[0]
        log.warning(
            f"{table.name}, line {table.lines[row]}: {labels[row][:40]!r} is not a number, so it "
            "counts as a class, and Pearson's r and Cronbach's alpha are left out"
        )
        labels = numbers.cast(pl.String).fill_null(labels)
    # "Ann", "ann" and "Ann." are one annotator, who keeps the first spelling.
    names, raters = intern(table.cells["annotator"])
    name = pl.first()
    first = names.to_frame().select(
        name.first().over(name.str.to_lowercase().str.strip_chars_end("."))
    )
    phrases, items = intern(table.cells["phrase"].str.to_lowercase())
    rows = pl.DataFrame({"phrase": items, "annotator": first.to_series()[raters], "label": labels})
    for column, most in {"annotator": MOST_ANNOTATORS, "label": MOST_CATEGORIES}.items():
        if (count := rows[column].n_unique()) > most:
            raise DataError(f"{table.name}: {count:,} different {column}s; give {most:,} at most")
    result = measure_agreement(without_repeats(table, rows), level)
    if not result.phrases:
        raise DataError(f"{table.name}: no phrase has labels from two annotators; add some")
    if alone := len(phrases) - result.phrases:
        log.warning(f"{table.name}: left out {alone:,} phrase(s) with only one label")
    return result


def measure_agreement(labels: pl.DataFrame, level: Level = "nominal") -> Agreement:
    """`labels` has `phrase`, `annotator` and `label`, with no row for a missing label."""
    shared = labels.filter(pl.col("phrase").is_duplicated())
    numeric, names = labels["label"].dtype.is_numeric(), shared["annotator"].unique().sort()
    raters = find_keys(shared["annotator"], names)
    items, classes = (
        shared[name].rank("dense").to_numpy().astype(np.int64) - 1 for name in ("phrase", "label")
    )
    cells = np.full((len(names), items.max(initial=-1) + 1), -1, np.int32)
    cells[raters, items] = classes
    points = shared["label"].unique().sort() if numeric else range(classes.max(initial=-1) + 1)
    scale = np.array(points, np.float64)
    values = np.append(scale, np.nan)[cells.T]
    given = (~np.isnan(values)).astype(np.float64)
    pairs = [
        _pair(names[first], names[second], cells[[first, second]], scale, level, numeric=numeric)
        for first, second in np.argwhere(np.triu(given.T @ given, 1)).tolist()
    ]

    def mean(name: str) -> float | None:
        return _figure(pl.Series([getattr(p, name) for p in pairs], dtype=pl.Float64).mean())

    varied = len(scale) > 1
    votes = pl.DataFrame({"item": items, "class": classes}).group_by(pl.all()).len()
    tally = _Tally(*(column.to_numpy() for column in votes.cast({"len": pl.Float64})))
    return Agreement(
        level,
        phrases=len(values),
        annotators=labels["annotator"].n_unique(),
        labels=len(labels),
        krippendorff_alpha=_krippendorff_alpha(tally, scale, level) if varied else None,
        fleiss_kappa=_fleiss_kappa(tally) if varied else None,
        cronbach_alpha=_cronbach_alpha(values) if varied and numeric else None,
        cohen_kappa=mean("cohen_kappa"),
        pearson=mean("pearson"),
        observed_agreement=mean("observed_agreement"),
        pairs=pairs,
    )


def _pair(
    first: str, second: str, cells: Integers, scale: Floats, level: Level, *, numeric: bool
) -> Pair:
    """`cells` has each one's labels as places in `scale`, or -1."""
    classes = cells.compress((cells >= 0).all(axis=0), axis=1)
    both = scale[classes]
    if level == "nominal":
        counts = [np.bincount(own, minlength=len(scale)) for own in classes]
        differing, by_chance = both[0] != both[1], 1 - np.dot(*counts) / both.shape[1] ** 2
    else:
        # Quadratic weights, on the labels' values and not on their ranks.
        differing = (both[0] - both[1]) ** 2
        by_chance = both.var(axis=1).sum() + np.ptp(both.mean(axis=1)) ** 2
    kappa = 1 - np.mean(differing) / by_chance if np.ptp(both) else None
    pearson = np.corrcoef(*both)[0, 1] if numeric and np.ptp(both, axis=1).all() else None
    observed = round(float(np.mean(both[0] == both[1])), _PLACES)
    return Pair(first, second, both.shape[1], observed, _figure(kappa), _figure(pearson))


def _krippendorff_alpha(tally: _Tally, scale: Floats, level: Level) -> float | None:
    """In closed form. NLTK's loops and imports would take ten times as long as all the rest."""

    def disagreement(groups: Integers, classes: Integers, votes: Floats) -> float:
        """Of each label with the others of its group, summed."""
        sizes = np.bincount(groups, votes)
        if level == "interval":
            means = np.bincount(groups, votes * scale[classes]) / sizes
            apart = 2 * sizes * np.bincount(groups, votes * (scale[classes] - means[groups]) ** 2)
        else:
            apart = sizes**2 - np.bincount(groups, votes**2)
        return float(np.sum(apart / (sizes - 1)))

    totals = np.bincount(tally.classes, tally.votes).astype(np.float64)
    by_chance = disagreement(np.zeros(len(scale), int), np.arange(len(scale)), totals)
    return _figure(1 - disagreement(*tally) / by_chance)


def _fleiss_kappa(tally: _Tally) -> float | None:
    """Every phrase weighs the same, however many labels it has. The libraries' versions need
    equally many for all, and then give this value."""
    items, classes, votes = tally
    voters = np.bincount(items, votes)
    shares = votes / voters[items] / len(voters)
    observed = np.sum(shares * (votes - 1) / (voters[items] - 1))
    by_chance = np.sum(np.bincount(classes, shares) ** 2)
    return _figure((observed - by_chance) / (1 - by_chance))


def _cronbach_alpha(values: Floats) -> float | None:
    """Each covariance is taken on the phrases that both of its annotators labelled. None of our
    dependencies has this coefficient."""
    given, filled = (~np.isnan(values)).astype(np.float64), np.nan_to_num(values)
    counts, sums = given.T @ given, filled.T @ given
    counts[counts < 2] = np.nan
    covariances = (filled.T @ filled - sums * sums.T / counts) / (counts - 1)
    between = covariances[~np.eye(len(counts), dtype=bool)]
    if np.isnan(between).all():
        return None
    size, shared = len(counts), np.nanmean(between)
    total = np.nanmean(covariances.diagonal()) + (size - 1) * shared
    return _figure(size * shared / total) if total > 1e-12 else None


def _figure(value: object) -> float | None:
    """Rounded; adding zero turns -0.0 into 0.0."""
    return round(float(value), _PLACES) + 0.0 if isinstance(value, float | int) else None
