"""MediaWiki XML dumps: the articles in them, with their markup still on."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from sumparts.errors import DataError
from sumparts.formats.xml import closed_elements

# MediaWiki itself refuses a page of more than 2 MB.
LONGEST_PAGE = 20_000_000
_DUMP_START = re.compile(r"\s*(?:<\?[^<>]*>\s*|<!--[^<>]*>\s*)*+<(?:!DOCTYPE\s+)?mediawiki\b")
_ARTICLES, _FILE_AND_CATEGORY_KEYS = "0", ("6", "14")
_REPEATED = {"page", "revision", "logitem"}
_REMEDY = "if the dump was cut short, download it again"
# Dumps from before 2009 have no element for a redirect. The keyword is in the wiki's language.
_REDIRECT = re.compile(r"\s*#(?:(?i:redirect|перенаправление)|[^\W\d_a-z]{4,})\s*:?\s*\[\[")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wikitext:
    """Raw articles. Removing markup is slow, so it is left to whichever worker gets the block."""

    pages: tuple[str, ...]
    namespaces: tuple[str, ...] = ()
    """What this wiki calls its files and categories."""

    def plain(self) -> str:
        """The prose, a paragraph on each line. A blank line opens each article."""
        from sumparts.formats.wiki_markup import plain_text

        return plain_text(self.pages, self.namespaces)


def is_dump(start: str) -> bool:
    return bool(_DUMP_START.match(start))


def read_dump(chunks: Iterable[str], name: str, block_size: int) -> Iterator[Wikitext]:
    """Blocks of about `block_size` characters. Of a page's revisions, the last is read."""
    namespaces: dict[str | None, str] = {}
    skipped: Counter[str] = Counter()
    pages: list[str] = []
    text, size = "", 0

    def block() -> Wikitext:
        names = tuple(namespaces[key] for key in _FILE_AND_CATEGORY_KEYS if key in namespaces)
        return Wikitext(tuple(pages), names)

    for element in _elements(chunks, name):
        if element.tag == "namespace":
            namespaces[element.get("key")] = element.text or ""
        elif element.tag == "revision":
            is_wikitext = element.findtext("model", "wikitext") == "wikitext"
            text = element.findtext("text", "") if is_wikitext else ""
        elif element.tag == "page":
            if reason := _reason_to_skip(element, text, namespaces.values()):
                skipped[reason] += 1
            else:
                pages.append(text)
                size += len(text)
            if size >= block_size:
                yield block()
                pages, size = [], 0
            text = ""
    if pages:
        yield block()
    if skipped:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in sorted(skipped.items()))
        log.warning(f"{name}: skipped {skipped.total():,} page(s): {counts}")


def _elements(chunks: Iterable[str], name: str) -> Iterator[Element]:
    unfinished = 0

    def bounded() -> Iterator[str]:
        nonlocal unfinished
        for chunk in chunks:
            if (unfinished := unfinished + len(chunk)) > LONGEST_PAGE:
                raise DataError(f"{name}: a page of over {LONGEST_PAGE:,} characters; remove it")
            yield chunk

    for element in closed_elements(bounded(), name, _REMEDY, _REPEATED):
        if element.tag in _REPEATED:
            unfinished = 0
        yield element


def _reason_to_skip(page: Element, text: str, namespaces: Container[str]) -> str | None:
    if (namespace := page.findtext("ns")) is None:  # Before 2012 only the title told it.
        prefix, colon, _ = page.findtext("title", "").partition(":")
        namespace = prefix if colon and prefix in namespaces else _ARTICLES
    if namespace.strip() != _ARTICLES:
        return "outside the article namespace"
    if page.find("redirect") is not None or _REDIRECT.match(text):
        return "redirect(s)"
    return None if text.strip() else "without text"
