"""`Model` and `load`. A method imports what it alone needs, so that scoring starts quickly."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from sumparts.arguments import one_or_many, paired, phrases_and_sentences, strings
from sumparts.config import ConcordanceOrder, ConcordanceSettings, ScanSettings
from sumparts.errors import DataError, UsageError
from sumparts.execution import thread_count
from sumparts.model.methods import score_phrases
from sumparts.model.store import BUNDLED, Store
from sumparts.records import Explanation, ExportFormat, Kind, Markup, Method
from sumparts.scoring.interface import PhraseScorer

if TYPE_CHECKING:
    from sumparts.discovery.survey import Survey


class Model(PhraseScorer):
    """Scores, explains, finds and exports phrases. Get one from `load`, `build` or `fit`.

    Wherever a method takes `threads`, the default is every core.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._survey: Survey | None = None

    def __repr__(self) -> str:
        return f"sumparts.load({str(self.store.path)!r})"

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """Score a list of phrases, from 0 (idiomatic) to 1 (literal).

        Args:
            phrases: In any case or inflection.
            method: "default", "unsupervised", or one of the papers' raw measures.
            sentences: One for each row. All those of a phrase are pooled as evidence for it.

        Returns:
            A row for each phrase, in order, with the fields of `Score`. A phrase that cannot be
            scored has a null `score` and a `reason`.
        """
        typed, given = phrases_and_sentences(phrases, sentences)
        return score_phrases(self.store, typed, method, given)

    def explain(self, phrase: str, *, examples: int = 3) -> Explanation:
        """Show what each kind of evidence added to a phrase's score, and the evidence itself.

        Args:
            phrase: In any case or inflection.
            examples: How many sentences to give, if the model holds its corpus.
        """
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
        """Find every use of some phrases in the model's corpus. A bundled model has none.

        Args:
            phrases: One or several. Any inflection of them is found.
            limit: Keep only the first so many uses of each phrase.
            width: The most tokens on each side, within the sentence.
            sort: "left" and "right" sort by the nearest word on that side.

        Returns:
            A row for each use: `phrase`, `document`, `left`, `match`, `right` and `sentence`.
        """
        from sumparts.phrases.concordance import concordance

        settings = ConcordanceSettings(limit, width, sort)
        if self.store.corpus is None:
            raise DataError(
                f"{self.store.path}: this model holds no text; build one from your corpus, "
                "or search the text itself with --corpus"
            )
        corpus = self.store.corpus.on_threads(threads)
        return concordance(corpus, self.store.language, one_or_many(phrases), settings)

    def scan(
        self,
        text: str,
        *,
        markup: Markup = "text",
        threshold: float = ScanSettings.threshold,
        max_literal: float = ScanSettings.max_literal,
        allow: Iterable[str] = (),
        phrases: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> pl.DataFrame:
        """Find the idiomatic phrases of a text, and judge each use in its sentence.

        Args:
            text: A whole document.
            markup: How the text is written. Only its prose is read.
            threshold: Report phrases that score this or less.
            max_literal: Report uses whose `literal_here` is this or less.
            allow: Phrases to pass over.
            phrases: Phrases to find instead, whatever their scores.

        Returns:
            A row for each use: its `line` and `column`, the offsets `start` and `end` into `text`,
            the `text` found there, the `phrase` with its `score`, and `literal_here` from 0 to 1.
        """
        from sumparts.formats.documents import parse_document
        from sumparts.scanning.documents import all_findings, scan_documents
        from sumparts.scanning.finding import Finder

        text = strings([text], "text")[0] or ""
        finder = Finder.of(self.store, ScanSettings(threshold, max_literal), allow, phrases)
        documents = [parse_document(text, markup)]
        return all_findings(scan_documents(finder, documents, thread_count(threads)))

    def scan_sentences(
        self, phrases: Iterable[str | None], sentences: Iterable[str | None]
    ) -> pl.DataFrame:
        """Judge how literally each phrase is meant in its own sentence.

        Returns:
            A row for each pair: `start`, `end` and `text` of the first use, `phrase`, `score`,
            `literal_here`, and the `reason` if any of these is null.
        """
        from sumparts.scanning.sentences import scan_sentences

        return scan_sentences(self.store, *paired(phrases, sentences))

    def survey(self, threads: int | None = None) -> Survey:
        """What `discover` and `export` choose from. The first call reads the whole corpus."""
        from sumparts.discovery.survey import Survey

        self.store.check_unchanged()  # A survey points into the corpus files.
        self._survey = self._survey or Survey.of(self.store, threads)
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
        """List the least literal phrases of the model's corpus, without names and fragments.

        Args:
            top: How many phrases to list; None for all.
            kind: Another list, such as the "names" that were set aside, or "all".
            unlisted: Keep only phrases that no dictionary of the model has.
            min_count: The fewest uses; by default 1, or 3 for an unlisted phrase.
            examples: How many sentences to give for each phrase.

        Returns:
            A row for each phrase, the least literal first: the fields of `Score`, with
            `frequency`, `documents`, `kind`, `listed`, `raw_score`, `forms` and `examples`.
        """
        from sumparts.discovery.survey import check_selection

        check_selection(top, kind, min_count, examples)
        return self.survey(threads).select(top, kind, unlisted, min_count, examples)

    def export(
        self,
        to: ExportFormat,
        path: str | os.PathLike[str] | None,
        *,
        threshold: float | None = None,
        top: int | None = None,
        decisions: str | os.PathLike[str] | pl.DataFrame | None = None,
        threads: int | None = None,
    ) -> pl.DataFrame:
        """Write the phrases that `discover` lists as a glossary, as rules, or joined in the corpus.

        Args:
            to: The format.
            path: The file to write; None for standard output.
            threshold: Take phrases that score this or less; by default 0.5.
            top: Take the least literal so many.
            decisions: A project file of the workbench, or a table of `phrase` and `decision`.
                Only accepted phrases are then written, unless `threshold` or `top` adds
                undecided ones.

        Returns:
            A row for each phrase that was written.
        """
        from sumparts.exports.decisions import read_decisions
        from sumparts.exports.entries import Selection, choose_entries
        from sumparts.exports.writing import check_source, check_target, write_entries

        target = None if path is None else Path(path)
        check_target(to, target)
        check_source(to, self.store)
        if decisions is not None and not isinstance(decisions, pl.DataFrame):
            if target and target.resolve() == Path(decisions).resolve():
                raise UsageError(f"{path} holds the decisions; choose another place to write")
            decisions = read_decisions(decisions, self.store.language)
        selection = Selection(threshold, top, decisions)
        entries = choose_entries(self.store, partial(self.survey, threads), selection, threads)
        write_entries(self.store, entries, to, target)
        return entries


def load(model: str | os.PathLike[str] = "en") -> Model:
    """Open a bundled model by its language code ("en" or "ru"), or a model folder by its path.

    This is quick: the model's tables are read when they are first needed.
    """
    if isinstance(model, str) and model.isalpha() and len(model) <= 3:
        if (BUNDLED / model).is_dir():
            return Model(Store(BUNDLED / model))
        if not Path(model).exists():
            raise UsageError(
                f"no bundled model for --lang {model}; build one and name it with --model, or "
                "score from example sentences with --encoder default"
            )
    return Model(Store(Path(model)))
