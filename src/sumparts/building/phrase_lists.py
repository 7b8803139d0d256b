"""Which phrases a build trains as single tokens, and which it gathers evidence for."""

from dataclasses import dataclass

import polars as pl

from sumparts.config import BuildSettings
from sumparts.corpus.shards import Corpus
from sumparts.languages import Language
from sumparts.lexicon import Lexicon
from sumparts.model.store import Store
from sumparts.phrases import inventory
from sumparts.phrases.candidates import mine_candidates
from sumparts.phrases.parts import find_parts
from sumparts.signals.space import WordSpace


@dataclass(frozen=True)
class PhraseLists:
    """Each list has the columns `key` and `phrase`."""

    language: Language
    settings: BuildSettings
    lexicon: Lexicon
    base: Store | None

    def mine(
        self, corpus: Corpus, counts: pl.DataFrame, given: pl.Series
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The phrases to train as single tokens, and the others to gather evidence for."""
        language, settings = self.language, self.settings
        mined = mine_candidates(
            corpus, language, settings.min_phrase_count, settings.max_phrases, counts
        )
        headwords = self.lexicon.senses["headword"]
        listed = others = inventory.keyed(
            headwords.filter(~headwords.str.contains(r"\s\p{Lu}")), language
        )
        if self.base:
            known = self.base.phrases.with_columns(pl.coalesce("phrase", "key"))
            known = known.filter(inventory.count_phrases(corpus, known["key"]) > 0)
            others = pl.concat([listed, known.select("key", "phrase")])
            if not settings.as_published:
                in_lexicon = pl.max_horizontal("in_wordnet", "in_dictionary") > 0
                known = known.filter(in_lexicon, pl.col("key").str.contains(" "))
                listed = pl.concat([listed, known.select("key", "phrase")])
        listed = inventory.noun_phrases(listed, counts, language)
        wanted = [inventory.keyed(given, language), listed]
        frequent = pl.col("frequency") >= settings.join_count(corpus.token_count)
        spelled = pl.concat(wanted).update(mined.select("key", "phrase"), on="key")
        joined = inventory.make_inventory(mined.filter(frequent), spelled)
        return joined, pl.concat([mined.select("key", "phrase"), others])

    def complete(
        self, found: list[pl.DataFrame], counts: pl.DataFrame, pairs: pl.LazyFrame, space: WordSpace
    ) -> pl.DataFrame:
        """Add closed compounds and phrases with hypernyms; keep those whose words are known."""
        count, headwords = pl.col("count"), self.lexicon.senses
        common = counts.filter(
            count >= self.settings.min_phrase_count, pl.col("capitalised") < 0.8 * count
        )
        words = [
            common["key"],
            headwords.filter(pl.col("headword").str.contains(r"^\p{Ll}+$"))["key"],
        ]
        phrases = pl.concat(
            [
                *found,
                inventory.closed_compounds(pl.concat(words), self.language, space.table),
                inventory.keyed(self._hyponyms(pairs), self.language),
            ]
        ).unique("key", keep="first")
        reasons = find_parts(phrases["phrase"], self.language, space.table).phrases["reason"]
        return phrases.filter(reasons.is_null()).sort("key")

    def _hyponyms(self, pairs: pl.LazyFrame) -> pl.Series:
        """The phrases that were extracted more than once, or the commonest of very many."""
        counted = (
            pairs.filter(pl.col("hyponym").str.contains(" ", literal=True))
            .group_by("hyponym_text")
            .agg(pl.col("count").sum())
            .filter(pl.col("count") > 1)
        )
        commonest = counted.top_k(self.settings.max_phrases, by=["count", "hyponym_text"])
        return commonest.collect()["hyponym_text"].sort()
