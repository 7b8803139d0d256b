"""Choosing the writer for a format, and putting its bytes in place."""

import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import polars as pl
from xopen import xopen

from sumparts.config import check_choice
from sumparts.errors import UsageError
from sumparts.exports import glossaries, rules
from sumparts.exports.joined_corpus import joined_text
from sumparts.formats.atomic import replacing
from sumparts.model.store import Store
from sumparts.records import ExportFormat

_WRITERS: dict[ExportFormat, Callable[[pl.DataFrame], bytes]] = {
    "tbx": glossaries.tbx,
    "xlsx": glossaries.xlsx,
    "csv": glossaries.csv,
    "list": glossaries.plain_list,
    "solr": rules.solr,
    "elasticsearch": rules.elasticsearch,
    "spacy": rules.spacy,
    "vale": rules.vale,
}

log = logging.getLogger(__name__)


def check_target(to: ExportFormat, path: Path | None) -> None:
    check_choice("to", to, ExportFormat)
    if to == "xlsx" and path is None:
        raise UsageError("--to xlsx needs a file; name one with -o")
    if to != "xlsx" and path and path.suffix.lower() == ".xlsx":
        raise UsageError(f"--to {to} writes no workbook; use --to xlsx, or another name for -o")
    if path and path.is_dir():
        raise UsageError(f"-o {path} is a folder; name a file")


def check_source(to: ExportFormat, store: Store) -> None:
    if to not in _WRITERS and store.corpus is None:
        raise UsageError(f"--to {to} needs text, and this model holds none; name a corpus too")


def write_entries(store: Store, entries: pl.DataFrame, to: ExportFormat, path: Path | None) -> None:
    """Write the rows of `choose_entries` to `path`, or else to standard output."""
    if entries.is_empty():
        log.warning("no phrase qualifies; raise --threshold, or accept some in --decisions")
    chunks: Iterable[bytes]
    if to in _WRITERS:
        chunks = [_WRITERS[to](entries)]
    else:
        assert store.corpus
        chunks = joined_text(store.corpus, store.language, entries, lemmas=to == "lemmas")
    if path is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as draft, xopen(draft, "wb", threads=0) as file:
            file.writelines(chunks)
