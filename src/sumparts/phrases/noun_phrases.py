"""Whether the words of a match are a noun phrase there: not in "I think tanks are obsolete"."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.corpus.words import Words
from sumparts.languages import Language
from sumparts.languages.tokens import Tag
from sumparts.phrases.matching import Matches

NOMINAL = (Tag.NOUN, Tag.PROPN)
_OPENING = (*NOMINAL, Tag.ADJ, Tag.NUM)
_CONTENT = (*NOMINAL, Tag.ADJ, Tag.VERB, Tag.ADV)
# A sentence with this share of its content words in capitals is a heading.
_HEADING_SHARE = 0.9


def read_words(text: str, language: Language) -> Words:
    return Words.of(language.annotate(language.tokenise(text), lemmas=False))


def may_open(words: Words) -> Flags:
    """Every word at which `are_noun_phrases` can accept a match, and some more."""
    return np.isin(words.tags[:-1], [*_OPENING, Tag.VERB]) | words.glued[1:]


def head_places(phrases: pl.Series, language: Language) -> Integers:
    """Which word of each phrase is its head, counted from 0."""
    lists = language.split_words(phrases)
    lengths = lists.list.len().cast(pl.Int64).to_numpy()
    return language.analyse_phrases(lists.explode(empty_as_null=False), lengths)[1]


def are_noun_phrases(words: Words, found: Matches, heads: Integers, language: Language) -> Flags:
    """`heads` gives the place of the head in each phrase of the inventory."""
    tags, starts, lengths = words.tags, found.starts, found.ends - found.starts
    first, head = tags[starts], tags[starts + heads[found.phrases]]
    opens = np.isin(first, _OPENING) | words.glued[starts + 1]
    opens |= (first == Tag.VERB) & _where_a_noun_belongs(words, found, tags)
    numbered = np.isin(first, NOMINAL) & (head == Tag.NUM)  # "cloud nine"
    accepted: Flags = (opens & np.isin(head, NOMINAL)) | numbered
    # A verb after the head makes a clause: "sticks and stones may break my bones".
    verbs = np.cumsum(np.isin(tags, [Tag.VERB, Tag.AUX]) & ~words.glued)
    accepted &= verbs[found.ends - 1] == verbs[starts + heads[found.phrases]]
    for shape in language.phrase_shapes(words.tokens):
        rows = np.flatnonzero(lengths == len(shape.slots))
        fits = [slot[words.positions[starts[rows] + n]] for n, slot in enumerate(shape.slots)]
        accepted[rows] |= np.all(fits, axis=0)
    abbreviated = words.tokens.where(pl.col("form").str.ends_with("."))  # "et al."
    return accepted & ~abbreviated[words.positions[found.ends - 1]]


def are_noun_phrases_alone(phrases: pl.Series, language: Language) -> Flags:
    """Whether each entry of a dictionary, read with no sentence around it, is a noun phrase."""
    words = read_words("\n".join(phrases.str.replace_all(r"[^\w'’]+", " ") + " ."), language)
    bounds = np.flatnonzero(words.opens_sentence)
    entries = Matches(bounds[:-1], bounds[1:] - 1, np.arange(len(phrases)))
    heads = np.minimum(head_places(phrases, language), entries.ends - entries.starts - 1)
    return are_noun_phrases(words, entries, heads, language)


def _where_a_noun_belongs(words: Words, found: Matches, tags: Integers) -> Flags:
    """Taggers take the "think" of "think tank" for a verb, even where no verb can stand."""
    before = np.where(words.opens_sentence[found.starts], Tag.PUNCT, tags[found.starts - 1])
    after = np.where(words.opens_sentence[found.ends], Tag.PUNCT, tags[found.ends])
    previous = words.tokens.types[words.tokens.ids[words.positions[found.starts - 1]]]
    possessed = (previous["key"].str.starts_with("'").to_numpy()) & (before == Tag.PART)
    is_subject = np.isin(before, [Tag.PUNCT, Tag.SCONJ]) & np.isin(after, [Tag.AUX, Tag.VERB])
    introduced: Flags = np.isin(before, [Tag.DET, Tag.ADJ, Tag.NUM]) | possessed
    return introduced | is_subject | in_quotes(words, found)


def in_quotes(words: Words, found: Matches) -> Flags:
    marks = words.tokens.where(pl.col("form").is_in(list("\"'“”‘’«»„")))[words.positions]
    marks = np.append(marks, [False, False])
    # A comma or a full stop may come before the closing mark.
    stop = words.tags[found.ends] == Tag.PUNCT
    quoted: Flags = marks[found.starts - 1] & (marks[found.ends] | (stop & marks[found.ends + 1]))
    return quoted


def in_longer_name(words: Words, found: Matches, capitals: Flags) -> Flags:
    """As "Ice Age" is in "the Little Ice Age". `capitals` are the `telling_capitals`."""
    before = capitals[found.starts - 1] & ~words.opens_sentence[found.starts]
    inside: Flags = capitals[found.ends - 1] & (before | capitals[found.ends])
    return inside


def has_capital(words: Words) -> Flags:
    return words.tokens.where(pl.col("form").str.contains(r"^\p{Lu}"))[words.positions]


def telling_capitals(words: Words) -> Flags:
    """Whether each word has a capital that is neither a sentence's nor a heading's.

    One longer than the words, for the edge of the text.
    """
    upper, opens = has_capital(words), words.opens_sentence[:-1]
    sentences, content = np.cumsum(opens) - 1, np.isin(words.tags[:-1], _CONTENT)
    shares = np.bincount(sentences, upper & content) / np.bincount(sentences, content).clip(1)
    return np.append(upper & ~opens & (shares < _HEADING_SHARE)[sentences], False)
