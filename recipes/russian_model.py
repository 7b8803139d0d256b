"""Rebuild the bundled Russian model.

    python recipes/russian_model.py DATA [WORK]

DATA holds ru/corpus, ru/lexicon and the English ratings. natasha must be installed, for its navec
vectors. The full model stays in WORK (default: build/russian), where a second run finds it and
only trims and fits again. No Russian rating is read.
"""

import logging
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from english_model import ATTRIBUTION as ENGLISH_ATTRIBUTION
from english_model import training_ratings, trim
from russian_sources import align, dictionary, news_vectors, read_glosses, russian, with_guesses

import sumparts
from sumparts.api.fit import training_data
from sumparts.building.drafts import new_model
from sumparts.config import BuildSettings
from sumparts.corpus.shards import Corpus
from sumparts.languages.russian.kinds import Kind
from sumparts.languages.russian.tagger import load_tagger
from sumparts.model.queries import all_signals, look_up, with_derived_signals
from sumparts.model.store import BUNDLED, Store, write_scorer
from sumparts.phrases.candidates import mine_candidates
from sumparts.phrases.parts import find_parts
from sumparts.scoring.fitting import FEATURES, fit_scorer
from sumparts.scoring.scorer import Scorer
from sumparts.signals.catalogue import KINDS, LISTED
from sumparts.vectors import Vectors

WORDS = 70_000
NEWS_WORDS_PER_CORPUS_WORD = 100
ATTRIBUTION = [
    "Russian prose of the 19th century (public domain); Russian Wikipedia, XQuAD, FLORES and "
    "TICO-19 (CC BY-SA); the documents of RuREBus, and the news of NEREL and factRuEval",
    "Russian Wiktionary, through wiki-ru-wordnet, and English Wiktionary's translations (CC BY-SA)",
    "Word vectors of navec, news_v1_1B_250K (Alexander Kukushkin; MIT)",
    "The OpenCorpora dictionary, through pymorphy3 (CC BY-SA)",
    f"A scorer learned on English: {ENGLISH_ATTRIBUTION[-1]}",
]

# These tell more about English grammar, or about its wordnet, than about a phrase.
UNPORTABLE = (
    *("plural", "closed", "after_modifier", "capitalised", "name_share", "adjective_share"),
    *("verb_share", "senses", "kinship", "hypernym_likeness", "in_wordnet", "defined"),
)
PORTABLE = {name: say for name, say in FEATURES.items() if not name.startswith(UNPORTABLE)}
# These mean the same in any model, and the other signals are matched by their mean and spread.
ABSOLUTE = (*KINDS["listing"], "familiarity", "has_definition", "formula")
FROM_TEXT = (*KINDS["contexts"], "composition", "analogy_modifier", "analogy_head", "uses")
FROM_DICTIONARY = (*KINDS["definitions"], *KINDS["taxonomy"], *KINDS["hypernymy"])
COPIES, HIDDEN_SHARE = 4, 0.4
SAMPLE = 30_000
RARE, COMMON = 4000, 2000
ORDINARY_SCORE, ORDINARY_WEIGHT = 0.95, 0.5


def build_full(data: Path, target: Path, news: Vectors) -> None:
    entries = dictionary(data / "ru/lexicon", news)
    target.parent.mkdir(parents=True, exist_ok=True)
    file = target.with_name("wiktionary.tsv")
    entries.write_csv(file, separator="\t")
    words = entries["headword"].filter(entries["headword"].str.contains("^[а-яё]+$"))
    words = pl.concat([russian.normalise(words), load_tagger().lexemes["key"]])
    sumparts.build(
        data / "ru/corpus",
        target,
        lang="ru",
        dictionaries=file,
        word_vectors=with_guesses(news, entries, words),
        settings=BuildSettings(standalone=True),
    )


def narrow(full: Store, news_counts: pl.DataFrame, data: Path) -> None:
    """Keep the words that a query is likeliest to hold, and give the space the English axes."""
    phrases = full.phrases.filter(pl.col("key").str.contains(" "))
    listed = phrases.filter(pl.col("in_dictionary") > 0)["key"].str.split(" ").explode()
    table = full.space.table.with_row_index("row").join(news_counts, on="key", how="left")
    readings = load_tagger().read(table["key"])
    nominal = pl.col("kind").is_in([Kind.NOUN, Kind.ADJECTIVE, Kind.PARTICIPLE])
    # A word with a reading of no slot is not in the dictionary, and most such words are names.
    in_dictionary = (pl.col("slot") >= 0).all().over("word")
    common = readings.filter(nominal & in_dictionary)["key"]
    uses = (
        pl.col("count")
        - 0.9 * pl.col("capitalised")
        + pl.col("news").fill_null(0) / NEWS_WORDS_PER_CORPUS_WORD
    )
    defined = pl.col("senses") > 0
    weight = (
        pl.when(pl.col("key").is_in(common.implode()))
        .then(1)
        .when(defined)
        .then(0.3)
        .otherwise(0.04)
    )
    worth = (uses + defined) * weight + 100 * pl.col("key").is_in(listed.implode())
    rows = table.sort(worth, "key", descending=[True, False])["row"].head(WORDS).sort().to_numpy()
    space = replace(full.space, table=full.space.table[rows], codes=full.space.codes[rows])

    rotation = align(read_glosses(data / "ru/lexicon"), Vectors(space.table["key"], space.vectors))
    axes = np.round(rotation.T @ sumparts.load("en").store.space.axes).astype(np.int8)
    full.space = replace(space, axes=axes)
    spellings = phrases.select(pl.coalesce("phrase", "key")).to_series()
    full.phrases = phrases.filter(
        find_parts(spellings, russian, space.table).phrases["reason"].is_null()
    )


