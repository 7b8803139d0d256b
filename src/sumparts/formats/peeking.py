"""A look at the start of an input, to tell its format, which leaves it there to be read."""

import io
import sys
from pathlib import Path

from sumparts.formats.streams import STANDARD_INPUT, Source, read_bytes


def peek_bytes(source: Source) -> bytes:
    """Nothing for a folder, or for a named pipe, which a look would use up."""
    if source == STANDARD_INPUT and isinstance(sys.stdin.buffer, io.BufferedReader):
        return sys.stdin.buffer.peek()
    return next(read_bytes(source), b"") if Path(source).is_file() else b""


def peek_text(source: Source) -> str:
    """Good for finding marks in ASCII, whatever the encoding."""
    import webencodings

    text: str = webencodings.decode(peek_bytes(source), "utf-8")[0]
    return text.lstrip()
