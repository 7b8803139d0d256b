"""Russian tokens and sentences. A hyphenated word is one token, as in the dictionary."""

from sumparts.languages.patterns import ADDRESS, NUMBER, OTHER_CHARACTER, SPACE, letters
from sumparts.languages.sentences import split_sentences
from sumparts.languages.tokens import Tokens, match_tokens

_LETTERS = letters()
_ABBREVIATIONS = (
    "г гг в вв т е д п ч н э с см ср ул стр ст рис табл тыс руб коп проф акад св напр англ лат греч"
)
_TOKEN = "|".join(
    [
        ADDRESS,
        rf"(?:{_ABBREVIATIONS.replace(' ', '|')}|[А-Ю])\.",
        NUMBER,
        rf"{_LETTERS}(?:[-‐‑'’]{_LETTERS})*",
        r"[.!?]+|-+|_+",
        OTHER_CHARACTER,
    ]
)


def tokenise(text: str) -> Tokens:
    return split_sentences(*match_tokens(text, SPACE, _TOKEN))
