import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts.hypernyms.hearst import extract_pairs


@pytest.fixture(scope="module")
def pairs(english):
    def extract(sentence):
        found = extract_pairs(english.annotate(english.tokenise(sentence)), english)
        return [f"{hyponym}>{hypernym}" for hyponym, hypernym, _ in found.rows()]

    return extract


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We need metals such as iron, tin, or zinc.", "iron>metal tin>metal zinc>metal"),
        ("He reads such poets as Keats.", "keats>poet"),
        ("Take a taxi or other vehicle.", "taxi>vehicle"),
        ("Dogs, cats, and other pets are welcome.", "dog>pet cat>pet"),
        ("Many cities, including Athens, were damaged.", "athens>city"),
        ("She likes trees, especially oaks and elms.", "oak>tree elm>tree"),
        ("Lorries, coaches and other vehicles wait.", "lorry>vehicle coach>vehicle"),
        ("Birds such as gulls and cormorants nest on it.", "gull>bird cormorant>bird"),
        ("Threats such as the loss of habitat grow.", ""),
    ],
)
def test_the_six_patterns(pairs, sentence, expected):
    assert pairs(sentence) == expected.split()


def test_a_very_long_list_is_read_whole(pairs):
    assert len(pairs("We sell tools such as " + "hammers, " * 10_000 + "and saws.")) == 10_001


pieces = [
    "such",
    "as",
    "and",
    "other",
    "including",
    ",",
    "dogs",
    "-",
    "(",
    ")",
    "the",
    "of",
    ".",
    "\n",
    '"',
]


@given(st.lists(st.sampled_from(pieces), max_size=25))
def test_any_jumble_of_cues_gives_whole_terms(pairs, words):
    for pair in pairs(" ".join(words)):
        assert all(term and "\n" not in term for term in pair.split(">"))
