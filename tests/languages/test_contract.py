"""What holds for the tokeniser and the tagger of every language."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumparts.languages import get_language

PIECES = [
    *(
        "the ",
        "Red ",
        "tapes",
        "isn't",
        "l'eau",
        "стали ",
        "Ёж",
        "г.",
        "Mr.",
        "U.S.",
        "3,5",
        "www.a",
    ),
    *".?-_'’\"«) \t\0\u00a0\u00ad\u0301\u200b\ufeffİß😀",
]
LINE = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join)


def sentences(language, text):
    tokens = language.annotate(language.tokenise(text))
    rows = tokens.types["form", "tag", "lemma", "key"][tokens.ids].rows()
    return [rows[start:end] for start, end in itertools.pairwise(tokens.sentence_bounds)]


@pytest.mark.parametrize("code", ["en", "ru", "fr"])
@given(st.lists(LINE, max_size=3).map("\n".join))
def test_each_token_stands_at_its_offset(code, text):
    tokens, offset = get_language(code).tokenise(text), 0
    for space, form in tokens.types[tokens.ids].rows():
        assert form
        assert text.startswith(space + form, offset)
        offset += len(space + form)
    assert not any(character.isalnum() for character in text[offset:])


@pytest.mark.parametrize("code", ["en", "ru", "fr"])
@settings(max_examples=15)
@given(LINE, LINE)
def test_a_line_is_read_alike_in_any_company(code, first, second):
    language = get_language(code)
    apart = [sentences(language, f"\n{line}") for line in (first, second)]
    assert sentences(language, f"\n{first}\n{second}") == apart[0] + apart[1]
