"""Uploads and downloads."""

import io
import logging
import re
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import polars as pl
from fastapi import Depends, HTTPException, Query, Request, Response

from sumparts.errors import DataError
from sumparts.formats.database import is_database
from sumparts.formats.output import render
from sumparts.formats.streams import format_suffix, read_bytes
from sumparts.formats.tables import Table
from sumparts.web.limits import MOST_ROWS, MOST_UNPACKED_BYTES

Download = Literal["csv", "jsonl"]
FILE_BODY = {
    "requestBody": {
        "description": "The bytes of a list, CSV, TSV, xlsx or JSONL file.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    encoding: str | None

    def read(self, reader: Callable[..., Table], **options: object) -> Table:
        """Read it as the command line would, but let errors and notes call it by its own name."""
        suffix = format_suffix(self.name)
        with tempfile.TemporaryDirectory(prefix="sumparts-") as folder:
            path = Path(folder, "upload" + (suffix if re.fullmatch(r"\.[a-z]+", suffix) else ""))
            path.write_bytes(self.content)
            try:
                self._check_size(path)
                table = reader(path, encoding=self.encoding, **options)
            except DataError as error:
                raise DataError(self._reword(str(error), path)) from error
        if len(table.cells) > MOST_ROWS:
            raise self._too_large(f"more than {MOST_ROWS:,} rows")
        return Table(self.name, table.cells, table.lines)

    def _reword(self, message: str, path: Path) -> str:
        return re.sub(r", or name its encoding.*", "", message).replace(str(path), self.name)

    def _check_size(self, path: Path) -> None:
        if is_database(path):
            raise DataError(f"{path}: a database; upload a list or a table")
        content, size = io.BytesIO(), 0
        for chunk in read_bytes(path):
            size += content.write(chunk)
            self._check_unpacked(size)
        if zipfile.is_zipfile(content):
            # The reader says what is wrong with a damaged workbook.
            with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):
                parts = zipfile.ZipFile(content).infolist()
                self._check_unpacked(sum(part.file_size for part in parts))
        elif max(map(content.getvalue().count, [b"\n", b"\r"])) > 2 * MOST_ROWS:
            raise self._too_large(f"more than {MOST_ROWS:,} rows")

    def _check_unpacked(self, size: int) -> None:
        if size > MOST_UNPACKED_BYTES:
            raise self._too_large(f"more than {MOST_UNPACKED_BYTES // 10**6} MB unpacked")

    def _too_large(self, excess: str) -> HTTPException:
        return HTTPException(413, f"{self.name}: {excess}; use the command line for larger input")


async def _upload(
    request: Request,
    file: Annotated[
        str, Query(max_length=255, description="Its suffix tells the format.")
    ] = "list",
    encoding: Annotated[str | None, Query(max_length=40, pattern=r"^[\w-]+$")] = None,
) -> File:
    return File(file, await request.body(), encoding)


Upload = Annotated[File, Depends(_upload)]


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """The warnings that this thread logs, which a command would print on standard error."""
    notes: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(
                    re.sub(r"^.*?sumparts-\w+.upload[.a-z]*[:,] ", "", record.getMessage())
                )

    thread, handler = threading.get_ident(), Collector(logging.WARNING)
    logging.getLogger("sumparts").addHandler(handler)
    try:
        yield notes
    finally:
        logging.getLogger("sumparts").removeHandler(handler)


def download(records: pl.DataFrame, stem: str, form: Download) -> Response:
    # Excel reads a CSV file as UTF-8 only if it has a byte-order mark.
    content = render(records, form).encode("utf-8-sig" if form == "csv" else "utf-8")
    return attachment(
        content, f"{stem}.{form}", "text/csv" if form == "csv" else "application/jsonl"
    )


def attachment(content: bytes, name: str, kind: str = "application/octet-stream") -> Response:
    name = re.sub(r"[^\w.]+", "-", name).strip("-.")
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(content, media_type=kind, headers={"Content-Disposition": disposition})
