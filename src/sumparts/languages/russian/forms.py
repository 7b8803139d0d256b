"""The dictionary form of a phrase, and its other forms.

The head and the words that agree with it decline. Whatever follows the head stays as it is.
"""

import numpy as np
import polars as pl

from sumparts.indexing import intern, spread
from sumparts.languages import cases
from sumparts.languages.russian.analysis import analyse_phrases, normalise
from sumparts.languages.russian.dictionary import load_dictionary
from sumparts.languages.russian.kinds import ADJECTIVAL, NOUNS
from sumparts.languages.russian.spelling import fold, split_words, tidy, without_dots
from sumparts.languages.russian.tagger import load_tagger, options_of, shapes_of
from sumparts.languages.shapes import USUAL_SHARE

_KEY_BONUS, _ROLE_BONUS = 30, 10
# So many uses in so many forms, and never a singular: вооружённые силы has none.
_PLURAL_USES, _PLURAL_FORMS = 10, 3


def dictionary_forms(spellings: pl.DataFrame) -> pl.DataFrame:
    """The nominative, singular if the phrase has one. A form found in the text beats a made one."""
    spellings = spellings.with_columns(tidy(spellings["phrase"]))
    words = _read_words(spellings)
    heads = words.filter(pl.col("place") == 0).select("could_be", "plural_only")
    frequency, could_be = pl.col("frequency"), pl.col("could_be")
    singular, plural = (could_be & number == 0 for number in (cases.PLURAL, cases.SINGULAR))
    always_plural = ((frequency * plural).sum() >= _PLURAL_USES) & (
        pl.col("phrase").str.to_lowercase().filter(plural).n_unique() >= _PLURAL_FORMS
    )
    stays_plural = ~singular.any() & (pl.col("plural_only").any() | always_plural)
    number = pl.when(stays_plural.over("key")).then(cases.PLURAL).otherwise(cases.SINGULAR)
    numbers = spellings.hstack(heads).select(number).to_series()
    cited = _decline(words, cases.NOMINATIVE, numbers).fill_null(spellings["phrase"])

    phrase, total = pl.col("phrase"), frequency.sum().over("key")
    attested = frequency * (fold(cited) == fold(spellings["phrase"]))
    folded = without_dots(phrase)
    return (
        spellings.select("key", frequency, attested=attested, phrase=cited)
        .with_columns(
            pl.col("attested", "frequency").sum().over("key", folded).name.prefix("all_"),
            own=pl.col("attested") > 0,
        )
        .sort(
            pl.col("all_frequency") >= USUAL_SHARE * total,
            phrase == phrase.str.to_lowercase(),
            "all_attested",
            "all_frequency",
            folded,
            "own",
            phrase,
            descending=True,
        )
        .group_by("key")
        .agg(phrase.first())
    )


def inflections(phrases: pl.Series) -> pl.Series:
    """Each phrase in lower case, then in each other case and number, with ё and without."""
    if phrases.is_empty():
        return pl.Series(dtype=pl.List(pl.String))
    lists = split_words(phrases)
    lengths = lists.list.len().cast(pl.Int64).to_numpy()
    heads, spelled = analyse_phrases(lists.explode(), lengths)[1], lists.list.join(" ")
    typed = {"key": normalise(phrases), "phrase": spelled, "head_index": heads}
    words = _read_words(pl.DataFrame(typed))
    nouns = words.filter(pl.col("place") == 0)
    stays_plural = nouns["plural_only"] & (nouns["could_be"] & cases.PLURAL != 0)
    forms = [
        _decline(words, case, pl.Series([number] * len(phrases)).set(stays_plural, cases.PLURAL))
        for number in (cases.SINGULAR, cases.PLURAL)
        for case in cases.ALL_CASES
    ]
    every = pl.concat_list(phrases.str.to_lowercase(), *forms).list.drop_nulls()
    every = pl.concat_list(every, every.list.eval(pl.element().str.replace_all("ё", "е")))
    return pl.select(every.list.unique(maintain_order=True)).to_series()


