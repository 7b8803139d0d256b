"""MediaWiki XML dumps: the articles in them, with their markup still on."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.parsers import expat

from sumparts.errors import DataError

# A dump nests five deep, and MediaWiki refuses a page of more than 2 MB.
DEEPEST_NESTING = 100
LONGEST_PAGE = 20_000_000
_DUMP_START = re.compile(r"\s*(?:<\?[^<>]*>\s*|<!--[^<>]*>\s*)*+<(?:!DOCTYPE\s+)?mediawiki\b")
_FILE_AND_CATEGORY_KEYS = ("6", "14")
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
    dump = _Dump(name)
    pages: list[str] = []
    size = 0
    for page in dump.articles(chunks):
        pages.append(page)
        size += len(page)
        if size >= block_size:
            yield Wikitext(tuple(pages), dump.link_namespaces)
            pages, size = [], 0
    if pages:
        yield Wikitext(tuple(pages), dump.link_namespaces)
    if dump.skipped:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in sorted(dump.skipped.items()))
        log.warning(f"{name}: skipped {dump.skipped.total():,} page(s): {counts}")


class _Dump:
    def __init__(self, name: str) -> None:
        self.skipped: Counter[str] = Counter()
        self.link_namespaces: tuple[str, ...] = ()
        self._name = name
        self._namespaces: set[str] = set()
        self._depth = self._unclosed_characters = 0
        self._namespace_key = ""
        self._characters: list[str] = []
        self._page: dict[str, str] = {}
        self._articles: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.buffer_size = 1 << 16
        self._parser.CharacterDataHandler = self._characters.append
        self._parser.StartElementHandler = self._open
        self._parser.EndElementHandler = self._close
        self._parser.EntityDeclHandler = self._refuse_entity

    def articles(self, chunks: Iterable[str]) -> Iterator[str]:
        try:
            for chunk in chunks:
                self._unclosed_characters += len(chunk)
                self._parser.Parse(chunk)
                if self._unclosed_characters > LONGEST_PAGE:
                    raise self._error(f"a page of over {LONGEST_PAGE:,} characters; remove it")
                yield from self._articles
                self._articles.clear()
            self._parser.Parse("", True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise self._error(
                f"the XML is truncated or damaged ({reason}); download the dump again"
            ) from error
        yield from self._articles

    def _open(self, element: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._characters.clear()
        if self._depth > DEEPEST_NESTING:
            raise self._error(f"XML nested over {DEEPEST_NESTING} deep; give a MediaWiki export")
        if element == "namespace":
            self._namespace_key = attributes.get("key", "")
        elif element == "page":
            self._page = {}

    def _close(self, element: str) -> None:
        self._depth -= 1
        self._unclosed_characters = 0
        if element == "page":
            self._close_page()
        elif element == "namespace":
            namespace = "".join(self._characters)
            self._namespaces.add(namespace)
            if self._namespace_key in _FILE_AND_CATEGORY_KEYS:
                self.link_namespaces += (namespace,)
        # Further slots of a revision lie deeper, and hold data.
        elif self._depth <= 3 and element in ("title", "ns", "redirect", "model", "text"):
            self._page[element] = "".join(self._characters)

    def _close_page(self) -> None:
        page, text = self._page, self._page.get("text", "")
        prefix, colon, _ = page.get("title", "").partition(":")
        by_title = "other" if colon and prefix in self._namespaces else "0"
        if page.get("ns", by_title).strip() != "0" or page.get("model", "wikitext") != "wikitext":
            self.skipped["not articles"] += 1
        elif "redirect" in page or _REDIRECT.match(text):
            self.skipped["redirects"] += 1
        elif not text or text.isspace():
            self.skipped["empty"] += 1
        else:
            self._articles.append(text)

    def _refuse_entity(self, *_: object) -> None:
        raise self._error("XML that declares entities is not read; remove the DOCTYPE")

    def _error(self, problem: str) -> DataError:
        return DataError(f"{self._name}, line {self._parser.CurrentLineNumber}: {problem}")
