"""`concordance`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sumparts
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.config import ConcordanceOrder, ConcordanceSettings
from sumparts.errors import UsageError

if TYPE_CHECKING:
    import polars as pl

_SHOWN_CHARACTERS = 40


def concordance(
    phrases: Annotated[list[str] | None, Argument(metavar="PHRASE", help="In any form.")] = None,
    file: Annotated[
        str | None, Option("-i", "--input", help="A list, or a table with a phrase column.")
    ] = None,
    model: Annotated[
        str | None, Option(help="A model folder, whose corpus is searched.", metavar="DIR")
    ] = None,
    corpus: Annotated[
        list[str] | None, Option(help="A file or folder to search, with no model. Repeatable.")
    ] = None,
    lang: options.Lang = None,
    limit: Annotated[int | None, Option(help="Only the first uses of each phrase.")] = None,
    width: Annotated[
        int, Option(help="The most tokens on each side, within the sentence.")
    ] = ConcordanceSettings.width,
    sort: Annotated[
        ConcordanceOrder, Option(help="left and right sort by the nearest word on that side.")
    ] = "corpus",
    threads: options.Threads = None,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """Show every use of a phrase, with the words around it.

    Example: sumparts concordance "red tape" --corpus corpus/ --sort left
    """
    from sumparts.formats.output import choose_format, write_records
    from sumparts.formats.phrases import read_phrases

    if bool(phrases) == bool(file):
        raise UsageError("give either phrases or a file with -i")
    if bool(model) == bool(corpus):
        raise UsageError("give either a model folder with --model or text with --corpus")
    check_output(output, [file, model, *(corpus or [])])
    options.check_model_language(model, lang)
    form = choose_format(form, output)
    wanted = read_phrases(file, encoding).cells["phrase"] if file else phrases or []
    if model:
        lines = sumparts.load(model).concordance(
            wanted, limit=limit, width=width, sort=sort, threads=threads
        )
    else:
        from sumparts import stages

        lines = stages.concordance(
            corpus or [], wanted, lang=options.language_of(lang, corpus, encoding, text_field),
            limit=limit, width=width, sort=sort, threads=threads, encoding=encoding,
            text_field=text_field,
        )  # fmt: skip
    write_records(_centred(lines) if form == "table" else lines, form, output)


def _centred(lines: pl.DataFrame) -> pl.DataFrame:
    """Lines that fit a terminal, with the left context flush against the match."""
    import polars as pl

    left = pl.col("left").str.tail(_SHOWN_CHARACTERS)
    return lines.select(
        "document",
        left.str.pad_start(left.str.len_chars().max()),
        "match",
        pl.col("right").str.head(_SHOWN_CHARACTERS),
    )
