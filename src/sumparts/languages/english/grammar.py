"""The shapes of English noun phrases, and the words that cue a Hearst pattern."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.languages.english.keys import word_keys
from sumparts.languages.letters import classify
from sumparts.languages.shapes import Shape
from sumparts.languages.tokens import Tag, Tokens

_PREPOSITIONS = str.split("of in on at for with to from by de")
FUNCTION_WORDS = frozenset([*_PREPOSITIONS, "the", "a", "an", "and", "or", "'s"])
PREFIXES = frozenset(str.split("dis con com pre pro non mis anti inter the and was who per"))
SUFFIXES = frozenset(
    str.split(
        "less ness able ably ability ment ion ing ling ate ant ent age ism ist ive ity ize ise ful "
        "ous ary ory ally ial ian ance ence ers est ted red led ned ded ped med tic ical ette dom "
        "ure ine ation ration nation ating ting ding ping ming ter per der ger ler mer ner the and"
    )
)
_POSTPOSITIVE = str.split("martial laureate elect apparent politic errant")
_QUANTIFIERS = str.split(
    "other such many several various numerous certain few fewer more most much less own same "
    "multiple countless additional further enough"
)
# They praise or count the members of a class without narrowing it.
_EVALUATIVE = str.split(
    "famous notable important prominent major leading known popular common different similar "
    "related specific particular significant key main diverse great new typical noted renowned"
)
# Anything is one of these, so they make no hypernym.
_EMPTY_NOUNS = str.split(
    "other one thing example way number variety range lot total type kind sort part rest percent "
    "time year day matter respect case instance means purpose reason majority host series list "
    "dollar euro pound cent mile metre meter kilometre hour minute week month million billion"
)
# fmt: off
_CUES = {
    "such": "s", "as": "a", "other": "o", "including": "i", "especially": "e",
    "and": "&", "or": "&", "of": "f", "not": "n", ",": ",", ")": ")",
}
# fmt: on


def analyse_phrases(words: pl.Series, lengths: Integers) -> tuple[pl.Series, Integers]:
    """The head is the last word, unless a preposition or a postpositive adjective follows it."""
    keys, ends = word_keys(words), np.cumsum(lengths)
    postpositive = keys.gather(ends - 1).is_in(_POSTPOSITIVE).to_numpy() & (lengths > 1)
    heads: Integers = lengths - 1 - postpositive
    prepositions = keys.is_in(_PREPOSITIONS).arg_true().to_numpy()
    rows = ends.searchsorted(prepositions, "right")
    places = prepositions - (ends - lengths)[rows]
    inside = (places > 0) & (places < lengths[rows] - 1)
    np.minimum.at(heads, rows[inside], places[inside] - 1)
    return keys, heads


def _attributive_participles(tokens: Tokens) -> Flags:
    """The "melting" of "a melting pot", which taggers call a verb."""
    tag, key = pl.col("tag"), pl.col("key")
    opens_phrase = tag.is_in([Tag.DET, Tag.ADJ]) | key.is_in(str.split("his its their our my your"))
    participle = (tag == Tag.VERB) & key.str.contains("(?:ing|ed|en)$") & (key != "including")
    return tokens.where(participle) & tokens.after(tokens.where(opens_phrase))


def phrase_shapes(tokens: Tokens) -> list[Shape]:
    tag, key = pl.col("tag"), pl.col("key")
    is_word = pl.lit(tokens.types["key"].str.contains(r"^\p{L}{2,}$"))
    modifier = is_word & tag.is_in([Tag.NOUN, Tag.ADJ]) & ~key.is_in(_QUANTIFIERS)
    names = tokens.where(is_word & (tag == Tag.PROPN))
    opens = (
        tokens.where(modifier) | _attributive_participles(tokens) | (names & ~tokens.after(names))
    )
    nouns = tokens.where(is_word & (tag == Tag.NOUN))
    return [
        Shape("NOUN NOUN", 1, (opens & (nouns | names), nouns)),
        Shape("ADJ NOUN", 1, (opens, nouns)),
    ]


def hearst_classes(tokens: Tokens) -> bytes:
    tag, key, form = pl.col("tag"), pl.col("key"), pl.col("form").str.to_lowercase()
    inflected = form.str.contains("^[a-z]+$") & (form != key)
    noun = ((tag == Tag.NOUN) & (key != "")) | ((tag == Tag.ADJ) & inflected)
    plural = inflected | key.is_in(str.split("people species series media bacteria"))
    rules = [
        *[(form == word, letter) for word, letter in _CUES.items()],
        (form.str.contains("^[-‐‑_]$") & (pl.col("space") == ""), "-"),
        (form.is_in(["(", "—", "–", "--", "-"]), "("),
        (form.is_in(['"', "“", "”"]), '"'),
        (key == "'s", "'"),
        (key.is_in(_QUANTIFIERS) | (tag == Tag.NUM), "q"),
        ((tag == Tag.DET) | form.is_in(str.split("his her its their our my your")), "d"),
        (noun & key.is_in(_EMPTY_NOUNS), "z"),
        (noun & plural, "S"),
        (noun, "N"),
        ((tag == Tag.PROPN) & (key != ""), "P"),
        (tag.is_in([Tag.ADJ, Tag.VERB]) & key.is_in(_EVALUATIVE), "v"),
        ((tag == Tag.ADJ) & (key != ""), "A"),
        (tag == Tag.ADP, "p"),
        (tag.is_in([Tag.VERB, Tag.AUX]), "V"),
    ]
    classes = classify(tokens, rules)
    classes[_attributive_participles(tokens) & (classes == ord("V"))] = ord("A")
    classes[_capitalised_plurals(tokens, classes)] = ord("S")
    # What stands right before "such as" is a noun, whatever the tagger took it for.
    return classes.tobytes().replace(b"Vsa", b"Nsa")


def _capitalised_plurals(tokens: Tokens, classes: Integers) -> Integers:
    """The first word of "Lorries, coaches and other vehicles", which taggers call a name."""
    starts = tokens.sentence_starts[np.diff(tokens.sentence_bounds) > 2]
    inflected = tokens.where(pl.col("form").str.to_lowercase() != pl.col("key"))[starts]
    starts = starts[inflected & tokens.where(pl.col("form").str.ends_with("s"))[starts]]
    listed = np.isin(classes[starts + 1], list(b",&")) & (classes[starts + 2] == ord("S"))
    found: Integers = starts[listed & (classes[starts] == ord("P"))]
    return found
