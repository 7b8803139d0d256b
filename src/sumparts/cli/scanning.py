"""`scan`."""

import logging
from functools import cache
from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Exit, Option

import sumparts
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.config import ScanSettings
from sumparts.errors import DataError, UsageError
from sumparts.records import Format, Markup, ScanFormat

_SUFFIX_FORMATS: dict[str, ScanFormat] = {".sarif": "sarif", ".cupt": "cupt", ".html": "html"}

log = logging.getLogger(__name__)


def scan(
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="Text, Markdown, HTML, PO or XLIFF; folders; or -."),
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
    from sumparts.formats.output import choose_format, write_records, write_text
    from sumparts.formats.phrases import read_phrase_list
    from sumparts.scanning import reports
    from sumparts.scanning.documents import all_findings, scan_by_script, scan_documents
    from sumparts.scanning.finding import Finder

    if bool(files) == bool(table):
        raise UsageError("give either files to scan or a table with -i")
    check_output(output, [*(files or []), table, model, phrases, *(allow or [])])
    options.check_model_language(model, lang)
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

    from sumparts.formats.output import choose_format, with_input_columns, write_records
    from sumparts.formats.phrases import read_phrases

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
