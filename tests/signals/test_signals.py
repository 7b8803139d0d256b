import numpy as np
import polars as pl
import pytest

from sumparts.formats.dictionaries import hypernym_pairs
from sumparts.lexicon import Lexicon
from sumparts.phrases.parts import find_parts
from sumparts.signals.catalogue import STORED, pool
from sumparts.signals.composition import composition_signals
from sumparts.signals.definitions import Definitions, definition_signals
from sumparts.signals.listing import listing_signals
from sumparts.signals.reading import read_uses
from sumparts.signals.substitution import substitution_signals
from sumparts.signals.taxonomy import taxonomy_signals
from sumparts.vectors import unit

WORDNET = """headword	synset	hypernym_synsets	definition
thing	0		anything at all
school	1	0	a place where pupils are taught
art school	2	1	a school where painting and art are taught
dog	3	0 3	an animal that barks
food	4	0	what people eat
hot dog	5	4	a sausage served in a bun
"""


@pytest.fixture(scope="module")
def space(bundled):
    return bundled.store.space


def test_contexts_match_a_plain_weighted_mean(space, english):
    keys = pl.Series(["bus stop"])
    parts = find_parts(keys, english, space.table)
    tokens = english.annotate(
        english.tokenise("Cats sleep. Rain soaked the bus stop, and the bus.\nBus stops")
    )
    reading = read_uses(lambda observe: [observe(tokens)], keys, parts, space)
    expected = 0
    for word, distance in [("the", 1), ("soaked", 2), ("rain", 3), ("and", 1), ("the", 2)]:
        row = space.table["key"].index_of(word)
        expected += space.vectors[row] * space.weights[row] / np.sqrt(distance)
    assert (reading.frequency[0], reading.uses[0]) == (2, 1)
    np.testing.assert_allclose(reading.contexts[0], unit(expected), atol=1e-5)
    both = unit(space.vectors[parts.modifiers[0]] + space.vectors[parts.heads[0]])
    assert reading.signals(parts, space)["context"][0] == pytest.approx(
        unit(expected) @ both, abs=1e-5
    )


def test_an_echo_is_a_word_on_its_own_in_the_same_document(space, english):
    keys, filler = pl.Series(["bus stop"]), "It was raining. " * 40
    text = f"A bus stop. {filler} The bus stop. The bus came.\n\nStop here."
    tokens, parts = english.annotate(english.tokenise(text)), find_parts(keys, english, space.table)
    signals = read_uses(lambda observe: [observe(tokens)], keys, parts, space).signals(parts, space)
    assert signals.select("echo_modifier", "echo_head").row(0) == (1, 0)


def test_dictionary_signals_tell_a_literal_phrase_from_an_idiom(space, english, tmp_path):
    (tmp_path / "wordnet.tsv").write_text(WORDNET)
    (tmp_path / "idioms.txt").write_text("Hot-dogs\n")
    lexicon = Lexicon.read([tmp_path / "wordnet.tsv"], [tmp_path / "idioms.txt"], english)
    keys = pl.Series(["art school", "hot dog", "goat insurance"])
    parts, senses = find_parts(keys, english, space.table), lexicon.phrase_senses(keys)
    defined = definition_signals(
        Definitions.of(lexicon, english, space), senses, lexicon, parts, space
    )
    filed = taxonomy_signals(senses, lexicon, parts, space.table["key"])
    for signal in (*defined.select("^.*_head$", "definition"), *filed.select("^.*_head$")):
        assert signal[0] > signal[1], signal.name
        assert signal[2] is None
    assert defined["mention_head"].to_list() == filed["class_head"].to_list() == [1, 0, None]
    listed = listing_signals(keys, senses, lexicon)
    assert listed.select("in_wordnet", "listed_idiom").rows() == [(1, 0), (1, 1), (0, 0)]
    assert ("hot dog", "food") in hypernym_pairs(lexicon.senses).rows()


def test_the_odd_one_out_of_a_family_stands_out(space, english):
    keys = pl.Series(
        [f"{word} potato" for word in ("baked", "fried", "boiled", "roasted", "couch")]
    )
    parts, uses = find_parts(keys, english, space.table), np.full(5, 20.0)
    rows = [
        space.table["key"].index_of(word)
        for word in ("dinner", "meal", "soup", "dish", "television")
    ]
    contexts = space.vectors[rows]
    family = substitution_signals(contexts, uses, parts, space, np.ones(5, bool))
    for signal in family.select("^.*_head$"):
        assert signal.arg_min() == 4, signal.name
    uses[4] = 1  # Too few to be learned from, so it is judged by the others.
    assert composition_signals(contexts, uses, parts, space)["composition"].arg_min() == 4


def test_pooling():
    known = pl.DataFrame({name: [0.2, None] for name in STORED}).with_columns(
        uses=pl.Series([5000, None])
    )
    new = pl.DataFrame(
        {"context": [0.8, 0.5], "definition": [None, 0.3], "defined": [0.0, 1.0], "uses": [50, 2]}
    )
    pooled = pool(known, new).select("context", "definition", "defined", "uses").to_numpy()
    np.testing.assert_allclose(pooled, [[0.4, 0.2, 0.2, 5050], [0.5, 0.3, 1, 2]], rtol=1e-6)
