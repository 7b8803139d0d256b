import re

import numpy as np
import polars as pl
from hypothesis import example, given
from hypothesis import strategies as st

from sumparts.languages.english import TAGGER_FILE
from sumparts.languages.tagger.perceptron import load_tagger, predict_compiled, predict_in_step
from sumparts.languages.tagger.traits import describe_types

PIECES = ["the ", "Think ", "tanks ", "ran ", "isn't ", "café", "-", ". ", "\n", "3.5 ", "to "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=80).map("".join))
@example("Several think tanks said so. I think tanks are obsolete.")
def test_numpy_and_the_kernel_give_the_same_tags(english, text):
    weights, tokens = load_tagger(TAGGER_FILE).weights, english.tokenise(text)
    assert np.array_equal(predict_in_step(weights, tokens), predict_compiled(weights, tokens))


def fnv(text):
    state = 0xCBF29CE484222325
    for byte in text.encode():
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return state


@given(st.lists(st.text("aZя’7-É𝒜", min_size=1, max_size=9), max_size=8))
def test_traits_are_the_hashes_that_the_weights_were_learned_with(forms):
    def traits(form):
        form = form.replace("’", "'")
        shape = "".join("X" if c.isupper() else "x" if c.islower() else c for c in form)
        shape = re.sub("7+", "d", re.sub("x+", "x", re.sub("XXX+", "XX", shape)))
        word = form.lower()
        return [word, *(word[-n:] for n in (1, 2, 3, 4)), word[:3], shape + "false"]

    types = pl.DataFrame({"form": forms}, {"form": pl.String}).with_columns(space=pl.lit(" "))
    expected = [list(map(fnv, traits(form))) for form in forms]
    assert describe_types(types).tolist() == [*expected, [0] * 7]
