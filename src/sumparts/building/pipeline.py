"""The stages of a build, in order. Each is kept under a fingerprint of what it is made from."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from typing import Any

import polars as pl

from sumparts.building.evidence import Evidence, place_words
from sumparts.building.phrase_lists import PhraseLists
from sumparts.config import BuildSettings
from sumparts.corpus.intake import Intake, write_corpus
from sumparts.corpus.shards import Corpus
from sumparts.embeddings.poincare import train_poincare
from sumparts.embeddings.training import corpus_trainer
from sumparts.execution.cache import Cache, entry_files, link_or_copy
from sumparts.execution.fingerprints import files_fingerprint
from sumparts.execution.workers import Workers
from sumparts.formats.dictionaries import hypernym_pairs
from sumparts.formats.pairs import NO_PAIRS, read_pair_batches
from sumparts.formats.streams import Source
from sumparts.hypernyms.hearst import count_pairs
from sumparts.hypernyms.ranking import rank_pairs
from sumparts.hypernyms.selection import Hierarchy
from sumparts.languages import Language
from sumparts.languages.universal import Universal
from sumparts.lexicon import Lexicon
from sumparts.model.folder import Folder
from sumparts.model.paper import Targets, by_key
from sumparts.model.store import Store
from sumparts.phrases import inventory
from sumparts.phrases.parts import find_parts
from sumparts.scoring.blend import fit_blend
from sumparts.signals.catalogue import PAPER, TRIPLE
from sumparts.signals.hypernymy import HypernymSets
from sumparts.vectors import Vectors

_FIELDS = "fields.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PairLists:
    """Files of hypernym pairs, which may be too large to hold."""

    batches: Iterable[pl.DataFrame] = ()
    origin: str = ""

    @classmethod
    def open(cls, files: Sequence[Source], encoding: str | None, code: str) -> PairLists:
        """The first batch of each is read at once, so that a mistake is found before the corpus."""
        readers = [read_pair_batches(file, encoding, code) for file in files]
        started = [chain([next(reader)], reader) for reader in readers]
        return cls(chain(*started), files_fingerprint(files))


@dataclass(frozen=True)
class Extras:
    """What a build is given besides its corpus and its dictionaries."""

    phrases: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    pairs: PairLists = field(default_factory=PairLists)
    vectors: Vectors | None = None
    """In place of training."""
    word_vectors: Vectors | None = None
    """Beside the trained ones, in the word space."""


@dataclass
class Pipeline:
    folder: Folder
    cache: Cache
    workers: Workers
    intake: Intake
    settings: BuildSettings
    lexicon: Lexicon
    base: Store | None
    """The model whose words, evidence and scorer this one adds to."""
    seed: int = 0
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def language(self) -> Language:
        assert self.intake.language
        return self.intake.language

    def run(self, files: list[Source], extras: Extras) -> dict[str, Any]:
        """Fill the folder, and return the fields of its manifest."""
        corpus = self._read_corpus(files)
        mined = self._mine(corpus, extras.phrases)
        pairs = self._rank_pairs(corpus, extras.pairs)
        vectors = self._train_vectors(corpus, mined, extras.vectors)
        words = self._place_words(corpus, mined, pairs, vectors, extras)
        ball = self._train_ball(words, pairs)
        signals = self._gather_signals(corpus, words, vectors, ball)
        for file in (f for s in (pairs, vectors, ball, signals) for f in entry_files(s.path)):
            if file.name not in (_FIELDS, "top.parquet"):
                link_or_copy(file, self.folder.path / file.name)
        paper = signals.scan_table("phrases").select("cosine", "poincare").collect()
        cosine, hypernymy = (column.to_numpy() for column in paper)
        blend = fit_blend(
            cosine, hypernymy, self.settings.alpha, as_published=self.settings.as_published
        )
        size = words.scan_table("phrases").select(pl.len()).collect().item()
        return {
            **json.loads((signals.path / _FIELDS).read_bytes()),
            "language": self.language.code,
            "settings": {**asdict(self.settings), "seed": self.seed},
            "blend": asdict(blend),
            "corpus": {**corpus.index.sum().row(0, named=True), "phrases": size},
            "seconds": self.seconds,
        }

    def gather(self, files: list[Source]) -> dict[str, Any]:
        """Like `run`, but only what the base's scorer needs: nothing is trained, and the papers'
        signals stay null."""
        assert self.base
        corpus = self._read_corpus(files)
        counts = corpus.word_counts()
        found = self._lists.mine(corpus, counts, Extras().phrases)
        space = place_words(corpus, counts, [], self.lexicon, self.settings, self.base, self.seed)
        no_pairs = NO_PAIRS.with_columns(hyponym_text="hyponym").lazy()
        phrases = self._lists.complete(list(found), counts, no_pairs, space)
        paper = self.base.phrases.select(*PAPER, *TRIPLE).clear(len(phrases))
        parts = find_parts(phrases["phrase"], self.language, space.table)
        evidence = Evidence(corpus, space, self.lexicon, self.language)
        return self.base.manifest | evidence.write(
            self.folder, phrases.hstack(paper), parts, self.base
        )

    def _stage(self, name: str, inputs: object, fill: Callable[[Folder], object]) -> Folder:
        """`inputs` are all that the stage depends on, besides the corpus, the dictionaries and the
        base. An earlier stage counts by its name."""
        start, found = time.perf_counter(), self.cache.find(self.cache.name(name, inputs))
        entry = found or self.cache.entry(name, inputs, lambda path: fill(Folder(path)))
        self.cache.keep(entry)
        self.seconds[name] = round(time.perf_counter() - start, 1)
        log.info(f"{name}: {'done before' if found else f'{self.seconds[name]} s'}")
        return Folder(entry)

    @property
    def _lists(self) -> PhraseLists:
        return PhraseLists(self.language, self.settings, self.lexicon, self.base)

    def _read_corpus(self, files: list[Source]) -> Corpus:
        start, folder = time.perf_counter(), self.folder.path / "corpus"
        corpus = write_corpus(files, folder, self.intake, self.workers, self.cache)
        if isinstance(self.language, Universal):
            # Its keys were learned just now, from the corpus.
            self.folder.write_table("forms", self.language.words.table)
            senses = self.lexicon.senses
            keys = self.language.normalise(senses["headword"])
            self.lexicon = Lexicon(senses.with_columns(key=keys))
        base = self.base and self.base.manifest
        self.cache = self.cache.within(corpus.origin, self.lexicon, base)
        self.seconds["intake"] = round(time.perf_counter() - start, 1)
        log.info(f"intake: {self.seconds['intake']} s")
        return corpus

    def _mine(self, corpus: Corpus, given: pl.Series) -> Folder:
        def fill(folder: Folder) -> None:
            counts = corpus.word_counts()
            joined, others = self._lists.mine(corpus, counts, given)
            for name, table in {"counts": counts, "joined": joined, "others": others}.items():
                folder.write_table(name, table)

        settings = self.settings
        floors = settings.min_phrase_count, settings.join_count(corpus.token_count)
        return self._stage(
            "phrases", (given, floors, settings.max_phrases, settings.as_published), fill
        )

    def _rank_pairs(self, corpus: Corpus, listed: PairLists) -> Folder:
        hearst, language = self.settings.pairs.hearst, self.language

        def fill(folder: Folder) -> None:
            found = count_pairs(corpus, language) if hearst else ()
            batches = chain(listed.batches, [hypernym_pairs(self.lexicon.senses)], found)
            rank_pairs(batches, language, self.workers, folder.path / "pairs.parquet")

        return self._stage("hypernyms", (hearst, listed.origin), fill)

    def _train_vectors(self, corpus: Corpus, mined: Folder, own: Vectors | None) -> Folder:
        settings, as_published = self.settings.vectors, self.settings.as_published
        inputs = own or (mined.path.name, settings, as_published, self.seed, self.workers.repeats)

        def train() -> Vectors:
            with corpus_trainer(
                corpus, mined.read_table("counts"), mined.read_table("joined")["key"],
                min_count=settings.min_count, leftmost=as_published, seed=self.seed,
            ) as trainer:  # fmt: skip
                return trainer.train(
                    settings, None if as_published else 1, self.cache.within(inputs)
                )

        def fill(folder: Folder) -> None:
            folder.write_vectors("vectors", by_key(own, self.language) if own else train())

        return self._stage("vectors", inputs, fill)

    def _place_words(
        self, corpus: Corpus, mined: Folder, pairs: Folder, vectors: Folder, extras: Extras
    ) -> Folder:
        """The word space, and the final list of phrases: those whose words are in it."""
        settings = self.settings

        def fill(folder: Folder) -> None:
            counts, found = mined.read_table("counts"), map(mined.read_table, ("joined", "others"))
            own = [inventory.keyed(extras.vectors.keys, self.language)] if extras.vectors else []
            sources = [vectors.read_vectors("vectors"), *filter(None, [extras.word_vectors])]
            space = place_words(
                corpus, counts, sources, self.lexicon, settings, self.base, self.seed
            )
            phrases = self._lists.complete([*found, *own], counts, pairs.scan_table("pairs"), space)
            folder.write_table("phrases", phrases)
            folder.write_space(space)

        stages = [stage.path.name for stage in (mined, pairs, vectors)]
        limits = settings.vectors.min_count, settings.max_words
        return self._stage("words", (stages, limits, extras.word_vectors, self.seed), fill)

    def _train_ball(self, words: Folder, pairs: Folder) -> Folder:
        settings = self.settings

        def fill(folder: Folder) -> None:
            targets = pl.concat(words.read_table(name)["key"] for name in ("phrases", "words"))
            hierarchy = Hierarchy.of(pairs.scan_table("pairs"), targets, settings.pairs)
            ball = train_poincare(
                hierarchy.edges, settings.poincare, threads=self.workers.threads, seed=self.seed
            )
            folder.write_vectors("ball", ball)
            folder.write_table("top", hierarchy.top)
            named = hierarchy.top.select(key="hyponym", hypernym="hypernym_text")
            if self.base:
                named = pl.concat([named, self.base.hypernyms]).unique(maintain_order=True)
            folder.write_table("hypernyms", named.sort("key", maintain_order=True))

        inputs = words.path.name, settings.pairs, settings.poincare, self.workers.repeats
        return self._stage("ball", inputs, fill)

    def _gather_signals(
        self, corpus: Corpus, words: Folder, vectors: Folder, ball: Folder
    ) -> Folder:
        def fill(folder: Folder) -> None:
            phrases, space = words.read_table("phrases"), words.read_space()
            parts = find_parts(phrases["phrase"], self.language, space.table)
            known = Targets(phrases["key"], parts, space.table["key"])
            paper = known.distributional(vectors.read_vectors("vectors"))
            sets = HypernymSets.of(ball.read_table("top"), ball.read_vectors("ball"))
            paper = paper.hstack(known.hypernymy(sets, as_published=self.settings.as_published))
            del sets
            evidence = Evidence(corpus, space, self.lexicon, self.language)
            fields = evidence.write(folder, phrases.hstack(paper), parts, self.base)
            (folder.path / _FIELDS).write_text(json.dumps(fields))

        return self._stage("signals", ball.path.name, fill)
