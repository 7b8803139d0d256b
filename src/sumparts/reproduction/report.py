"""What a rerun gives: tables and figures, as records, as text and as one HTML page."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from importlib.resources import files

import polars as pl

from sumparts.formats.output import render

Number = float | None


@dataclass(frozen=True)
class Entry:
    row: str
    column: str
    ours: Number
    paper: Number = None


@dataclass
class Table:
    name: str
    caption: str
    entries: list[Entry] = field(default_factory=list)

    def add(
        self, row: str, columns: Sequence[str], ours: Sequence[Number], paper: Sequence[Number] = ()
    ) -> None:
        theirs = paper or [None] * len(columns)
        self.entries += [Entry(row, *cell) for cell in zip(columns, ours, theirs, strict=True)]

    def grid(self) -> pl.DataFrame:
        """Each cell as "ours (the paper's)"."""
        rows: dict[str, dict[str, str]] = {}
        for entry in self.entries:
            beside = "" if entry.paper is None else f" ({entry.paper:g})"
            row = rows.setdefault(entry.row, {" ": entry.row})
            row[entry.column] = _figure(entry.ours) + beside
        return pl.DataFrame(list(rows.values()))


def _figure(number: Number) -> str:
    if number is None or math.isnan(number):
        return "-"
    return f"{number:,}" if isinstance(number, int) else f"{number:.3f}"


@dataclass(frozen=True)
class Figure:
    caption: str
    svg: str


@dataclass(frozen=True)
class Report:
    """What `reproduce` returns. Read it with `records`, `text` or `html`."""

    title: str
    notes: list[str]
    tables: list[Table]
    figures: list[Figure]

    def records(self) -> pl.DataFrame:
        """A row for each cell: `table`, `row`, `column`, `ours` and `paper`."""
        rows = [{"table": t.name, **asdict(entry)} for t in self.tables for entry in t.entries]
        numbers = dict.fromkeys(["ours", "paper"], pl.Float64)
        table = pl.DataFrame(rows, schema_overrides=numbers)
        return table.with_columns(pl.col(*numbers).fill_nan(None).round(4))

    def text(self) -> str:
        parts = ["\n".join([self.title, *self.notes]) + "\n"]
        parts += [f"{t.name}. {t.caption}\n{render(t.grid(), 'table')}" for t in self.tables]
        return "\n".join(parts)

    def html(self) -> str:
        """A page that loads nothing."""
        style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
        body = [f"<h1>{escape(self.title)}</h1>", *(f"<p>{escape(n)}</p>" for n in self.notes)]
        body += map(_html_table, self.tables)
        body += (
            f"<figure>{figure.svg}<figcaption>{escape(figure.caption)}</figcaption></figure>"
            for figure in self.figures
        )
        head = (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            f"<title>{escape(self.title)}</title><style>{style}</style>"
        )
        return "\n".join([head, *body, "</html>\n"])


def _html_table(table: Table) -> str:
    def cell(text: str | None) -> str:
        ours, bracket, theirs = escape(text or "").partition(" (")
        return f"<td>{ours}<span>{bracket}{theirs}</span></td>"

    grid = table.grid()
    rows = ["".join(f'<th scope="col">{escape(name)}</th>' for name in grid.columns)]
    rows += (
        f'<th scope="row">{escape(name)}</th>' + "".join(map(cell, cells))
        for name, *cells in grid.iter_rows()
    )
    caption = f"<caption><b>{escape(table.name)}.</b> {escape(table.caption)}</caption>"
    return f"<table>{caption}{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
