"""Telling a table's header from the titles above it, and from a first row of data."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sumparts.formats.tables.rows import Row

_MOST_DOUBTFUL_TITLES = 10
_SECOND_COLUMNS = ("score", "rating", "sentence", "label", "class", "decision", "definition")
_RUSSIAN_HEADERS = {
    **{"фраза": "phrase", "словосочетание": "compound", "выражение": "expression"},
    **{"термин": "term", "оценка": "rating", "предложение": "sentence", "класс": "class"},
    **{"слово": "word", "определение": "definition", "толкование": "gloss"},
}


@dataclass(frozen=True)
class Layout:
    """What a kind of table looks like."""

    headers: tuple[tuple[str, ...], ...]
    """A header has all the names of one of these."""
    default: tuple[str, ...]
    """The columns of a file that has no header."""
    comments: bool = False
    """Whether "#" opens a comment in a plain list."""

    @property
    def required(self) -> tuple[str, ...]:
        return self.headers[0]

    def is_named_by(self, cells: Iterable[str]) -> bool:
        return any(map(_keys(cells).issuperset, self.headers))


def header_key(header: str) -> str:
    # A byte-order mark stays inside a file that was joined from several.
    key = re.sub(r"[\s\x00-\x1f\x7f-\x9f_-]+", "_", header.lstrip("\ufeff").strip().lower())
    return _RUSSIAN_HEADERS.get(key, key)


def filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def find_header(rows: Sequence[Row], layout: Layout) -> int | None:
    """The header's place among the first rows of a file, none of which is empty."""
    places = (place for place, row in enumerate(rows) if layout.is_named_by(row.cells))
    place = next((place for place in places if _may_head(rows, place, layout)), None)
    if place is not None and filled_cells(rows[place]) == 1:
        # "Phrases" may be the title of a table whose header follows.
        wider = next((n for n in range(place, len(rows)) if filled_cells(rows[n]) > 1), place)
        if wider - place <= _MOST_DOUBTFUL_TITLES and layout.is_named_by(rows[wider].cells):
            return wider
    return place


def _may_head(rows: Sequence[Row], place: int, layout: Layout) -> bool:
    """Below rows that are as full as its own, a word like "term" is more likely to be data,
    unless something else marks the row as a header."""
    row, size = rows[place], filled_cells(rows[place])
    if all(filled_cells(above) < size for above in rows[:place]):
        return True
    if place > _MOST_DOUBTFUL_TITLES:
        return False
    stands_apart = row.line > rows[place - 1].line + 1
    return stands_apart or not _keys(row.cells).isdisjoint([layout.default[0], *_SECOND_COLUMNS])


def lacks_row_names(header: Sequence[str], rows: Sequence[Row], layout: Layout) -> bool:
    """R's `write.table` gives the row numbers no header cell. Taken as it stands, such a header
    would put numbers where the words belong."""
    if not rows or any(len(row.cells) != len(header) + 1 for row in rows):
        return False
    columns = zip(*(row.cells for row in rows), strict=True)
    worded = [any(letter.isalpha() for letter in "".join(column)) for column in columns]

    def names_words(flags: list[bool]) -> bool:
        return layout.is_named_by(name for name, flag in zip(header, flags, strict=True) if flag)

    return names_words(worded[1:]) and not names_words(worded[:-1])


def column_names(header: Sequence[str]) -> list[str]:
    """A name that is missing or taken gets the number of its column."""
    given, taken, names = _keys(header), set[str](), []
    for number, title in enumerate(header, 1):
        name = title
        while (
            not name or header_key(name) in taken or (name != title and header_key(name) in given)
        ):
            name = f"{name or 'column'}_{number}"
        taken.add(header_key(name))
        names.append(name)
    return names


def _keys(cells: Iterable[str]) -> set[str]:
    return set(map(header_key, cells))
