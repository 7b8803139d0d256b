"""Single stages of the pipeline, from files to a table or to vectors.

A `corpus` is one file or folder, or several. `options` are those of `CorpusOptions`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypedDict, Unpack

import polars as pl

from sumparts.annotation.mined import MinedSet
from sumparts.arguments import one_or_many
from sumparts.config import (
    DEFAULT_MEMORY,
    ConcordanceOrder,
    ConcordanceSettings,
    PairSettings,
    PoincareSettings,
    Ray,
    VectorSettings,
    check_range,
)
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.corpus.shards import Corpus
from sumparts.embeddings.training import corpus_trainer
from sumparts.execution import thread_count
from sumparts.execution.starting import start_workers
from sumparts.formats.streams import Sources, source_list
from sumparts.hypernyms.hearst import count_pairs
from sumparts.hypernyms.ranking import TERMS, rank_pairs
from sumparts.languages import Language, get_language
from sumparts.phrases import concordance as keyword_in_context
from sumparts.phrases.candidates import draw, mine_candidates
from sumparts.phrases.inventory import make_inventory
from sumparts.vectors import Vectors

_WHOLE_SENTENCES = ConcordanceSettings(width=200)


class CorpusOptions(TypedDict, total=False):
    """How a stage reads its corpus. Each means what it does in `sumparts.build`."""

    spacy: str | None
    encoding: str | None
    text_field: str
    threads: int | None
    ray: Ray
    memory: float


@contextmanager
def _shards(
    corpus: Sources,
    language: Language | None,
    *,
    spacy: str | None = None,
    encoding: str | None = None,
    text_field: str = "text",
    threads: int | None = None,
    ray: Ray = False,
    memory: float = DEFAULT_MEMORY,
) -> Iterator[Corpus]:
    intake = Intake(language, encoding, spacy, text_field)
    with (
        start_workers(threads, ray, memory) as workers,
        temporary_corpus(corpus, intake, workers) as shards,
    ):
        yield shards


def candidates(
    corpus: Sources, *, lang: str = "en", min_count: int = 5, **options: Unpack[CorpusOptions]
) -> pl.DataFrame:
    """Mine the noun phrases that a corpus uses `min_count` times or more.

    Returns:
        A row for each, the commonest first: `phrase`, `pattern`, `head_index`, `frequency`,
        `documents`, `pmi`, `npmi`, `log_likelihood` and `dice`.
    """
    return mined_set(corpus, lang=lang, min_count=min_count, contexts=False, **options).phrases


def mined_set(
    corpus: Sources,
    *,
    lang: str = "en",
    min_count: int = 5,
    sample: int | None = None,
    seed: int = 0,
    contexts: bool = True,
    **options: Unpack[CorpusOptions],
) -> MinedSet:
    """The `candidates`, or a random `sample` of so many, with every use that the corpus has."""
    check_range("min-count", min_count, 1)
    check_range("sample", sample, 1, 1e12)
    check_range("seed", seed, 0)
    language, uses = get_language(lang), None
    with _shards(corpus, language, **options) as shards:
        found = mine_candidates(shards, language, min_count)
        found = found if sample is None else draw(found, sample, seed)
        if contexts:
            uses = keyword_in_context.find_uses(shards, found["key"], _WHOLE_SENTENCES)
            uses = found.select("key", "phrase").join(uses, on="key", maintain_order="left_right")
    return MinedSet(
        language, found.drop("key"), found["key"], None if uses is None else uses.drop("key")
    )


def concordance(
    corpus: Sources,
    phrases: str | Iterable[str],
    *,
    lang: str = "en",
    limit: int | None = None,
    width: int = ConcordanceSettings.width,
    sort: ConcordanceOrder = "corpus",
    **options: Unpack[CorpusOptions],
) -> pl.DataFrame:
    """The rows of `Model.concordance`, from text that has no model."""
    settings, language = ConcordanceSettings(limit, width, sort), get_language(lang)
    typed = one_or_many(phrases)
    with _shards(corpus, language, **options) as shards:
        return keyword_in_context.concordance(shards, language, typed, settings)


def hearst_pairs(
    corpus: Sources,
    *,
    lang: str = "en",
    min_count: int = PairSettings.min_count,
    **options: Unpack[CorpusOptions],
) -> pl.DataFrame:
    """Extract hypernym pairs with Hearst patterns, such as "vehicles such as buses".

    Returns:
        A row for each pair found `min_count` times or more, the best first: `hyponym`,
        `hypernym`, `count` and `weight`.
    """
    check_range("min-count", min_count, 1)
    language = get_language(lang)
    with _shards(corpus, language, **options) as shards:
        file = shards.folder / "pairs.parquet"
        ranked = rank_pairs(count_pairs(shards, language), language, shards.workers, file)
        repeated = ranked.filter(pl.col("count") >= min_count).collect()
    spelled = [pl.col(f"{term}_text").alias(term) for term in TERMS]
    return repeated.select(*spelled, "count", "weight")


def embed_pairs(
    pairs: Sources,
    settings: PoincareSettings,
    *,
    lang: str = "en",
    threads: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
) -> Vectors:
    """Train a Poincare embedding on files of hypernym pairs.

    Returns:
        A point in the ball for each term, under the spelling that the files have.
    """
    from sumparts.embeddings.poincare import train_poincare
    from sumparts.formats.pairs import read_pairs

    check_range("seed", seed, 0)
    edges = pl.concat(read_pairs(source, encoding, lang) for source in source_list(pairs))
    return train_poincare(edges, settings, threads=thread_count(threads), seed=seed)


def embed_corpus(
    corpus: Sources,
    settings: VectorSettings,
    *,
    lang: str = "en",
    pretokenized: bool = False,
    seed: int = 0,
    **options: Unpack[CorpusOptions],
) -> Vectors:
    """Train word and phrase vectors on a corpus.

    Returns:
        A vector for each word, in lower case and singular, and for each mined phrase. If the text
        is `pretokenized`, it is split on white space only, and each token gets a vector as it is.
    """
    check_range("seed", seed, 0)
    language = None if pretokenized else get_language(lang)
    with _shards(corpus, language, **options) as shards:
        words = shards.word_counts()
        phrases = pl.DataFrame(schema={"key": pl.String, "phrase": pl.String})
        if language:
            mined = mine_candidates(shards, language, settings.min_count, word_counts=words)
            phrases = make_inventory(mined, mined.clear())
        with corpus_trainer(
            shards, words, phrases["key"], min_count=settings.min_count, seed=seed
        ) as trainer:
            vectors = trainer.train(settings)
    spelled = vectors.keys.replace(phrases["key"], phrases["phrase"].str.to_lowercase())
    return Vectors(spelled, vectors.matrix)
