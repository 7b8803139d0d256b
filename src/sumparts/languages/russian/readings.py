"""Every way to read a word, with what speaks for each before its context is seen."""

import numpy as np
import polars as pl

from sumparts.languages import cases
from sumparts.languages.russian.dictionary import Dictionary, load_dictionary
from sumparts.languages.russian.kinds import FAMILIES, Kind
from sumparts.languages.russian.spelling import without_dots

_SHORTEST_GUESS = 4
_LONGEST_WORD = 60
_RAREST_GUESS = 0.02
_TWIN_SHARE = 0.05
_CLITIC = "-(?:то|ка|с|же|ж|де|таки|ли|бы)$"
# What a token can be with no help from the dictionary. The first pattern that fits counts.
_PLAIN_KINDS = {
    "^[0-9]": Kind.DIGITS,
    "[а-я]": Kind.FOREIGN_NAME,
    r"[\p{L}\p{N}]": Kind.LATIN,
    "^,$": Kind.COMMA,
    r"^\p{Pd}+$": Kind.DASH,
    '^["«»„“”]$': Kind.QUOTE,
    "": Kind.PUNCTUATION,
}


def find_readings(words: pl.Series) -> pl.DataFrame:
    """At least one row for each of the folded `words`, in their order.

    A row has the `word`'s number, a `lemma`, its `key` and `family`, the dictionary's `slot` (-1
    for none), the columns of `kinds.describe_tags`, and all the `cells` that the same lexeme
    spells this way. `share` is the reading's share of the word's uses, or of a `guessed` ending.
    """
    dictionary = load_dictionary()
    found, unlisted = _find_slots(words, dictionary)
    slots = found["slot"].to_numpy()
    lemma_slots = dictionary.lemma_slot[slots]
    found = found.hstack(dictionary.tags.drop("name")[dictionary.tag[slots]]).with_columns(
        lemma=dictionary.inflect(found["spelled"], slots, lemma_slots),
        cells=_cells_by_lexeme(
            found["word"].to_numpy(), lemma_slots, dictionary.trait("cell")[slots]
        ),
    )
    word = pl.col("spelled")
    plain_kind = (pl.when(word.str.contains(p)).then(k.value) for p, k in _PLAIN_KINDS.items())
    plain = unlisted.with_columns(
        kind=pl.coalesce(plain_kind).cast(pl.UInt8), lemma=word, slot=-1, cell=0, cells=0
    )
    readings = (
        pl.concat([found, plain], how="diagonal_relaxed")
        .with_columns(pl.col(pl.Boolean).fill_null(False), pl.col("share").fill_null(0))
        .sort("word", maintain_order=True)
    )
    is_word = pl.col("kind") < Kind.COMMA
    return readings.with_columns(
        key=pl.when(is_word).then(without_dots(pl.col("lemma"))).otherwise(pl.lit("")),
        family=FAMILIES[readings["kind"].to_numpy()],
    )


def _find_slots(words: pl.Series, dictionary: Dictionary) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The readings that have a slot, and the words that may stand for themselves."""
    table = pl.DataFrame({"word": np.arange(len(words), dtype=np.int32), "spelled": words})
    spelled = pl.col("spelled")

    def renumbered(found: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
        return found.with_columns(asked["word"].gather(found["word"]))

    def without(asked: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
        return asked.filter(
            ~np.isin(asked["word"].to_numpy(), found["word"].to_numpy(), kind="table")
        )

    russian = table.filter(
        spelled.str.contains("^[а-яa-z0-9'-]*[а-я]$"),
        ~spelled.str.contains("^[0-9]+-?[а-я]{1,3}$"),
        spelled.str.len_chars() <= _LONGEST_WORD,
    )
    known = renumbered(dictionary.look_up(russian["spelled"]), russian)
    known = known.with_columns(share=_shares(known, words, dictionary))

    if (unknown := without(table, known)).is_empty():  # As in most queries; the rest takes 3 ms.
        return known.with_columns(guessed=False), unknown

    # In бизнес-плана the last part declines, and in дело-то the first.
    rest = without(russian, known).with_columns(spelled.str.replace(_CLITIC, ""))
    parts = rest.with_columns(
        lead=spelled.str.extract(r"^(.*-)?", 0), spelled=spelled.str.replace(r"^.*-", "")
    )
    inner = dictionary.look_up(parts["spelled"])
    inner = renumbered(
        inner.with_columns(spelled=parts["lead"].gather(inner["word"]) + spelled), parts
    )

    rest = without(rest, inner).filter(spelled.str.len_chars() >= _SHORTEST_GUESS)
    guessed = renumbered(dictionary.guess(rest["spelled"]), rest)
    guessed = guessed.filter(pl.col("share") >= _RAREST_GUESS).with_columns(guessed=True)
    found = pl.concat([known, inner, guessed], how="diagonal")
    return found, without(unknown, inner)


def _shares(known: pl.DataFrame, words: pl.Series, dictionary: Dictionary) -> np.ndarray:
    numbers, slots = known["word"].to_numpy(), known["slot"].to_numpy()
    shares = np.zeros(len(known), np.float32)
    rows = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    shares[rows] = dictionary.tag_shares(words.gather(numbers[rows]), slots[rows])
    # The annotators' texts may have the word only with its ё.
    spelled = known["spelled"]
    unmet = np.bincount(numbers, shares)[numbers] == 0
    rows = rows[(unmet & spelled.str.contains("ё", literal=True).to_numpy())[rows]]
    shares[rows] = dictionary.tag_shares(spelled.gather(rows), slots[rows])
    return shares


def _cells_by_lexeme(words: np.ndarray, lemma_slots: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """The dictionary lists the readings of one lexeme together."""
    opens = np.ones(len(words), bool)
    opens[1:] = (words[1:] != words[:-1]) | (lemma_slots[1:] != lemma_slots[:-1])
    cells: np.ndarray = np.bitwise_or.reduceat(cell, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    return cells


def join_plural_twins(readings: pl.DataFrame) -> pl.DataFrame:
    """Give часы "clock" the key of час "hour". No context tells their plurals apart reliably, and
    песочные часы must have one key in all its cases."""
    thing = (
        (pl.col("kind") == Kind.NOUN) & ~pl.col("animate") & (pl.col("cell") & cases.PLURAL != 0)
    )
    things = (
        readings.with_row_index("row").filter(thing).select("row", "word", "key", "plural_only")
    )
    twins = things.filter("plural_only").join(
        things.filter(~pl.col("plural_only")).unique("word", keep="first"), on="word"
    )
    # Annotators never took города for the game, so that twin says nothing of a phrase's number.
    share = readings["share"].to_numpy()
    words = readings["word"].to_numpy()
    met = (
        np.bincount(words, share * readings["plural_only"].to_numpy())
        >= _TWIN_SHARE * np.bincount(words, share)
    )[words]
    return readings.with_columns(
        readings["key"].clone().scatter(twins["row"], twins["key_right"]),
        readings["plural_only"].clone().scatter(twins["row"], pl.Series(met).gather(twins["row"])),
    )
