"""XML as a stream of elements, with no entities and a limit on nesting."""

import itertools
from collections.abc import Container, Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from sumparts.errors import DataError
from sumparts.formats.limits import DEEPEST_XML


def closed_elements(
    chunks: Iterable[bytes | str], name: str, remedy: str, detached: Container[str] = ()
) -> Iterator[Element]:
    """Each element once it has ended. Clear those that you are done with, or where there are
    millions, name their tags in `detached`, so that their parents do not keep them."""
    parser, tree, closed = expat.ParserCreate(), TreeBuilder(), []
    opened: list[Element] = []

    def fault(problem: str) -> DataError:
        return DataError(f"{name}, line {parser.CurrentLineNumber}: {problem}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(opened) >= DEEPEST_XML:
            raise fault(f"XML nested over {DEEPEST_XML} deep; {remedy}")
        opened.append(tree.start(tag, attributes))

    def end(tag: str) -> None:
        closed.append(tree.end(tag))
        opened.pop()
        if tag in detached and opened:
            del opened[-1][-1]

    def refuse_entity(*_: object) -> None:
        raise fault("declares an XML entity; write its text out")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = tree.data, refuse_entity
    for chunk in itertools.chain(filter(None, chunks), [b""]):
        try:
            parser.Parse(chunk, not chunk)
        except DataError:
            raise
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise fault(f"not well-formed XML ({reason}); {remedy}") from error
        except (LookupError, ValueError) as error:
            raise fault("declares an encoding that cannot be read; save it as UTF-8") from error
        yield from closed
        closed.clear()
