"""Where sentences end, in the scripts that end them with a full stop."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.languages.tokens import Tokens, split_at_lines

_TERMINAL = r"^[.!?…]+$"
_CLOSER = r"""^["'”’)\]»]$"""


def split_sentences(types: pl.DataFrame, ids: Integers) -> Tokens:
    """A line break always ends a sentence. An abbreviation must hold its own full stop."""
    lines = split_at_lines(types, ids)
    opens_sentence, opens_document = _follows_sentence_end(lines), np.zeros(len(ids), bool)
    opens_sentence[lines.sentence_starts] = True
    opens_document[lines.sentence_starts] = lines.opens_document
    starts = np.flatnonzero(opens_sentence)
    return Tokens(types, ids, starts, opens_document[starts])


def _follows_sentence_end(tokens: Tokens) -> Flags:
    form, attached = pl.col("form"), pl.col("space") == ""
    ends = tokens.where(form.str.contains(_TERMINAL))
    closers = tokens.where(attached & form.str.contains(_CLOSER))
    for _ in range(2):
        ends[1:] |= ends[:-1] & closers[1:]
    # After '?', '!' or a closing quote, a lower-case word carries the sentence on.
    full_stop = tokens.where(form == ".")
    lower_case = tokens.where(form.str.contains(r"^\p{Ll}"))
    starts = ~tokens.where(attached)
    starts[1:] &= ends[:-1] & (full_stop[:-1] | ~lower_case[1:])
    return starts
