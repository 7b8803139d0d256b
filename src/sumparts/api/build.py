"""`build`: check the inputs, run the pipeline, and put the model in place."""

import logging
from dataclasses import replace
from pathlib import Path

import polars as pl

from sumparts.api.model import Model, load
from sumparts.building.drafts import new_model
from sumparts.building.pipeline import Extras, PairLists, Pipeline
from sumparts.config import DEFAULT_MEMORY, BuildSettings, Ray, check_range, preset_settings
from sumparts.corpus.intake import Intake
from sumparts.errors import UsageError
from sumparts.execution.fingerprints import file_digest
from sumparts.execution.starting import start_workers
from sumparts.formats.corpus import corpus_files
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source, Sources, source_list, source_name
from sumparts.formats.vectors import read_vectors
from sumparts.languages import Language, get_language
from sumparts.lexicon import Lexicon
from sumparts.model.store import BUNDLED, Store
from sumparts.phrases.inventory import keyed
from sumparts.phrases.parts import MAX_WORDS
from sumparts.vectors import Vectors

log = logging.getLogger(__name__)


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
    ray: Ray = False,
    memory: float = DEFAULT_MEMORY,
    seed: int = 0,
    encoding: str | None = None,
    text_field: str = "text",
) -> Model:
    """Build a model from your own text, on top of the bundled one for its language if there is one.

    Stages that an earlier build into `target` finished are not run again.

    Args:
        corpus: Files and folders of text, JSONL, Parquet, CoNLL-U or MediaWiki dumps.
        target: The folder to write: a new one, or an earlier model.
        lang: A language code.
        spacy: A spaCy pipeline that tags raw text, in place of our tagger.
        phrases: A file of phrases to add to the mined ones.
        pairs: Files of hypernym pairs to add to the extracted ones.
        vectors: A file of word and phrase vectors, in place of training.
        dictionaries: Files of headwords and definitions.
        idioms: Files that list known idioms.
        word_vectors: For a standalone model, vectors to set beside the trained ones.
        settings: A `sumparts.config.BuildSettings`, or the name of a preset.
        threads: By default every core. With one, the same `seed` gives the same model.
        ray: True to start Ray on this machine, or the address of a cluster.
        memory: The gigabytes that counts may take before they spill to disk.
        encoding: Of the input files; by default UTF-8, or by their byte-order mark.
        text_field: The field or column in which JSONL and Parquet hold the text.

    Returns:
        The new model.
    """
    language = get_language(lang)
    settings = preset_settings(settings) if isinstance(settings, str) else settings
    check_range("seed", seed, 0)
    if not (BUNDLED / language.code).is_dir():
        settings = replace(settings, standalone=True)
    base = None if settings.standalone else Store(BUNDLED / language.code)
    if word_vectors and base:
        raise UsageError("word_vectors need a standalone model; set standalone in the settings")
    files, intake = corpus_files(corpus, text_field), Intake(language, encoding, spacy, text_field)
    pairs, dictionaries, idioms = map(source_list, [pairs, dictionaries, idioms])

    with new_model(Path(target)) as draft:
        # The other inputs are read before the corpus, so that a mistake in one is found at once.
        given = _given_phrases(phrases, language, encoding) if phrases else Extras().phrases
        lexicon = Lexicon.read(dictionaries, idioms, language, encoding)
        listed = PairLists.open(pairs, encoding, language.code)
        own_vectors = read_vectors(vectors, encoding) if vectors else None
        with start_workers(threads, ray, memory, draft.scratch) as workers:
            pipeline = Pipeline(
                draft.folder, draft.cache, workers, intake, settings, lexicon, base, seed
            )
            manifest = pipeline.run(files, Extras(given, listed, own_vectors, word_vectors))
        inputs = [*files, *dictionaries, *idioms, *pairs, *filter(None, [phrases, vectors])]
        draft.folder.write_manifest({**manifest, "inputs": [_described(file) for file in inputs]})
    return load(Path(target))


def _given_phrases(source: Source, language: Language, encoding: str | None) -> pl.Series:
    table = read_phrases(source, encoding)
    phrases = table.cells["phrase"]
    if skipped := len(phrases) - len(keyed(phrases, language)):
        log.warning(
            f"{table.name}: skipped {skipped:,} phrase(s) that are repeats, or do not have 2 to "
            f"{MAX_WORDS} words"
        )
    return phrases


def _described(source: Source) -> dict[str, str | None]:
    return {"name": Path(source_name(source)).name, "sha256": file_digest(source)}
