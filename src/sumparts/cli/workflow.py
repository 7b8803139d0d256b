"""`discover`, `scan` and `export`."""

import logging
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from typer import Argument, Exit, Option

import sumparts
from sumparts.cli import options
from sumparts.errors import DataError, UsageError
from sumparts.records import ExportFormat, Format, Kind, Markup, ScanFormat
from sumparts.scanning.settings import ScanSettings

if TYPE_CHECKING:
    import polars as pl

OptionalCorpus = Annotated[
    list[str] | None,
    Argument(metavar="[CORPUS]...", help="Text to read now; default: the model's own corpus."),
]
_TABLE_FIELDS = ["phrase", "score", "low", "high", "frequency", "documents", "listed"]
_EXAMPLE_WIDTH = 70
_SUFFIX_FORMATS: dict[str, ScanFormat] = {".sarif": "sarif", ".cupt": "cupt", ".html": "html"}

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
) -> None:
    """List the least literal phrases of a corpus, without its names and fragments.

    Example: sumparts discover corpus/ --top 200 -o phrases.tsv
    """
    import polars as pl

    from sumparts.discovery.direct import reading
    from sumparts.discovery.survey import check_selection
    from sumparts.formats.records import choose_format, write_records

    options.protect_inputs(output, [*(corpus or []), model])
    form = choose_format(form, output)
    check_selection(top, kind, min_count, examples)
    base = model or options.language_of(lang, corpus, encoding)
    with reading(corpus or [], model=base, threads=threads, encoding=encoding) as read:
        found = read.discover(
            top, kind=kind, unlisted=unlisted, min_count=min_count, examples=examples,
            threads=threads,
        )  # fmt: skip
        log.info(read.survey().summary())
    if form == "table":
        found = found.with_columns(
            listed=pl.when("listed").then(pl.lit("yes")).otherwise(pl.lit("no")),
            example=pl.Series(map(_excerpt, found["examples"], found["forms"]), dtype=pl.String),
        )
        fields = [*_TABLE_FIELDS, *(["kind"] if kind == "all" else []), "example"]
        found = found.select(name for name in fields if found[name].count() or found.is_empty())
    elif form in ("tsv", "csv"):
        found = found.with_columns(pl.col("examples").list.join(" | "))
    write_records(found, form, output)


def _excerpt(examples: "pl.Series", forms: "pl.Series") -> str | None:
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


