"""`reproduce`: find the inputs, choose the settings, and run one paper's experiments."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import get_args

import polars as pl

from sumparts import config
from sumparts.config import Architecture, Preset, VectorSettings
from sumparts.corpus.intake import Intake
from sumparts.errors import DataError, UsageError
from sumparts.execution.cache import Cache
from sumparts.execution.starting import start_workers
from sumparts.formats.rating_sets import cache_folder, read_rating_set
from sumparts.formats.ratings import read_ratings
from sumparts.formats.streams import Source, Sources, source_list
from sumparts.languages import get_language
from sumparts.records import Paper
from sumparts.reproduction.jana_parts import JanaParts
from sumparts.reproduction.jana_tables import SETS, JanaTables
from sumparts.reproduction.puzyrev_tables import PuzyrevTables
from sumparts.reproduction.report import Report
from sumparts.reproduction.workspace import Workspace

_CORPORA = {"jana2019": ["en/corpus", "en/extra-sentences"], "puzyrev2019": ["ru/corpus", "ru/ud"]}
_WORDNET = "en/lexicon/open-english-wordnet.tsv.xz"
_RUSSIAN_RATINGS = "ratings/ru-comps-subset.tsv"
_JANA_MODELS: tuple[Architecture, ...] = ("cbow", "skipgram", "glove", "ppmi-svd")
# Jana et al.'s 1e-6 is made for billions of words.
_SAMPLE = 1e-5


def reproduce(
    paper: Paper,
    data: Source | None = None,
    *,
    corpus: Sources = (),
    ratings: Source | None = None,
    vectors: Source | None = None,
    pairs: Sources = (),
    lexicons: Sources = (),
    preset: Preset = "default",
    dim: int | None = None,
    epochs: int | None = None,
    work: Source | None = None,
    threads: int | None = None,
    ray: config.Ray = False,
    memory: float = config.DEFAULT_MEMORY,
    seed: int = 0,
    encoding: str | None = None,
    text_field: str = "text",
) -> Report:
    """Rerun a paper's experiments, and set our figures beside its own. A stopped run resumes.

    `threads`, `ray`, `memory`, `encoding` and `text_field` are as in `build`.

    Args:
        paper: "jana2019" or "puzyrev2019".
        data: A folder with the corpus, the lexicon and the ratings. Each of the next five
            arguments takes the place of one part.
        corpus: Text files and folders.
        ratings: For puzyrev2019, a table of labels.
        vectors: For jana2019, a file of vectors in place of CBOW.
        pairs: For jana2019, files of hypernym pairs in place of the Hearst pairs.
        lexicons: For jana2019, WordNet or ConceptNet, for its Table 6.
        preset: "paper" trains the vectors exactly as stated, which is slower.
        dim: Overrides the dimensions of every vector model, as `epochs` does their epochs.
        work: Where trained parts are kept for the next run; by default the user's cache.
    """
    if paper not in get_args(Paper):
        raise UsageError(f"no paper is named {paper}; use {' or '.join(get_args(Paper))}")
    config.check_range("seed", seed, 0, 2**32 - 1)
    is_jana = paper == "jana2019"
    others = (
        {"ratings": ratings}
        if is_jana
        else {"vectors": vectors, "pairs": pairs, "lexicon": lexicons}
    )
    if misplaced := [name for name, value in others.items() if value]:
        raise UsageError(f"--{misplaced[0]} does not apply to {paper}; leave it out")
    sources = source_list(corpus) or _present(data, _CORPORA[paper])
    if not sources:
        raise DataError(
            f"no corpus; give --data a folder that holds {_CORPORA[paper][0]}, or give --corpus"
        )

    def sized(settings: VectorSettings) -> VectorSettings:
        return config.override(settings, dim=dim, epochs=epochs)

    folder = Path(work or cache_folder() / paper).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    intake = Intake(get_language("en" if is_jana else "ru"), encoding, text_field=text_field)
    with start_workers(threads, ray, memory, folder) as workers, ExitStack() as cleanup:
        workspace = Workspace(Cache(folder), sources, intake, workers, seed, cleanup)
        if is_jana:
            rated = pl.concat(
                read_rating_set(name, data).with_columns(set=pl.lit(name)) for name in SETS
            )
            settings = {name: sized(_jana_vectors(name, preset)) for name in _JANA_MODELS}
            lexicons = source_list(lexicons) or _present(data, [_WORDNET])
            parts = JanaParts(workspace, rated, settings, vectors, source_list(pairs), lexicons)
            return JanaTables(parts).report()
        if not (files := [ratings] if ratings else _present(data, [_RUSSIAN_RATINGS])):
            raise DataError(
                f"no ratings; give --data a folder that holds {_RUSSIAN_RATINGS}, or give --ratings"
            )
        models = {name: sized(model) for name, model in _puzyrev_vectors(preset).items()}
        rated = read_ratings(files[0], encoding=encoding)
        return PuzyrevTables(workspace, rated, models).report()


def _present(data: Source | None, names: list[str]) -> list[Source]:
    return [Path(data, name) for name in names if data and Path(data, name).exists()]


def _jana_vectors(name: Architecture, preset: Preset) -> VectorSettings:
    """Outside the paper preset, the paper's dimensions with the lighter training of `embed`."""
    if preset == "paper":
        return config.PAPER_VECTORS[name]
    settings = replace(config.VECTORS[name], dim=config.PAPER_VECTORS[name].dim)
    return replace(settings, sample=_SAMPLE) if name in get_args(config.Objective) else settings


def _puzyrev_vectors(preset: Preset) -> dict[str, VectorSettings]:
    """Outside the paper preset, a small corpus gets the subsampling, rate and epochs of `embed`."""
    fasttext = config.PAPER_VECTORS["fasttext"]
    if preset != "paper":
        ours = config.VECTORS["fasttext"]
        fasttext = replace(
            fasttext, sample=ours.sample, rate=ours.rate, enough_words=ours.enough_words
        )
    return {
        "fasttext": fasttext,
        "cbow": replace(fasttext, architecture="cbow"),
        "fasttext, no phrase n-grams": replace(fasttext, phrase_ngrams=False),
    }
