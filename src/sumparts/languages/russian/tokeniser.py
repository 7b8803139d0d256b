"""Russian tokens and sentences. A hyphenated word is one token, as in the dictionary."""

from sumparts.languages.sentences import split_sentences
from sumparts.languages.tokens import Tokens, match_tokens

_SPACE = r"[\s\p{Cc}\u200b\ufeff]"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*"
_ABBREVIATIONS = (
    "г гг в вв т е д п ч н э с см ср ул стр ст рис табл тыс руб коп проф акад св напр англ лат греч"
)
_TOKEN = "|".join(
    [
        r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/]",
        rf"(?:{_ABBREVIATIONS.replace(' ', '|')}|[А-Ю])\.",
        r"[0-9]+(?:[.,:/][0-9]+)+",
        rf"{_LETTERS}(?:[-‐‑'’]{_LETTERS})*",
        r"[.!?]+|-+|_+",
        r"[^\s\p{Cc}\u200b\ufeff]",
    ]
)


def tokenise(text: str) -> Tokens:
    return split_sentences(*match_tokens(text, _SPACE, _TOKEN))
