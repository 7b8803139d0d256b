"""Documents to scan: plain text, Markdown, HTML, PO and XLIFF, each as its prose."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from sumparts.errors import UsageError
from sumparts.formats.corpus import check_is_text
from sumparts.formats.documents.plain import plain_prose
from sumparts.formats.documents.prose import Prose
from sumparts.formats.folders import find_files
from sumparts.formats.limits import bounded_text
from sumparts.formats.streams import Sources, format_suffix, read_text, source_name
from sumparts.records import Markup

SUFFIXES: dict[str, Markup] = {
    **dict.fromkeys([".txt", ".text"], "text"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".po", ".pot"], "po"),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff"], "xliff"),
}


@dataclass(frozen=True)
class Document:
    name: str | None
    source: str
    prose: Prose


def read_documents(
    sources: Sources, markup: Markup | None, encoding: str | None, *, translations: bool = False
) -> Iterator[Document]:
    """Files, and those of a known suffix under folders. Line ends stay as they are."""
    for file in find_files(sources, SUFFIXES, "text, Markdown, HTML, PO or XLIFF"):
        name = source_name(file).encode(errors="replace").decode()
        source = bounded_text(read_text(file, encoding, repair=True, keep_line_ends=True), name)
        check_is_text(source[:4096], name)
        kind = markup or SUFFIXES.get(format_suffix(file), "text")
        yield parse_document(source, kind, name, translations=translations)


def parse_document(
    source: str, markup: Markup, name: str | None = None, *, translations: bool = False
) -> Document:
    """Each parser is imported only when it is needed, as one page should scan quickly."""
    if markup == "text":
        prose = plain_prose(source)
    elif markup == "markdown":
        from sumparts.formats.documents.markdown import markdown_prose

        prose = markdown_prose(source, mdx=format_suffix(name or "") == ".mdx")
    elif markup == "html":
        from sumparts.formats.documents.html import html_prose

        prose = html_prose(source)
    elif markup in ("po", "xliff"):
        from sumparts.formats.documents.translations import po_prose, xliff_prose

        prose = (po_prose if markup == "po" else xliff_prose)(source, name or "text", translations)
    else:
        raise UsageError(f"--markup {markup} is unknown; use one of {', '.join(get_args(Markup))}")
    return Document(name, source, prose)
