import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from sumparts.corpus.words import Words
from sumparts.phrases.matching import PhraseMatcher

letters = st.sampled_from("xyz")


@given(
    st.lists(st.lists(letters, min_size=1, max_size=8), min_size=1, max_size=4),
    st.sets(st.lists(letters, min_size=1, max_size=3).map(" ".join), max_size=6),
)
def test_the_matcher_agrees_with_a_plain_search(english, lines, phrases):
    keys, expected, offset = sorted(phrases), set(), 0
    for line in lines:
        for start in range(len(line)):
            for end in range(start + 1, len(line) + 1):
                if (key := " ".join(line[start:end])) in phrases:
                    expected.add((offset + start, offset + end, keys.index(key)))
        offset += len(line)
    tokens = english.annotate(english.tokenise("\n".join(map(" ".join, lines))))
    found = PhraseMatcher(pl.Series(keys, dtype=pl.String)).find(Words.of(tokens))
    assert set(zip(found.starts, found.ends, found.phrases, strict=True)) == expected
