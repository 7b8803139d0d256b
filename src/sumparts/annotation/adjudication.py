"""From several annotators' labels and the moderator's rulings to one rating for each phrase."""

from typing import Literal, get_args

import polars as pl

from sumparts.annotation.mined import pattern_by_class
from sumparts.annotation.projects import Project
from sumparts.annotation.schemes import AMBIGUOUS, CLASSES, LABELS, LITERAL

Status = Literal["waiting", "disputed", "agreed", "ruled"]
STATUSES = get_args(Status)
# The standard deviation of two ratings on the 0-5 scale passes this when they are 3 points apart.
_MOST_DEVIATION = 1.5


def adjudicate(project: Project) -> pl.DataFrame:
    """Each item with its `status`, `n_raters`, `stdev`, and final `LABELS` once it is settled.

    Classes must be unanimous. Ratings are averaged, unless they lie too far apart.
    """
    labels, needed = pl.col(LABELS), min(2, len(project.annotators()))
    limit = 0 if project.scheme == "classes" else _MOST_DEVIATION
    votes = (
        project.labels()
        .group_by("item")
        .agg(
            labels.mean(),
            n_raters=pl.len(),
            stdev=pl.col("label").std(),
            apart=pl.any_horizontal(labels.std() > limit),
        )
    )
    ruled = pl.col("label_ruled").is_not_null()
    status = (
        pl.when(ruled)
        .then(pl.lit("ruled"))
        .when(pl.col("n_raters") < max(needed, 1))
        .then(pl.lit("waiting"))
        .when("apart")
        .then(pl.lit("disputed"))
        .otherwise(pl.lit("agreed"))
    )
    settled = pl.col("status").is_in(["agreed", "ruled"])
    return (
        project.items()
        .join(votes, on="item", how="left", maintain_order="left")
        .join(project.rulings(), on="item", how="left", suffix="_ruled", maintain_order="left")
        .with_columns(pl.col("n_raters").fill_null(0))
        .with_columns(status=status)
        .with_columns(
            pl.when(settled).then(pl.coalesce(f"{name}_ruled", name)).alias(name) for name in LABELS
        )
        .drop("apart", *(f"{name}_ruled" for name in LABELS))
    )


def rating_table(project: Project) -> pl.DataFrame:
    """What `evaluate` and `fit` read. They pass over the phrases without a `score`: those not yet
    settled, and the ambiguous ones, as the paper does."""
    label = pl.col("label")
    if project.scheme == "classes":
        own = [
            pl.when(label != AMBIGUOUS).then(label).cast(pl.Int64).alias("score"),
            label.cast(pl.Int64).alias("class"),
        ]
    else:
        own = [
            label.alias("score"),
            *(pl.col(f"{role}_label").alias(f"{role}_score") for role in ("modifier", "head")),
            pl.col("stdev"),
        ]
    table = adjudicate(project).select(
        "phrase",
        *own,
        "status",
        "n_raters",
        "pattern",
        "modifier",
        "head",
        lang=pl.lit(project.lang),
        scale_min=0,
        scale_max=LITERAL[project.scheme],
        higher_is=pl.lit("compositional"),
    )
    return table.with_columns(pl.col(pl.Float64).round(4))


def pattern_table(project: Project, items: pl.DataFrame) -> pl.DataFrame:
    """The settled rows of `adjudicate`, counted by pattern and class. A rating on the scale
    falls in the class of the nearer end."""
    label = pl.col("label")
    number = label if project.scheme == "classes" else label >= LITERAL["scales"] / 2
    classes = CLASSES if project.scheme == "classes" else CLASSES[:AMBIGUOUS]
    name = number.cast(pl.Int64).replace_strict(dict(enumerate(CLASSES))).alias("class")
    return pattern_by_class(items.drop_nulls("label").with_columns(name), classes)


def label_table(project: Project) -> pl.DataFrame:
    """What `agreement` reads."""
    labels = project.items().join(project.labels(), on="item", maintain_order="left_right")
    return labels.select("phrase", "annotator", *_label_columns(project))


def blank_sheet(project: Project) -> pl.DataFrame:
    """To be filled in with a spreadsheet, and imported."""
    sentences = project.contexts().group_by("phrase").agg(pl.col("sentence").str.join(" | "))
    items = project.items().join(sentences, on="phrase", how="left", maintain_order="left")
    empty = dict.fromkeys(["annotator", *_label_columns(project)], pl.lit(None, pl.String))
    return items.select("phrase", **empty, contexts="sentence")


def _label_columns(project: Project) -> tuple[str, ...]:
    return LABELS[:1] if project.scheme == "classes" else LABELS