def scan(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Text, Markdown, HTML, PO or XLIFF; folders; or -."),
    ] = None,
    table: Annotated[
        str | None, Option("-i", "--input", help="A table with phrase and sentence columns.")
    ] = None,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    threshold: Annotated[
        float, Option(help="Report phrases that score this or less.")
    ] = ScanSettings.threshold,
    max_literal: Annotated[
        float, Option(help="Report uses whose literal_here is this or less.")
    ] = ScanSettings.max_literal,
    allow: Annotated[list[str] | None, Option(help="A list of phrases to pass over.")] = None,
    phrases: Annotated[
        str | None, Option(help="A list of phrases to find instead, whatever their scores.")
    ] = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 if anything is found.")] = False,
    markup: Annotated[Markup | None, Option(help="Default: by each file's suffix.")] = None,
    translations: Annotated[
        bool, Option("--translations", help="In PO and XLIFF, read these and not the sources.")
    ] = False,
    threads: options.Threads = None,
    form: Annotated[
        ScanFormat | None, Option("--format", help="Default: by the suffix of -o, or else lines.")
    ] = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Find idioms in documents, and judge each use.

    Example: sumparts scan docs/ --allow known.txt --check
    """
    from sumparts.execution import thread_count
    from sumparts.formats.documents import read_documents
    from sumparts.formats.phrases import read_phrase_list
    from sumparts.formats.records import choose_format, write_records, write_text
    from sumparts.scanning import reports
    from sumparts.scanning.documents import all_findings, scan_by_script, scan_documents
    from sumparts.scanning.finding import Finder

    if bool(files) == bool(table):
        raise UsageError("give either files to scan or a table with -i")
    options.protect_inputs(output, [*(files or []), table, model, phrases, *(allow or [])])
    settings = ScanSettings(threshold, max_literal)
    if table:
        if allow or phrases or check or markup or translations or settings != ScanSettings():
            raise UsageError("-i judges every row, and takes no option that chooses what to find")
        _scan_table(model or lang, table, form, output, encoding)
        return
    by_suffix = choose_format(None, output)
    form = form or _SUFFIX_FORMATS.get(output.suffix.lower() if output else "")
    form = form or ("lines" if by_suffix == "table" else by_suffix)
    allowed = [phrase for file in allow or [] for phrase in read_phrase_list(file, encoding)]
    wanted = read_phrase_list(phrases, encoding) if phrases else None
    documents = read_documents(files or [], markup, encoding, translations=translations)

    @cache
    def finder_for(name: str | Path) -> Finder:
        return Finder.of(sumparts.load(name).store, settings, allowed, wanted)

    if named := model or lang:
        scanned = scan_documents(finder_for(named), documents, thread_count(threads))
    else:
        scanned = scan_by_script(finder_for, documents, thread_count(threads))
    if form == "html" or form == "cupt":
        kept = list(scanned)
        report = reports.as_html if form == "html" else reports.as_cupt
        write_text(report(kept), output)
        findings = all_findings(kept)
    elif form == "lines" or form == "sarif":
        findings = all_findings(scanned)
        write_text((reports.as_lines if form == "lines" else reports.as_sarif)(findings), output)
    else:
        findings = all_findings(scanned)
        write_records(findings, form, output)
    if check and len(findings):
        log.info(f"{len(findings):,} found; reword them, or list them in a file for --allow")
        raise Exit(1)


def _scan_table(
    model: str | Path | None, file: str, form: ScanFormat | None, output: Path | None,
    encoding: str | None,
) -> None:  # fmt: skip
    import polars as pl

    from sumparts.formats.phrases import read_phrases
    from sumparts.formats.records import choose_format, with_input_columns, write_records

    records = [name for name in get_args(Format) if name == form]
    if form and not records:
        raise UsageError(f"--format {form} is for files; with -i use {', '.join(get_args(Format))}")
    chosen = choose_format(records[0] if records else None, output)
    table = read_phrases(file, encoding)
    if (sentences := table.column("sentence")) is None:
        raise DataError(f"{table.name}: no column named sentence; add one beside the phrases")
    phrases = table.cells["phrase"]
    if model:
        uses = sumparts.load(model).scan_sentences(phrases, sentences)
    else:
        uses = sumparts.ByScript().apply(
            phrases,
            lambda own, rows: own.scan_sentences(phrases.filter(rows), sentences.filter(rows)),
        )
    places = uses.select(file=pl.lit(table.name), line=table.lines, column=pl.col("start") + 1)
    write_records(
        with_input_columns(places.hstack(uses), table.cells.get_columns()[1:]), chosen, output
    )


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
) -> None:
    """Write phrases as a glossary, as synonym rules or patterns, or joined in their corpus.

    Example: sumparts export --model my-model --to tbx -o glossary.tbx
    """
    from sumparts.annotation.decisions import read_decisions
    from sumparts.discovery.direct import reading
    from sumparts.exports import Selection, check_target
    from sumparts.exports import export as write

    options.protect_inputs(output, [*(corpus or []), model, decisions])
    check_target(to, output)
    base = sumparts.load(model or options.language_of(lang, corpus, encoding))
    decided = read_decisions(decisions, base.store.language, encoding) if decisions else None
    selection = Selection(threshold, top, decided)
    with reading(corpus or [], model=base, threads=threads, encoding=encoding) as read:
        entries = write(read, to, output, selection, threads)
    log.info(f"exported {len(entries):,} phrase(s)")
