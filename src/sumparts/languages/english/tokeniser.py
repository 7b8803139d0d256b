"""English tokens and sentences, by the conventions of Universal Dependencies."""

import numpy as np
import polars as pl

from sumparts.languages.patterns import ADDRESS, NUMBER, OTHER_CHARACTER, SPACE, letters
from sumparts.languages.sentences import split_sentences
from sumparts.languages.tokens import Tokens, match_tokens

_LETTERS = letters()
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Sr Jr St Mt Ft Gen Col Lt Sgt Capt Maj Gov Sen Rep Rev Hon Inc Ltd Corp Co "
    "Bros Ave Blvd Jan Feb Aug Sep Sept Oct Nov Dec Fig Vol etc vs approx cf ca al pp"
)
_TOKEN = "|".join(
    [
        ADDRESS,
        r"(?:[A-Za-z]\.){2,}",
        rf"(?:{_ABBREVIATIONS.replace(' ', '|')}|[A-HJ-Z])\.",
        NUMBER,
        rf"{_LETTERS}(?:['’&]{_LETTERS})*",
        r"[.!?]+|-+|_+",
        OTHER_CHARACTER,
    ]
)
_CLITIC = r"(?i)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$"


def tokenise(text: str) -> Tokens:
    """Split text into tokens and sentences. A line break always ends a sentence."""
    types, ids = match_tokens(text, SPACE, _TOKEN)
    form = pl.col("form")

    # A clitic becomes a type of its own, which follows its host wherever that occurs.
    clitic = types["form"].str.extract(_CLITIC, 0)
    splits = (clitic.str.len_bytes() < types["form"].str.len_bytes()).fill_null(False)
    hosts = np.flatnonzero(splits.to_numpy()[ids])
    clitic_ids = len(types) + np.cumsum(splits.to_numpy()) - 1
    ids = np.insert(ids, hosts + 1, clitic_ids[ids[hosts]])
    types = pl.concat(
        [
            types.with_columns(pl.when(splits).then(form.str.strip_suffix(clitic)).otherwise(form)),
            clitic.filter(splits).to_frame("form").select(space=pl.lit(""), form=form),
        ]
    )

    return split_sentences(types, ids)
