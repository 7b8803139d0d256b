"""`build`: check the inputs, run the pipeline, and put the model in place."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from sumparts.config import BuildSettings, check_range, preset_settings
from sumparts.errors import UsageError
from sumparts.execution import thread_count
from sumparts.formats.corpus import corpus_files
from sumparts.formats.dictionaries import hypernym_pairs
from sumparts.formats.pairs import read_pairs
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source, Sources, file_digest, source_list, source_name
from sumparts.formats.vectors import read_vectors
from sumparts.languages import get_language
from sumparts.lexicon import Lexicon
from sumparts.model.folder import Folder, new_model
from sumparts.model.model import Model, load
from sumparts.model.pipeline import Pipeline
from sumparts.model.store import BUNDLED, Store
from sumparts.vectors import Vectors


def build(
    corpus: Sources,
    target: Source,
    *,
    lang: str = "en",
    spacy: str | None = None,
    phrases: Source | None = None,
    pairs: Sources = (),
    vectors: Source | None = None,
    dictionaries: Sources = (),
    idioms: Sources = (),
    word_vectors: Vectors | None = None,
    settings: BuildSettings | str = "default",
    threads: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
) -> Model:
    """Build a model from text files and folders, and write it to the folder `target`.

    `phrases`, `pairs`, `dictionaries` and `idioms` name further input files, and `vectors` one
    that takes the place of training. `settings` may be the name of a preset. `word_vectors` are
    set beside the trained ones in a standalone model. `spacy` names a pipeline to tag raw text.
    """
    language, threads = get_language(lang), thread_count(threads)
    settings = preset_settings(settings) if isinstance(settings, str) else settings
    check_range("seed", seed, 0)
    Folder(Path(target)).check_replaceable()
    # The small inputs are read first, so that a mistake in one is found at once.
    files = corpus_files(corpus)
    pairs, dictionaries, idioms = map(source_list, [pairs, dictionaries, idioms])
    given = (
        read_phrases(phrases, encoding).cells["phrase"] if phrases else pl.Series(dtype=pl.String)
    )
    lexicon = Lexicon.read(dictionaries, idioms, language, encoding)
    listed_pairs = [read_pairs(source, encoding, language.code) for source in pairs]
    listed_pairs.append(hypernym_pairs(lexicon.senses))
    own_vectors = read_vectors(vectors, encoding) if vectors else None

    if not (BUNDLED / language.code).is_dir():
        settings = replace(settings, standalone=True)
    base = None if settings.standalone else Store(BUNDLED / language.code)
    if word_vectors and base:
        raise UsageError("word_vectors need a standalone model; set standalone in the settings")

    with new_model(Path(target)) as folder:
        run = Pipeline(folder, language, settings, lexicon, base, threads, seed, spacy)
        manifest = run.run(files, encoding, given, listed_pairs, word_vectors, own_vectors)
        inputs = [*files, *dictionaries, *idioms, *pairs, *filter(None, [phrases, vectors])]
        folder.write_manifest({**manifest, "inputs": [_fingerprint(file) for file in inputs]})
    return load(Path(target))


def _fingerprint(source: Source) -> dict[str, str | None]:
    return {"name": Path(source_name(source)).name, "sha256": file_digest(source)}
