"""The stages of a build, in order. Text is read once; the later stages read its shards."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

import polars as pl

from sumparts.config import BuildSettings
from sumparts.corpus.shards import Corpus, write_corpus
from sumparts.embeddings.poincare import train_poincare
from sumparts.embeddings.training import corpus_trainer
from sumparts.formats.pairs import NO_PAIRS
from sumparts.formats.streams import Source
from sumparts.hypernyms.hearst import count_pairs
from sumparts.languages import Language
from sumparts.languages.universal import Universal
from sumparts.lexicon import Lexicon
from sumparts.model import evidence
from sumparts.model.folder import Folder
from sumparts.model.paper import Hierarchy, Targets, by_key, order_pairs
from sumparts.model.queries import stored_rows
from sumparts.model.store import Store, write_phrases, write_scorer, write_space
from sumparts.phrases import inventory
from sumparts.phrases.candidates import mine_candidates
from sumparts.phrases.parts import Parts, find_parts
from sumparts.scoring.blend import fit_blend
from sumparts.scoring.unsupervised import measure_norms
from sumparts.signals.catalogue import PAPER, SKETCH, STORED, TRIPLE, from_stored, pool
from sumparts.signals.hypernymy import HypernymSets
from sumparts.signals.register import register_signals
from sumparts.signals.space import WordSpace
from sumparts.vectors import Vectors

# The formula is centred on the phrases of the dictionaries, if there are this many.
_FEWEST_DEFINED = 100

log = logging.getLogger(__name__)


@dataclass
class Pipeline:
    folder: Folder
    language: Language
    settings: BuildSettings
    lexicon: Lexicon
    base: Store | None
    """The model whose words, evidence and scorer this one adds to."""
    threads: int
    seed: int
    spacy: str | None = None
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def literal(self) -> bool:
        return self.settings.preset == "paper"

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = round(time.perf_counter() - start, 1)
        log.info(f"{name}: {self.seconds[name]} s")

    def run(
        self,
        files: list[Source],
        encoding: str | None,
        given: pl.Series,
        listed_pairs: list[pl.DataFrame],
        word_vectors: Vectors | None,
        own_vectors: Vectors | None,
    ) -> dict[str, Any]:
        """Fill the folder, and return the fields of its manifest."""
        with self.stage("intake"):
            corpus = self._read_corpus(files, encoding)
        with self.stage("phrases"):
            counts = corpus.word_counts()
            joined, others = self._find_phrases(corpus, counts, given)
        with self.stage("vectors"):
            if own_vectors:
                others = pl.concat([others, inventory.keyed(own_vectors.keys, self.language)])
                vectors = by_key(own_vectors, self.language)
            else:
                vectors = self._train_vectors(corpus, counts, joined)
            self.folder.write_vectors("vectors", vectors)
            vectors = self.folder.read_vectors("vectors")
        with self.stage("hypernyms"):
            found = [count_pairs(corpus, self.language)] if self.settings.pairs.hearst else []
            pairs = pl.concat([NO_PAIRS, *listed_pairs, *found], how="diagonal_relaxed")
        with self.stage("words"):
            space = self._place_words(corpus, counts, [vectors, *filter(None, [word_vectors])])
            phrases, parts = self._list_phrases([joined, others], counts, pairs, space)
        with self.stage("ball"):
            targets = pl.concat([phrases["key"], space.table["key"]])
            sets = self._train_ball(order_pairs(pairs, self.language), targets)
        with self.stage("signals"):
            known = Targets(phrases["key"], parts, space.table["key"])
            hypernyms = known.hypernymy(sets, literal=self.literal)
            paper = known.distributional(vectors).hstack(hypernyms)
            del vectors
            manifest = self._write_evidence(corpus, phrases.hstack(paper), parts, space)
        cosine, hypernymy = (paper[name].to_numpy() for name in ("cosine", "poincare"))
        return {
            **manifest,
            "language": self.language.code,
            "settings": {**asdict(self.settings), "seed": self.seed},
            "blend": asdict(
                fit_blend(cosine, hypernymy, self.settings.alpha, literal=self.literal)
            ),
            "corpus": {**corpus.index.sum().row(0, named=True), "phrases": len(phrases)},
            "seconds": self.seconds,
        }

    def gather(self, files: list[Source], encoding: str | None) -> dict[str, Any]:
        """Like `run`, but only what the base's scorer needs: nothing is trained, and the papers'
        signals stay null."""
        assert self.base
        corpus = self._read_corpus(files, encoding)
        counts = corpus.word_counts()
        found = self._find_phrases(corpus, counts, pl.Series(dtype=pl.String))
        space = self._place_words(corpus, counts, [])
        phrases, parts = self._list_phrases(list(found), counts, NO_PAIRS, space)
        paper = self.base.phrases.select(*PAPER, *TRIPLE).clear(len(phrases))
        return self.base.manifest | self._write_evidence(
            corpus, phrases.hstack(paper), parts, space
        )

    def _read_corpus(self, files: list[Source], encoding: str | None) -> Corpus:
        corpus = write_corpus(
            files, self.folder.path / "corpus", self.language, threads=self.threads,
            encoding=encoding, spacy=self.spacy,
        )  # fmt: skip
        if isinstance(self.language, Universal):
            # Its keys were learned just now, from the corpus.
            self.folder.write_table("forms", self.language.words.table)
            senses = self.lexicon.senses
            keys = self.language.normalise(senses["headword"])
            self.lexicon = Lexicon(senses.with_columns(key=keys))
        return corpus

    def _find_phrases(
        self, corpus: Corpus, counts: pl.DataFrame, given: pl.Series
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The phrases to train as single tokens, and the others to gather evidence for."""
        mined = mine_candidates(corpus, self.language, counts, self.settings.min_phrase_count)
        headwords = self.lexicon.senses["headword"]
        listed = others = inventory.keyed(
            headwords.filter(~headwords.str.contains(r"\s\p{Lu}")), self.language
        )
        if self.base:
            known = self.base.phrases.with_columns(pl.coalesce("phrase", "key"))
            known = known.filter(inventory.count_phrases(corpus, known["key"]) > 0)
            others = pl.concat([listed, known.select("key", "phrase")])
            if not self.literal:
                in_lexicon = pl.max_horizontal("in_wordnet", "in_dictionary") > 0
                known = known.filter(in_lexicon, pl.col("key").str.contains(" "))
                listed = pl.concat([listed, known.select("key", "phrase")])
        listed = inventory.noun_phrases(listed, counts, self.language)
        wanted = [inventory.keyed(given, self.language), listed]
        frequent = pl.col("frequency") >= self.settings.join_count(corpus.token_count)
        spelled = pl.concat(wanted).update(mined.select("key", "phrase"), on="key")
        joined = inventory.make_inventory(mined.filter(frequent), spelled)
        return joined, pl.concat([mined.select("key", "phrase"), others])

    def _train_vectors(
        self, corpus: Corpus, counts: pl.DataFrame, phrases: pl.DataFrame
    ) -> Vectors:
        settings = self.settings.vectors
        with corpus_trainer(
            corpus, counts, phrases["key"], min_count=settings.min_count, leftmost=self.literal,
            seed=self.seed, beside=self.folder.path,
        ) as trainer:  # fmt: skip
            return trainer.train(settings, None if self.literal else 1)

    def _place_words(
        self, corpus: Corpus, counts: pl.DataFrame, sources: list[Vectors]
    ) -> WordSpace:
        floor = min(self.settings.vectors.min_count, self.settings.min_phrase_count)
        wanted, most = counts.filter(pl.col("count") >= floor)["key"], self.settings.max_words
        if self.base:
            return evidence.extend_space(self.base.space, wanted, corpus)
        space = evidence.new_space(counts, self.lexicon, sources, most, self.seed)
        # The words of every mined phrase get a place, though some are too rare to be trained.
        return space if most else evidence.extend_space(space, wanted, corpus)

    def _list_phrases(
        self, found: list[pl.DataFrame], counts: pl.DataFrame, pairs: pl.DataFrame, space: WordSpace
    ) -> tuple[pl.DataFrame, Parts]:
        """Add closed compounds and phrases with hypernyms; keep those whose words are known."""
        count, headwords = pl.col("count"), self.lexicon.senses
        common = counts.filter(
            count >= self.settings.min_phrase_count, pl.col("capitalised") < 0.8 * count
        )
        words = [
            common["key"],
            headwords.filter(pl.col("headword").str.contains(r"^\p{Ll}+$"))["key"],
        ]
        hyponyms = pairs.group_by("hyponym", maintain_order=True).agg(count.sum())
        phrases = pl.concat(
            [
                *found,
                inventory.closed_compounds(pl.concat(words), self.language, space.table),
                inventory.keyed(hyponyms.filter(count > 1)["hyponym"].sort(), self.language),
            ]
        ).unique("key", keep="first")
        reasons = find_parts(phrases["phrase"], self.language, space.table).phrases["reason"]
        phrases = phrases.filter(reasons.is_null()).sort("key")
        return phrases, find_parts(phrases["phrase"], self.language, space.table)

    def _train_ball(self, pairs: pl.DataFrame, targets: pl.Series) -> HypernymSets:
        hierarchy = Hierarchy.of(pairs, targets, self.settings.pairs)
        ball = train_poincare(
            hierarchy.edges, self.settings.poincare, threads=self.threads, seed=self.seed
        )
        self.folder.write_vectors("ball", ball)
        self.folder.write_table("pairs", pairs)
        named = hierarchy.top.select(key="hyponym", hypernym="hypernym_text")
        if self.base:
            named = pl.concat([named, self.base.hypernyms]).unique(maintain_order=True)
        self.folder.write_table("hypernyms", named.sort("key", maintain_order=True))
        return HypernymSets.of(hierarchy.top, ball)

    def _write_evidence(
        self, corpus: Corpus, phrases: pl.DataFrame, parts: Parts, space: WordSpace
    ) -> dict[str, Any]:
        keys, base = phrases["key"], self.base
        signals, reading = evidence.gather_evidence(
            corpus, keys, parts, space, self.lexicon, self.language
        )
        if base is None:
            learned = evidence.learn_from_inventory(signals, reading, parts, space, self.lexicon)
            table = phrases.hstack(learned.signals).with_columns(hypernym_likeness="poincare")
            write_phrases(self.folder, table)
            write_space(self.folder, learned.space, learned.register, learned.partners)
            defined = table.drop_nulls("definition")
            return {"norms": measure_norms(defined if len(defined) >= _FEWEST_DEFINED else table)}

        # The papers' signals come from this corpus alone; the scorer's are pooled with the base's.
        inherited = [*STORED, "uses", *SKETCH]
        signals = signals.hstack(register_signals(reading.contexts, base.register))
        pooled = pool(stored_rows(base, keys).select(inherited), signals)
        own = phrases.hstack(pooled).with_columns(
            signals["frequency"], *(pl.coalesce(name, signals[name]) for name in SKETCH)
        )
        rest = base.phrases.select("key", "phrase", *inherited).join(phrases, on="key", how="anti")
        rest = rest.with_columns(from_stored(STORED), frequency=0)
        write_phrases(self.folder, pl.concat([own, rest], how="diagonal_relaxed"))
        write_space(self.folder, space, base.register, base.partners)
        manifest = {name: base.manifest.get(name) for name in ("norms", "attribution")}
        return {**manifest, "scorer": base.scorer and write_scorer(self.folder, base.scorer)}
