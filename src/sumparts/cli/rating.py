"""`evaluate` and `fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import sumparts
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.errors import UsageError
from sumparts.records import Format, Learner, Method

if TYPE_CHECKING:
    import polars as pl

Data = Annotated[
    Path | None, Option(help="A folder that holds the files of a named set; default: download.")
]
_ERRORS = {"too_literal": "Scored too literal", "too_idiomatic": "Scored too idiomatic"}
_LABELS = ["method", "target", "set"]
_SECOND_TABLE = ["auc", "average_precision", "precision", "recall", "f1"]
_THIRD_TABLE = ["gap", "gap_low", "gap_high", "p_bootstrap", "p_wilcoxon"]


def evaluate(
    ratings: options.RatingsArgument,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    vectors: options.VectorsOption = None,
    encoder: options.Encoder = None,
    sentences: Annotated[
        str | None, Option(help="A table of phrase and sentence, as added evidence.")
    ] = None,
    method: options.MethodOption = "default",
    head_weight: options.HeadWeight = None,
    against: Annotated[Method | None, Option(help="Another method to compare with.")] = None,
    worst: Annotated[int, Option(help="Errors to list in each direction.")] = 5,
    grid: Annotated[
        bool, Option("--grid", help="Try the paper's k, m and alpha on a built model.")
    ] = False,
    column: options.Column = None,
    higher_is: options.HigherIs = None,
    data: Data = None,
    threads: options.Threads = None,
    ray: options.RayOption = None,
    seed: options.Seed = 0,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Compare a method's scores with human ratings.

    Example: sumparts evaluate reddy++ --against unsupervised
    """
    from sumparts.formats.output import choose_format, write_records, write_text

    check_output(output, [ratings, model, vectors, encoder, sentences, data])
    options.check_model_language(model, lang)
    if ray and not grid:
        raise UsageError("--ray goes with --grid; add that, or leave it out")
    if grid and not model:
        raise UsageError("--grid needs --model, with a model that you built")
    if grid and (vectors or encoder or sentences or against or head_weight is not None):
        raise UsageError(
            "--grid compares Eq. 6 with the cosine; leave out --vectors, --encoder, --sentences, "
            "--against and --head-weight"
        )
    form = choose_format(form, output)
    table, text_lang = _read(ratings, column, higher_is, encoding, data)
    if grid and model:
        from sumparts.evaluation.experiments import search_grid

        cells = search_grid(
            table, sumparts.load(model), threads=threads, ray=ray or False, seed=seed
        )
        return write_records(cells, form, output, decimals=3)
    scorer = options.vector_scorer(
        model, vectors, head_weight, lang or text_lang, encoding, encoder
    )
    # Only a mixture of English and Russian is left to the script of each phrase.
    named = model or lang or (None if text_lang in ("en", "ru") else text_lang)
    report = sumparts.evaluate(
        table, scorer or named, method, against=against, sentences=sentences, worst=worst,
        encoding=encoding, seed=seed,
    )  # fmt: skip
    return write_text(_render_report(report, form), output)


def fit(
    ratings: options.RatingsArgument,
    output: options.ModelOutput,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    learner: Annotated[
        Learner | None, Option(help="A learner of the papers, or signals; default: our scorer.")
    ] = None,
    alpha: Annotated[float, Option(help="With a regressor: the ball's weight in Eq. 7.")] = 0.4,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="With --learner signals: add a Hugging Face encoder's states."),
    ] = None,
    splits: Annotated[int, Option(help="With --learner: 75/25 splits to test on.")] = 25,
    column: options.Column = None,
    higher_is: options.HigherIs = None,
    data: Data = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    form: options.FormatOption = None,
    encoding: options.Encoding = None,
) -> None:
    """Train a scorer on your own ratings, and cross-validate it.

    Example: sumparts fit ratings.tsv -o my-model
    """
    from sumparts.config import check_range
    from sumparts.evaluation.experiments import MOST_SPLITS, cross_validate
    from sumparts.formats.output import write_records, write_text

    check_output(output, [ratings, model, encoder, data])
    options.check_model_language(model, lang)
    check_range("splits", splits, 1, MOST_SPLITS)
    table, text_lang = _read(ratings, column, higher_is, encoding, data)
    fitted = sumparts.fit(
        table, output, model=model or lang or text_lang, learner=learner, alpha=alpha,
        encoder=encoder, threads=threads, seed=seed,
    )  # fmt: skip
    if learner:
        write_records(cross_validate(fitted, splits, seed), form, None, decimals=3)
    else:
        write_text(_render_report(sumparts.evaluate(table, fitted, seed=seed), form), None)


def _read(
    ratings: str,
    column: str | None,
    higher_is: options.HigherIs,
    encoding: str | None,
    data: Path | None,
) -> tuple[pl.DataFrame, str]:
    """The ratings and their language."""
    from sumparts.formats.rating_sets import named_set
    from sumparts.formats.ratings import as_ratings
    from sumparts.languages.scripts import text_language

    table, named = as_ratings(ratings, column, higher_is, encoding, data), named_set(ratings)
    return table, named.lang if named else text_language(" ".join(table["phrase"]))


def _render_report(report: pl.DataFrame, form: Format | None) -> str:
    import polars as pl

    from sumparts.formats.output import render

    if form in ("json", "jsonl"):
        return render(report, form)
    if form in ("tsv", "csv"):
        phrases = pl.col(*_ERRORS).list.eval(pl.element().struct.field("phrase"))
        return render(report.with_columns(phrases), form)
    labels = [name for name in _LABELS if report[name].n_unique() > 1 or name == "method"]
    rest = report.drop(*_LABELS, *_SECOND_TABLE, *_THIRD_TABLE, *_ERRORS, "coverage", "out_of_fold")
    tables = [
        report.select(*labels, *(column for column in rest if column.count())),
        report.select(*labels, *_SECOND_TABLE).drop_nulls("auc"),
        report.select(*labels, *_THIRD_TABLE).drop_nulls("gap").rename({"method": "against"}),
        *(
            report[name][0].struct.unnest().rename({"phrase": title})
            for name, title in _ERRORS.items()
        ),
    ]
    return "\n".join(render(table, "table", 3) for table in tables if len(table))
