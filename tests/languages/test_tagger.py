import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from sumparts.languages.english import TAGGER_FILE
from sumparts.languages.tagger import load_tagger, predict_compiled, predict_in_step

PIECES = ["the ", "Think ", "tanks ", "ran ", "isn't ", "café", "-", ". ", "\n", "3.5 ", "to "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=80).map("".join))
@example("Several think tanks said so. I think tanks are obsolete.")
def test_numpy_and_the_kernel_give_the_same_tags(english, text):
    weights, tokens = load_tagger(TAGGER_FILE).weights, english.tokenise(text)
    assert np.array_equal(predict_in_step(weights, tokens), predict_compiled(weights, tokens))
