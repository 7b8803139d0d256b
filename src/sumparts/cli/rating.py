"""`evaluate` and `fit`."""

from typing import TYPE_CHECKING

import sumparts
from sumparts.cli import options
from sumparts.records import Format

if TYPE_CHECKING:
    from pathlib import Path

    import polars as pl


def evaluate(
    ratings: options.RatingsArgument,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    method: options.MethodOption = "default",
    column: options.Column = None,
    higher_is: options.HigherIs = None,
    seed: options.Seed = 0,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Compare a method's scores with human ratings.

    Example: sumparts evaluate ratings.tsv --method paper
    """
    options.protect_inputs(output, [ratings, model])
    report = sumparts.evaluate(
        ratings,
        model or lang,
        method,
        column=column,
        higher_is=higher_is,
        encoding=encoding,
        seed=seed,
    )
    _write_report(report, form, output)


def fit(
    ratings: options.RatingsArgument,
    output: options.ModelOutput,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    column: options.Column = None,
    higher_is: options.HigherIs = None,
    seed: options.Seed = 0,
    form: options.FormatOption = None,
    encoding: options.Encoding = None,
) -> None:
    """Train a scorer on your own ratings, and report its cross-validated accuracy.

    Example: sumparts fit ratings.tsv -o my-model
    """
    from sumparts.formats.phrases import read_ratings
    from sumparts.languages.scripts import text_language

    options.protect_inputs(output, [ratings])
    table = read_ratings(ratings, column=column, higher_is=higher_is, encoding=encoding)
    base = model or lang or text_language(" ".join(table["phrase"]))
    fitted = sumparts.fit(table, output, model=base, seed=seed)
    _write_report(sumparts.evaluate(table, fitted, seed=seed), form, None)


def _write_report(report: "pl.DataFrame", form: Format | None, output: "Path | None") -> None:
    from sumparts.formats.records import choose_format, write_records

    if choose_format(form, output) == "table":
        useful = (column for column in report.drop("coverage", "out_of_fold") if column.count())
        report = report.select(*useful)
    write_records(report, form, output, decimals=3)
