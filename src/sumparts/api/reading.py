"""`discover` straight from text, through a model that lasts only as long as it is needed."""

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
    """`model` with the evidence of `corpus` added, for `discover` and `export`; or `model` itself
    if there is no corpus. Nothing is trained, so there is no seed and no `signals.cosine`."""
    base = model if isinstance(model, Model) else load(model)
    if not source_list(corpus):
        yield base
        return
    from sumparts.corpus.intake import Intake
    from sumparts.execution.cache import Cache
    from sumparts.model.pipeline import Pipeline

    files, language = corpus_files(corpus), base.store.language
    with tempfile.TemporaryDirectory(prefix="sumparts-") as path:
        folder, lexicon = Folder(Path(path, "model"), 1), Lexicon.read([], [], language)
        pipeline = Pipeline(
            folder, Cache(Path(path, "cache")), Workers(thread_count(threads)),
            Intake(language, encoding, text_field=text_field), BuildSettings(), lexicon, base.store,
        )  # fmt: skip
        folder.write_manifest(pipeline.gather(files))
        yield load(folder.path)
