"""Tags, lemmas and keys for running text, and for phrases out of context."""

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.indexing import intern, spread
from sumparts.languages import cases
from sumparts.languages.russian.grammar import OTHERS
from sumparts.languages.russian.kinds import ADJECTIVAL, NOUNS, TAGS, Kind
from sumparts.languages.russian.spelling import fold, split_words, tidy, without_dots
from sumparts.languages.russian.tagger import LOWER, load_tagger, options_of, shapes_of
from sumparts.languages.tokens import Tag, Tokens

_COORDINATORS = ["и", "а", "но", "или", "либо", "да", "ни", "зато"]
# A treebank's word counts for more than any context, in nats.
_GOLD_BONUS = 20
# A phrase is taken to be a noun phrase, so стали is steel and not "became".
_NOMINAL_BONUS = 6
_NOMINAL = (*NOUNS, *ADJECTIVAL, Kind.FOREIGN_NAME)
_FUNCTIONAL = (Kind.PREPOSITION, Kind.CONJUNCTION, Kind.PARTICLE, Kind.NUMERAL, Kind.PRONOUN)


def type_words(types: pl.DataFrame) -> tuple[pl.Series, Integers]:
    """The distinct words of these types as the dictionary has them, and each type's word."""
    return intern(fold(tidy(types["form"])).str.replace(r"([а-я])\.$", "$1"))


def annotate(tokens: Tokens, *, lemmas: bool = True) -> Tokens:
    """Also adds `kind`, the chosen `cell`, the `cells` that the form could be, and `animate`."""
    tagger, types = load_tagger(), tokens.types
    words, numbers = type_words(types)
    readings = tagger.read(words)
    options, owners = options_of(readings, numbers)
    kinds = readings["kind"].to_numpy()[options]
    scores = readings["score"].to_numpy()[options]
    scores = scores + tagger.shapes[kinds, shapes_of(types["form"])[owners]]
    if "tag" in types.columns:
        scores += _GOLD_BONUS * gold_matches(types[owners], readings[options])
    opens = np.zeros(len(tokens.ids), bool)
    opens[tokens.sentence_starts] = True
    chosen = tagger.choose(readings, options, owners, scores, tokens.ids, opens)
    if "tag" not in types.columns:
        _make_listed_words_nouns(chosen, readings["key"].gather(options), kinds, owners, scores)

    used = np.zeros(len(options), bool)
    used[chosen] = True
    found = readings.select("kind", "lemma", "key", "cell", "cells", "animate")[options[used]]
    kind, key = pl.col("kind"), pl.col("key")
    found = found.with_columns(
        tag=pl.when(kind == Kind.CONJUNCTION, key.is_in(_COORDINATORS))
        .then(Tag.CCONJ)
        .when(key == "быть")
        .then(Tag.AUX)
        .otherwise(TAGS[kinds[used]])
        .cast(pl.UInt8)
    )
    types = types[owners[used]]
    given = [types[name].fill_null(found[name]) for name in ("tag", "lemma") if name in types]
    types = types.with_columns(found).with_columns(given)
    return tokens.with_types(types, (np.cumsum(used, dtype=np.int32) - 1)[chosen])


def _make_listed_words_nouns(
    chosen: Integers, keys: pl.Series, kinds: Integers, owners: Integers, scores: Floats
) -> None:
    """In "пил и прочих инструментов" the first word is a saw, not "drank". The tagger looks only
    one word ahead."""
    others = np.flatnonzero(keys.is_in(OTHERS).to_numpy()[chosen[2:-1]])
    joined = keys.gather(chosen[others + 1]).is_in(["и", "или"]).to_numpy()
    nominal = np.isin(kinds[chosen[others + 3]], (Kind.NOUN, Kind.ADJECTIVE))
    for token in others[joined & nominal & (kinds[chosen[others]] == Kind.VERB)]:
        first, end = owners.searchsorted(owners[chosen[token]] + np.arange(2))
        if len(nouns := first + np.flatnonzero(kinds[first:end] == Kind.NOUN)):
            chosen[token] = nouns[scores[nouns].argmax()]


