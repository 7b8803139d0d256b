"""`discover`, and `export`, which writes what it lists."""

import logging
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sumparts
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.records import ExportFormat, Kind

if TYPE_CHECKING:
    import polars as pl

OptionalCorpus = Annotated[
    list[str] | None,
    Argument(metavar="CORPUS", help="Text to read now; default: the model's own corpus."),
]
_TABLE_FIELDS = ["phrase", "score", "low", "high", "frequency", "documents", "listed"]
_EXAMPLE_WIDTH = 70

log = logging.getLogger(__name__)


def discover(
    corpus: OptionalCorpus = None,
    model: options.ModelOption = None,
    top: Annotated[int, Option(help="How many phrases to list.")] = 100,
    kind: Annotated[Kind, Option(help="Another list: what was set aside, and why.")] = "phrases",
    unlisted: Annotated[
        bool, Option("--unlisted", help="Only phrases that no dictionary of the model has.")
    ] = False,
    min_count: Annotated[
        int | None, Option(help="The fewest uses; default: 1, or 3 for an unlisted phrase.")
    ] = None,
    examples: Annotated[int, Option(help="Sentences for each phrase.")] = 3,
    lang: options.Lang = None,
    threads: options.Threads = None,
    seed: Annotated[int, Option(help="Has no effect: nothing here is random.")] = 0,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """List the least literal phrases of a corpus.

    Names and fragments are set aside, in lists of their own.

    Example: sumparts discover corpus/ --top 200 -o phrases.tsv
    """
    import polars as pl

    from sumparts.api.reading import reading
    from sumparts.discovery.survey import check_selection
    from sumparts.formats.output import choose_format, write_records

    check_output(output, [*(corpus or []), model])
    options.check_model_language(model, lang)
    form = choose_format(form, output)
    check_selection(top, kind, min_count, examples)
    base = model or options.language_of(lang, corpus, encoding, text_field)
    with reading(
        corpus or [], model=base, threads=threads, encoding=encoding, text_field=text_field
    ) as read:
        found = read.discover(
            top, kind=kind, unlisted=unlisted, min_count=min_count, examples=examples,
            threads=threads,
        )  # fmt: skip
        log.info(read.survey().summary())
    if form == "table":
        excerpts = map(_excerpt, found["examples"], found["forms"], strict=True)
        found = found.with_columns(
            listed=pl.when("listed").then(pl.lit("yes")).otherwise(pl.lit("no")),
            example=pl.Series(excerpts, dtype=pl.String),
        )
        fields = [*_TABLE_FIELDS, *(["kind"] if kind == "all" else []), "example"]
        found = found.select(name for name in fields if found[name].count() or found.is_empty())
    elif form in ("tsv", "csv"):
        found = found.with_columns(pl.col("examples").list.join(" | "))
    write_records(found, form, output)


def _excerpt(examples: pl.Series, forms: pl.Series) -> str | None:
    """The stretch of the first example that has the phrase in its middle."""
    if examples.is_empty():
        return None
    text: str = examples[0]
    place = max(text.lower().find(form) for form in forms)
    start = text.rfind(" ", 0, max(place - _EXAMPLE_WIDTH // 3, 0)) + 1
    end = (
        len(text)
        if len(text) <= start + _EXAMPLE_WIDTH
        else text.rfind(" ", 0, start + _EXAMPLE_WIDTH)
    )
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def export(
    to: Annotated[ExportFormat, Option(help="The format to write.")],
    corpus: OptionalCorpus = None,
    model: options.ModelOption = None,
    threshold: Annotated[
        float | None, Option(help="Phrases that score this or less; default: 0.5.")
    ] = None,
    top: Annotated[int | None, Option(help="The least literal so many.")] = None,
    decisions: Annotated[
        str | None,
        Option(help="The workbench's project file, or a table with phrase and decision columns."),
    ] = None,
    lang: options.Lang = None,
    threads: options.Threads = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """Write a glossary, synonym rules, patterns or joined text.

    Example: sumparts export --model my-model --to tbx -o glossary.tbx
    """
    from sumparts.api.reading import reading
    from sumparts.exports.decisions import read_decisions
    from sumparts.exports.entries import Selection
    from sumparts.exports.writing import check_target

    check_output(output, [*(corpus or []), model, decisions])
    options.check_model_language(model, lang)
    check_target(to, output)
    base = sumparts.load(model or options.language_of(lang, corpus, encoding, text_field))
    decided = read_decisions(decisions, base.store.language, encoding) if decisions else None
    Selection(threshold, top, decided)  # Refuses a wrong value before the corpus is read.
    with reading(
        corpus or [], model=base, threads=threads, encoding=encoding, text_field=text_field
    ) as read:
        entries = read.export(
            to, output, threshold=threshold, top=top, decisions=decided, threads=threads
        )
    log.info(f"exported {len(entries):,} phrase(s)")
