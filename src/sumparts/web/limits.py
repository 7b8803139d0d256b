"""How large a request may be."""

from typing import Annotated

from pydantic import Field, StringConstraints

from sumparts.annotation.projects import LONGEST_NAME
from sumparts.annotation.samples import LONGEST_PHRASE

MOST_BYTES = 10_000_000
MOST_UNPACKED_BYTES = 50_000_000
MOST_ROWS = 200_000
MOST_PHRASES = 10_000
LONGEST_TEXT = 500_000
TOO_LARGE = f"a request may hold {MOST_BYTES // 10**6} MB; use the command line for larger input"

Phrase = Annotated[str, StringConstraints(max_length=LONGEST_PHRASE)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)
]
Lang = Annotated[
    str | None, Field(max_length=16, description="Default: by the script of the text.")
]
Number = Annotated[int, Field(ge=0, le=2**32 - 1)]
