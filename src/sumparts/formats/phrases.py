"""Lists and tables of phrases, with whatever other columns they have."""

from dataclasses import replace

from sumparts.errors import DataError
from sumparts.formats.streams import Source
from sumparts.formats.tables import Layout, Table, read_table

_PHRASE_HEADERS = (
    "phrase", "phrases", "compound", "term", "expression", "mwe", "compounds", "terms",
    "expressions",
)  # fmt: skip
_WORD_HEADERS = (("word1", "word2"), ("modifier", "head"))
_LAYOUT = Layout((*((name,) for name in _PHRASE_HEADERS), *_WORD_HEADERS), ("phrase",))


def read_phrases(source: Source, encoding: str | None = None) -> Table:
    """A table whose first column is `phrase`, with every other column of the file after it."""
    table = _with_phrases(read_table(source, _LAYOUT, encoding))
    if table.cells.is_empty():
        raise DataError(f"{table.name}: no phrases; write one on each line")
    return table


def _with_phrases(table: Table) -> Table:
    cells = table.cells
    if (phrases := table.column(*_PHRASE_HEADERS)) is not None:
        cells = cells.drop(phrases.name)
    for first, second in (map(table.column, headers) for headers in _WORD_HEADERS):
        if phrases is None and first is not None and second is not None:
            phrases = first + " " + second
    assert phrases is not None
    return Table(table.name, phrases.to_frame("phrase").hstack(cells), table.lines)


def read_phrase_list(source: Source, encoding: str | None = None) -> list[str]:
    """A table's phrases, or a list kept by hand: it may be empty, and "#" opens a comment."""
    table = _with_phrases(read_table(source, replace(_LAYOUT, comments=True), encoding))
    return table.cells["phrase"].to_list()
