"""A model: it scores phrases and explains its scores."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from sumparts.config import ConcordanceOrder, ConcordanceSettings
from sumparts.errors import DataError, UsageError
from sumparts.execution import ordered_map, thread_count
from sumparts.model.methods import score_query
from sumparts.model.queries import look_up
from sumparts.model.scoring import Scoring, one_or_many, paired, rows_of, strings
from sumparts.model.store import BUNDLED, Store
from sumparts.records import Explanation, ExportFormat, Kind, Markup, Method
from sumparts.scanning.settings import ScanSettings

if TYPE_CHECKING:
    from sumparts.discovery.survey import Survey

_BATCH = 50_000


class Model(Scoring):
    def __init__(self, store: Store) -> None:
        self.store = store
        self._survey: Survey | None = None

    def __repr__(self) -> str:
        return f"sumparts.load({str(self.store.folder.path)!r})"

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """A row for each phrase, in order, with the fields of `Score`.

        `sentences` gives one for each row; all those of a phrase are pooled as evidence for it.
        """
        typed, given = rows_of(phrases, sentences)

        def score_batch(batch: pl.Series) -> pl.DataFrame:
            scores = score_query(self.store, look_up(self.store, batch), method, given)
            return batch.to_frame("phrase").hstack(scores)

        # A phrase's sentences may stand anywhere in the input, so they are read in one batch.
        if given is not None or len(typed) <= _BATCH:
            return score_batch(typed)
        from threadpoolctl import threadpool_limits

        self.store.preload()
        batches = (typed.slice(start, _BATCH) for start in range(0, len(typed), _BATCH))
        # Our threads fill the cores, and the linear algebra library's would only wait on them.
        with threadpool_limits(1, "blas"):
            return pl.concat(ordered_map(score_batch, batches, thread_count(None)))

    def explain(self, phrase: str, *, examples: int = 3) -> Explanation:
        """The score, what each kind of evidence added to it, and the evidence itself."""
        from sumparts.model.explaining import explain

        return explain(self.store, self.score(phrase), examples)

    def concordance(
        self,
        phrases: str | Iterable[str | None],
        *,
        limit: int | None = None,
        width: int = ConcordanceSettings.width,
        sort: ConcordanceOrder = "corpus",
        threads: int | None = None,
    ) -> pl.DataFrame:
        """A row for each use in the model's corpus: `phrase`, `document`, `left`, `match`,
        `right` and `sentence`. `limit` keeps the first uses of each phrase."""
        from sumparts.phrases.concordance import concordance

        settings = ConcordanceSettings(limit, width, sort)
        if self.store.corpus is None:
            raise DataError(
                f"{self.store.folder.path}: this model holds no text; build one from your corpus, "
                "or search the text itself with --corpus"
            )
        corpus = self.store.corpus.on_threads(threads)
        typed = one_or_many(phrases)
        return concordance(corpus, self.store.language, typed, settings)

    def scan(
        self,
        text: str,
        *,
        markup: Markup = "text",
        threshold: float = ScanSettings.threshold,
        max_literal: float = ScanSettings.max_literal,
        allow: Iterable[str] = (),
        phrases: Iterable[str] | None = None,
    ) -> pl.DataFrame:
        """A row for each use of a phrase that scores `threshold` or less, or else of `phrases`.

        `start` and `end` are offsets into `text`, and `literal_here` judges that one use.
        """
        from sumparts.formats.documents import parse_document
        from sumparts.scanning.documents import all_findings, scan_documents
        from sumparts.scanning.finding import Finder

        text = strings([text], "text")[0] or ""
        finder = Finder.of(self.store, ScanSettings(threshold, max_literal), allow, phrases)
        return all_findings(scan_documents(finder, [parse_document(text, markup)]))

    def scan_sentences(
        self, phrases: Iterable[str | None], sentences: Iterable[str | None]
    ) -> pl.DataFrame:
        """A row for each phrase and its sentence: where it stands, and how literal it is there."""
        from sumparts.scanning.sentences import scan_sentences

        typed, given = paired(phrases, sentences)
        return scan_sentences(self.store, typed, given)

    def survey(self, threads: int | None = None) -> "Survey":
        """What `discover` and `export` choose from. The first call reads the whole corpus."""
        from sumparts.discovery.survey import Survey

        self._survey = self._survey or Survey.of(self, threads)
        return self._survey

    def discover(
        self,
        top: int | None = 100,
        *,
        kind: Kind = "phrases",
        unlisted: bool = False,
        min_count: int | None = None,
        examples: int = 3,
        threads: int | None = None,
    ) -> pl.DataFrame:
        """The least literal phrases of the model's corpus, with their evidence.

        `kind` chooses another list, such as the names; `unlisted` keeps what no dictionary has.
        """
        from sumparts.discovery.survey import check_selection

        check_selection(top, kind, min_count, examples)
        return self.survey(threads).select(top, kind, unlisted, min_count, examples)

    def export(
        self,
        to: ExportFormat,
        path: str | os.PathLike[str],
        *,
        threshold: float | None = None,
        top: int | None = None,
        decisions: str | os.PathLike[str] | pl.DataFrame | None = None,
        threads: int | None = None,
    ) -> pl.DataFrame:
        """Write the phrases that `discover` lists with a score of `threshold` or less, or those
        that a reviewer accepted, and return them."""
        from sumparts.annotation.decisions import read_decisions
        from sumparts.exports import Selection, export

        if decisions is not None and not isinstance(decisions, pl.DataFrame):
            if Path(path).resolve() == Path(decisions).resolve():
                raise UsageError(f"{path} holds the decisions; choose another place to write")
            decisions = read_decisions(decisions, self.store.language)
        return export(self, to, Path(path), Selection(threshold, top, decisions), threads)


def load(model: str | os.PathLike[str] = "en") -> Model:
    """A bundled model by its language code, or a model folder by its path."""
    if isinstance(model, str) and model.isalpha() and len(model) <= 3:
        if (BUNDLED / model).is_dir():
            return Model(Store(BUNDLED / model))
        if not Path(model).exists():
            raise UsageError(
                f"no bundled model for --lang {model}; build one and name it with --model, or "
                "score from example sentences with --encoder default"
            )
    return Model(Store(Path(model)))
