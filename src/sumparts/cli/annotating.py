"""`agreement` and `serve`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.errors import import_extra


def agreement(
    table: Annotated[
        str, Argument(metavar="TABLE", help="A table with phrase, annotator and label columns.")
    ],
    level: Annotated[
        Literal["nominal", "interval"], Option(help="Whether labels are classes or a scale.")
    ] = "nominal",
    columns: Annotated[
        list[str] | None,
        Option("--column", help="An annotator's own column, where each has one; repeat it."),
    ] = None,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Measure how far annotators agree.

    Example: sumparts agreement labels.tsv --level interval
    """
    import polars as pl

    from sumparts.annotation.agreement import agreement
    from sumparts.formats.output import choose_format, write_records, write_text

    check_output(output, [table])
    form = choose_format(form, output)
    figures = asdict(agreement(table, level, columns=columns or (), encoding=encoding))
    if form in ("json", "jsonl"):
        write_text(json.dumps(figures, ensure_ascii=False) + "\n", output)
        return
    pairs = figures.pop("pairs")
    overall = {name: value for name, value in figures.items() if not isinstance(value, str | int)}
    rows = [{"first": "(all)", "second": None, "n": figures["phrases"], **overall}, *pairs]
    write_records(pl.DataFrame(rows, infer_schema_length=None), form, output, decimals=3)


def serve(
    model: options.ModelOption = None,
    project: Annotated[
        Path, Option(help="The SQLite file for decisions and labels; made if it is missing.")
    ] = Path("sumparts.sqlite"),
    port: Annotated[int, Option(help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, Option(help="On any address but loopback, everybody needs a secret link.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(help="A name by which others reach this server; turns secret links on."),
    ] = None,
) -> None:
    """Explore, review and annotate in a browser.

    Example: sumparts serve --model my-model --project labels.sqlite
    """
    for module in ("fastapi", "fastapi_offline", "uvicorn"):
        import_extra(module, "web", "serve")
    from sumparts.web.server import serve

    serve(model, project, host, port, allow_host or ())
