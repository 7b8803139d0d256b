"""What holds for all three matchers, on any string of their letters."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts.hypernyms import case_agreement, head_first, head_last
from sumparts.languages import cases


def agreeing(letters):
    cells = np.resize([cases.ANY, 0, cases.PLURAL], len(letters))
    return case_agreement.find_pairs(letters, cells, np.zeros(len(letters), int))


MATCHERS = {
    "head_last": (head_last.find_pairs, "NSPzAvqdVfp&n'-saoie,()\".", "SsaS,S&S S,S&oS S,iS sSaP"),
    "head_first": (head_first.find_pairs, 'NSPzxAqdV&-fp,():".scio_', "Ss_dS,S&S S,So_S S,iP"),
    "case_agreement": (agreeing, 'NPzAvdqVp&/nsaoiexw_(,:)"!.', "sN,aN,N&N N,N&oN N,eN N,w_N"),
}


def found(matcher, *sentences):
    """The letters of each pair's terms."""
    letters = f"|{'|'.join(sentences)}||"
    pairs = MATCHERS[matcher][0](letters.encode())
    return [[letters[span[0] : span[1]] for span in pair] for pair in pairs]


def sentences(matcher):
    _, alphabet, patterns = MATCHERS[matcher]
    pieces = st.sampled_from(alphabet) | st.sampled_from(patterns.split())
    return st.lists(pieces, min_size=1, max_size=8).map("".join)


@pytest.mark.parametrize("matcher", MATCHERS)
@given(data=st.data())
def test_terms_are_whole_and_stay_in_their_sentence(matcher, data):
    drawn = data.draw(st.lists(sentences(matcher), max_size=4))
    for pair in found(matcher, *drawn):
        assert all(term and "|" not in term for term in pair)


@pytest.mark.parametrize("matcher", ["head_last", "head_first"])
@given(data=st.data())
def test_a_sentence_gives_the_same_pairs_beside_any_other(matcher, data):
    first, second = data.draw(sentences(matcher)), data.draw(sentences(matcher))
    assert found(matcher, first, second) == found(matcher, first) + found(matcher, second)


@pytest.mark.parametrize("matcher", MATCHERS)
def test_many_cues_in_one_sentence_give_no_more_pairs_than_words(matcher):
    for pattern in MATCHERS[matcher][2].split():
        sentence = f"{pattern}," * 500
        assert 0 < len(found(matcher, sentence)) <= len(sentence)