def thinned(english: Store, signals: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """English phrases with as little evidence as Russian ones have: the corpus is an eighth of the
    size, and the dictionaries leave out most idioms."""
    seen, listed = (pl.Series(random.random(len(signals)) >= HIDDEN_SHARE) for _ in range(2))
    stored = seen | (listed & signals.select(LISTED).to_series())
    in_inventory = [name for name in KINDS["substitution"] if name not in FROM_TEXT]
    kept = [(seen, FROM_TEXT), (listed, FROM_DICTIONARY), (stored, in_inventory)]
    hidden = signals.with_columns(
        *(pl.when(flags).then(pl.col(names)).name.keep() for flags, names in kept),
        pl.col(KINDS["listing"]) * pl.lit(listed),
    )
    return with_derived_signals(english, hidden)


def typical_signals(store: Store) -> pl.DataFrame:
    pairs = store.phrases.filter(pl.col("key").str.count_matches(" ") == 1)
    sample = pairs.select(pl.coalesce("phrase", "key")).to_series().sample(SAMPLE, seed=0)
    return all_signals(store, look_up(store, sample))


def english_examples(data: Path, store: Store) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The English ratings, with their signals set to the scale that each has in `store`."""
    english, random = sumparts.load("en").store, np.random.default_rng(0)
    signals, ratings = training_data(english, training_ratings(data))
    signals, ratings = (table.filter(~signals["closed"]) for table in (signals, ratings))
    there, here = typical_signals(english), typical_signals(store)
    rescaled = [
        (pl.col(n) - there[n].mean()) * (here[n].std() / there[n].std()) + here[n].mean()
        for n in PORTABLE
        if n not in ABSOLUTE
    ]
    copies = pl.concat(thinned(english, signals, random) for _ in range(COPIES))
    shared = ratings.with_columns(pl.col("weight") / COPIES)
    return copies.with_columns(rescaled), pl.concat([shared] * COPIES)


def ordinary_examples(corpus: Corpus, store: Store) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Random mined phrases that no dictionary lists, taken to be literal, as nearly all are.

    Rating sets hold only set phrases. On them alone a scorer never learns that a pair of words
    which hardly recurs, such as большая кастрюля, is most likely free.
    """
    mined = mine_candidates(corpus, russian, 1)
    mined = mined.filter(pl.col("phrase").str.contains("^[а-яё ]+$"))
    stored = pl.col("frequency") >= BuildSettings.min_phrase_count
    sample = pl.concat(
        mined.filter(among).sample(size, seed=0)
        for among, size in [(~stored, RARE), (stored, COMMON)]
    )
    # With no rating of their own, they have no say in the width of the interval.
    guesses = sample.select("phrase", rating=np.nan, target=ORDINARY_SCORE, weight=ORDINARY_WEIGHT)
    signals, ratings = training_data(store, guesses)
    unlisted = signals["in_dictionary"] == 0
    return signals.filter(unlisted), ratings.filter(unlisted)


def make_scorer(data: Path, corpus: Corpus, store: Store) -> Scorer:
    signals, ratings = (
        pl.concat(tables, how="diagonal_relaxed")
        for tables in zip(
            english_examples(data, store), ordinary_examples(corpus, store), strict=True
        )
    )
    scorer = fit_scorer(signals, ratings, PORTABLE)
    return replace(scorer, fitted=scorer.fitted[:0])


def bundle(store: Store, scorer: Scorer) -> None:
    with new_model(BUNDLED / "ru") as draft:
        folder = draft.folder
        for entry in store.manifest["contents"]:
            shutil.copyfile(store.folder.path / entry, folder.path / entry)
        folder.write_manifest({**store.manifest, "scorer": write_scorer(folder, scorer)})


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    data, work = Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "build/russian")
    news, news_counts = news_vectors()
    if not (work / "full").exists():
        build_full(data, work / "full", news)
    full = Store(work / "full")
    narrow(full, news_counts, data)
    trim(full, work / "trimmed", ATTRIBUTION)
    trimmed = Store(work / "trimmed")
    bundle(trimmed, make_scorer(data, full.corpus, trimmed))