def gold_matches(gold: pl.DataFrame, readings: pl.DataFrame) -> Floats:
    """Row by row, in how many of tag, lemma, case and number a reading follows a treebank."""
    feats = gold.get_column("feats", default=pl.repeat("", len(gold), eager=True))
    case = feats.str.extract(r"Case=(\w+)").replace("Par", "Gen")
    number = feats.str.extract(r"Number=(\w+)")
    cells = [
        case.replace_strict(cases.CASES, cases.ALL_CASES, default=0),
        number.replace_strict({"Sing": cases.SINGULAR, "Plur": cases.PLURAL}, default=0),
    ]
    matches = [
        gold["tag"] == pl.Series(TAGS[readings["kind"].to_numpy()]),
        fold(tidy(gold["lemma"])) == fold(readings["lemma"]),
        *((readings["cell"] & wanted.cast(pl.Int32)) != 0 for wanted in cells),
    ]
    return pl.select(pl.sum_horizontal(matches).cast(pl.Float32)).to_series().to_numpy()


def read_phrases(words: pl.Series, lengths: Integers) -> tuple[pl.DataFrame, Integers]:
    """Readings, and the row among them that each lower-case word has in its phrase."""
    tagger = load_tagger()
    distinct, ids = intern(words)
    readings = tagger.read(without_dots(distinct), "kind", "key", "state", "score")
    kinds, owners = readings["kind"].to_numpy(), readings["word"].to_numpy()
    favoured = np.isin(kinds, _NOMINAL + _FUNCTIONAL)
    scores = readings["score"].to_numpy() + tagger.shapes[kinds, LOWER] + _NOMINAL_BONUS * favoured
    opens = spread(lengths)[1] == 0
    return readings, tagger.choose(readings, np.arange(len(readings)), owners, scores, ids, opens)


def analyse_phrases(words: pl.Series, lengths: Integers) -> tuple[pl.Series, Integers]:
    """The head is the first noun, or else the last word."""
    readings, rows = read_phrases(words, lengths)
    starts, places = spread(lengths)
    is_noun = np.isin(readings["kind"].to_numpy(), NOUNS)[rows]
    heads = np.minimum.reduceat(np.where(is_noun, places, np.repeat(lengths - 1, lengths)), starts)
    return readings["key"].gather(rows), heads


def word_keys(words: pl.Series) -> pl.Series:
    distinct, ids = intern(words)
    readings = load_tagger().read(fold(distinct), "key", "score")
    best = readings.group_by("word", maintain_order=True).agg(
        pl.col("key").get(pl.col("score").arg_max())
    )
    return best["key"].gather(ids)


def normalise(phrases: pl.Series) -> pl.Series:
    words = split_words(phrases)
    lengths = words.list.len().cast(pl.Int32).to_numpy()
    readings, rows = read_phrases(words.explode(empty_as_null=False), lengths)
    keys = pl.DataFrame(
        {"row": np.repeat(np.arange(len(words)), lengths), "key": readings["key"].gather(rows)}
    )
    return (
        keys.set_sorted("row").group_by("row", maintain_order=True).agg("key")["key"].list.join(" ")
    )


def other_keys(phrases: pl.Series) -> pl.DataFrame:
    """For pairs of words that agree, or end in a genitive: консервные банки holds банка or банк."""
    lists = split_words(phrases)
    rows = (lists.list.len() == 2).arg_true()
    distinct, ids = intern(lists.gather(rows).explode(empty_as_null=False))
    readings = load_tagger().read(without_dots(distinct), "kind", "key", "cell", "score")
    readings = readings.filter(pl.col("kind").is_in(_NOMINAL))
    several = readings.filter(
        pl.col("key") != pl.col("key").shift(), pl.col("word") == pl.col("word").shift()
    )
    pairs = pl.DataFrame({"row": rows, "word": ids[::2], "second": ids[1::2]})
    pairs = pairs.filter(
        pl.any_horizontal(pl.col("word", "second").is_in(several["word"].implode()))
    )
    first, second = pl.col("cell"), pl.col("cell_right")
    fits = (
        pl.when(pl.col("kind").is_in(NOUNS)).then(second & cases.GENITIVE).otherwise(first & second)
    )
    return (
        pairs.join(readings, on="word")
        .join(readings, left_on="second", right_on="word")
        .filter(fits != 0, pl.col("kind_right").is_in(NOUNS))
        .select(
            "row",
            key=pl.format("{} {}", "key", "key_right"),
            score=pl.col("score") + pl.col("score_right"),
        )
        .sort("score", "key", descending=True)
        .drop("score")
    )
