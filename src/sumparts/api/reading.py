"""`reading`: a temporary model, through which `discover` and `export` work straight from text."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sumparts.api.model import Model, load
from sumparts.config import BuildSettings
from sumparts.execution import thread_count
from sumparts.execution.workers import Workers
from sumparts.formats.corpus import corpus_files
from sumparts.formats.streams import Source, Sources, source_list
from sumparts.lexicon import Lexicon
from sumparts.model.folder import Folder


@contextmanager
def reading(
    corpus: Sources,
    *,
    model: Model | Source = "en",
    threads: int | None = None,
    encoding: str | None = None,
    text_field: str = "text",
) -> Iterator[Model]:
    """A context manager for a temporary model of some text, to `discover` or `export` from.

    It is quicker than `build`, because nothing is trained; so it has no `signals.cosine`.

    Args:
        corpus: Text files and folders. With none, `model` itself is given.
        model: Whose words, evidence and scorer to add to: a model, its folder or a language code.
    """
    base = model if isinstance(model, Model) else load(model)
    if not source_list(corpus):
        yield base
        return
    from sumparts.building.pipeline import Pipeline
    from sumparts.corpus.intake import Intake
    from sumparts.execution.cache import Cache

    files, language = corpus_files(corpus, text_field), base.store.language
    with tempfile.TemporaryDirectory(prefix="sumparts-") as path:
        folder, lexicon = Folder(Path(path, "model"), compression=1), Lexicon.read([], [], language)
        pipeline = Pipeline(
            folder, Cache(Path(path, "cache")), Workers(thread_count(threads)),
            Intake(language, encoding, text_field=text_field), BuildSettings(), lexicon, base.store,
        )  # fmt: skip
        folder.write_manifest(pipeline.gather(files))
        yield load(folder.path)
