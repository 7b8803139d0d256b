"""The shapes of Russian noun phrases, and the words that cue a Hearst pattern."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags
from sumparts.languages import cases
from sumparts.languages.letters import classify, mark_cues
from sumparts.languages.russian.kinds import NOUNS, Kind
from sumparts.languages.shapes import Shape, dependents, has_dependencies
from sumparts.languages.tokens import Tag, Tokens

FUNCTION_WORDS = frozenset(
    str.split(
        "в во на с со к ко по о об у из за от до для при под над без через про между и или не"
    )
)
OTHERS = str.split("другой иной прочий")
_QUANTIFIERS = str.split(
    "многий многочисленный различный разный разнообразный всевозможный остальной отдельный "
    "указанный данный определенный соответствующий подобный следующий"
)
# They praise or count the members of a class without narrowing it.
_EVALUATIVE = str.split(
    "известный знаменитый важный важнейший крупный крупнейший ведущий основной главный популярный "
    "выдающийся видный новый похожий аналогичный распространенный значимый ключевой необходимый "
    "многие великий"
)
# Anything is one of these, so they make no hypernym.
_EMPTY_NOUNS = str.split(
    "вещь пример образ способ случай ряд число количество множество часть вид тип род сорт форма "
    "сторона раз время год день час минута месяц неделя дело причина цель отношение мера степень "
    "рубль процент тысяча миллион миллиард метр километр большинство друг человек слово место "
    "направление сфера область категория группа счет"
)
_CUES = {
    "a": ["как"],
    "i": ["включая"],
    "e": [
        *("особенно", "в особенности", "в том числе", "в т. ч.", "в частности", "прежде всего"),
        *("главным образом", "в первую очередь", "преимущественно", "а именно"),
    ],
    "x": ["например", "к примеру", "как-то"],
    "w": ["среди которых", "в числе которых"],
    "&": ["и", "а также"],
    "/": ["или", "либо"],
    "n": ["не"],
}


def phrase_shapes(tokens: Tokens) -> list[Shape]:
    """An adjective and its noun, or a noun and its genitive: by a treebank's dependencies where
    there are some, and else by agreement."""
    tag, kind = pl.col("tag"), pl.col("kind")
    # An abbreviation with a full stop is no word to cite.
    is_word = pl.col("key").str.contains(r"^\p{L}[\p{L}-]+$") & ~pl.col("form").str.ends_with(".")
    declines = is_word & (pl.col("cell") != 0)
    nouns = tokens.where(declines & (tag == Tag.NOUN)) & ~_reciprocals(tokens)
    adjectival = (tag == Tag.ADJ) & (kind != Kind.DETERMINER) | (kind == Kind.PARTICIPLE)
    adjectives = tokens.where(declines & adjectival)
    genitives = tokens.where(
        declines & tag.is_in([Tag.NOUN, Tag.PROPN]) & (pl.col("cell") & cases.GENITIVE != 0)
    )
    cells = tokens.column(pl.col("cells"))
    agrees = cells & np.roll(cells, -1) != 0
    counts = tokens.where(pl.col("key").is_in(_QUANTIFIERS))
    # A name after a person is that person: князя Андрея.
    apposed = tokens.after(tokens.where(pl.col("animate"))) & tokens.where(tag == Tag.PROPN)
    parsed = has_dependencies(tokens)
    modifies = np.where(parsed, dependents(tokens, "amod", 1), agrees & ~counts)
    depends = np.where(parsed, dependents(tokens, "nmod", -1), ~apposed)
    # A borrowed modifier comes first, as in wi-fi роутер; after a noun it names that noun.
    numeral = pl.col("key").str.contains("^[ivxlc]+$")
    borrowed = tokens.where(is_word & (kind == Kind.LATIN) & ~numeral) & ~parsed
    borrowed &= ~tokens.after(tokens.where(tag.is_in([Tag.NOUN, Tag.PROPN, Tag.X])))
    return [
        Shape("ADJ NOUN", 1, (adjectives & modifies, nouns)),
        Shape("NOUN NOUN", 0, (nouns, genitives & depends)),
        Shape("NOUN NOUN", 1, (borrowed, nouns)),
    ]


def _reciprocals(tokens: Tokens) -> Flags:
    """A singular noun that is said twice acts as a pronoun or an adverb: друг друга, друг с другом,
    шаг за шагом. With a plural it is a phrase: конец концов."""
    kind, cells = pl.col("kind"), pl.col("cells")
    singular = tokens.where((kind == Kind.NOUN) & (cells & cases.SINGULAR != 0))
    opens = singular & tokens.where(cells & cases.NOMINATIVE != 0)
    linked = tokens.after(tokens.after(opens) & tokens.where(kind == Kind.PREPOSITION))
    found = np.zeros(len(tokens.ids), bool)
    for distance, follows in ((1, tokens.after(opens)), (2, linked)):
        seconds = np.flatnonzero(follows & singular)
        first, second = (tokens.types["key"][tokens.ids[seconds - n]] for n in (distance, 0))
        repeats = seconds[(first == second).to_numpy()]
        found[repeats] = found[repeats - distance] = True
    return found


def hearst_classes(tokens: Tokens) -> bytes:
    """In the alphabet of `hypernyms.case_agreement`."""
    kind, key, form = pl.col("kind"), pl.col("key"), pl.col("form")
    rules = [
        (key == "такой", "s"),
        (key.is_in(OTHERS), "o"),
        (form == ",", ","),
        (form == ":", ":"),
        (form == ")", ")"),
        ((form == "(") | (kind == Kind.DASH), "("),
        (kind == Kind.QUOTE, '"'),
        (kind == Kind.PUNCTUATION, "!"),
        (form.str.ends_with(".") | form.is_in(["др", "пр"]), "."),
        (kind.is_in([Kind.DETERMINER, Kind.POSSESSIVE]) | key.is_in(_QUANTIFIERS), "d"),
        (kind.is_in([Kind.NUMERAL, Kind.DIGITS]), "q"),
        (kind.is_in(NOUNS) & key.is_in(_EMPTY_NOUNS), "z"),
        ((kind == Kind.NOUN) & form.str.contains(r"^\p{Lu}{2}"), "P"),
        (kind == Kind.NOUN, "N"),
        (kind.is_in([Kind.NAME, Kind.FOREIGN_NAME, Kind.LATIN]), "P"),
        (key.is_in(_EVALUATIVE), "v"),
        (kind.is_in([Kind.ADJECTIVE, Kind.PARTICIPLE]), "A"),
        (kind == Kind.PREPOSITION, "p"),
        (kind.is_between(Kind.VERB, Kind.SHORT_ADJECTIVE), "V"),
    ]
    classes = classify(tokens, rules)
    cues = [(cue.split(), letter) for letter in _CUES for cue in _CUES[letter]]
    mark_cues(classes, tokens, form.str.to_lowercase(), cues)
    return classes.tobytes()