def _read_words(spellings: pl.DataFrame) -> pl.DataFrame:
    """A row for each word: its phrase's `row`, its `place` counted from the head, its `form`, the
    reading that fits its key, and the cells that the whole phrase `could_be`."""
    tagger = load_tagger()
    words = (
        spellings.select("head_index", form=pl.col("phrase").str.split(" "))
        .with_row_index("row")
        .explode("form", empty_as_null=False)
    )
    places = spread(np.bincount(words["row"].to_numpy()))[1]
    wanted = (
        spellings["key"]
        .str.split(" ")
        .gather(words["row"])
        .list.get(pl.Series(places), null_on_oob=True)
    )
    words = words.select("row", "form", place=pl.Series(places) - pl.col("head_index"))
    distinct, numbers = intern(fold(words["form"]))
    readings = tagger.read(distinct)
    options, owners = options_of(readings, numbers)
    kinds, place = readings["kind"].to_numpy()[options], words["place"].to_numpy()[owners]
    in_role = np.where(place < 0, np.isin(kinds, ADJECTIVAL), np.isin(kinds, NOUNS))
    has_key = (readings["key"].gather(options) == wanted.gather(owners)).fill_null(False).to_numpy()
    scores = readings["score"].to_numpy()[options] + _KEY_BONUS * has_key + _ROLE_BONUS * in_role
    # Of часы "clock" and часы "hours", which share a key, only the second can be made singular.
    scores -= (
        _ROLE_BONUS
        / 2
        * load_dictionary().trait("plural_only")[readings["slot"].to_numpy()[options]]
    )
    scores += tagger.shapes[kinds, shapes_of(words["form"])[owners]]
    chosen = tagger.choose(readings, options, owners, scores, np.arange(len(words)), places == 0)

    # часов reads best as "hours", but it could be a clock, which has no singular.
    readings = readings.with_columns(pl.col("plural_only").any().over("word", "key"))
    kept = readings.select("spelled", "slot", "kind", "cell", "cells", "animate", "plural_only")
    cells = pl.col("cells")
    shared = cells.filter(pl.col("place") <= 0).bitwise_and().over("row")
    return words.hstack(kept[options[chosen]]).with_columns(
        could_be=pl.when(shared != 0).then(shared).otherwise(cells)
    )


def _decline(words: pl.DataFrame, case: int, numbers: pl.Series) -> pl.Series:
    """Each phrase in `case`, and in its number if its head has that; null if it has neither."""
    dictionary, place = load_dictionary(), pl.col("place")
    heads = words.filter(place == 0)
    slots, could_be = heads["slot"].to_numpy(), heads["could_be"].to_numpy()
    animate = heads["animate"].to_numpy()
    # Ахматовой keeps her gender, and so does круглого сироты.
    own = sum((could_be & column != 0) * column for column in cases.ALL_COLUMNS)
    wanted = numbers.to_numpy()
    targets = np.full(len(heads), -1)
    cells = np.zeros(len(heads), np.int32)
    for columns in (wanted & own, wanted, np.full(len(heads), cases.ANY)):
        found = dictionary.find_slots(slots, case & columns, animate)
        cells = np.where(targets < 0, dictionary.trait("cell")[found] & columns, cells)
        targets = np.where(targets < 0, found, targets)

    rows, slots = words["row"].to_numpy(), words["slot"].to_numpy()
    places, cells = words["place"].to_numpy(), (cells & -cells)[rows]
    agreeing = dictionary.find_slots(slots, cells, animate[rows])
    targets = np.select([places == 0, places < 0], [targets[rows], agreeing], -1)
    # A form that already fits is left alone: it may be the variant that the writers prefer.
    stays = (targets < 0) | (words["cells"].to_numpy() & cells != 0) & (case == cases.NOMINATIVE)
    made = dictionary.inflect(words["spelled"], slots, np.where(stays, slots, targets))
    form, new = pl.col("form"), pl.col("made")
    cased = (
        pl.when(pl.Series(stays) | (fold(made) == fold(words["form"])))
        .then(form)
        .when(form.str.contains(r"^\p{Lu}{2}"))
        .then(new.str.to_uppercase())
        .when(form.str.contains(r"^\p{Lu}"))
        .then(new.str.head(1).str.to_uppercase() + new.str.slice(1))
        .otherwise(new)
    )
    texts = words.with_columns(made=made).select("row", cased).group_by("row", maintain_order=True)
    return texts.agg(form.str.join(" "))["form"].set(pl.Series(targets[places == 0] < 0), None)
