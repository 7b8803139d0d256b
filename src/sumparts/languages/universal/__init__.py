"""Any language that has no package of its own. Its words are learned from tagged text."""

import logging
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.errors import UsageError
from sumparts.languages.shapes import Shape, usual_spellings
from sumparts.languages.tokens import Tag, Tokens
from sumparts.languages.universal import cues, grammar, spelling
from sumparts.languages.universal.profile import Profile
from sumparts.languages.universal.wordlist import SCHEMA, WordList, learn_words

_FUNCTION_TAGS = [Tag.ADP, Tag.DET, Tag.CCONJ, Tag.PART]
# A profile's word lists count as this many uses in the role that they name.
_LISTED_USES = 3.0

log = logging.getLogger(__name__)


class Universal:
    """Starts with no words. `learn` fills in the word list, once, and keys are fixed from then."""

    prefixes: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    compound_link = ""

    def __init__(self, code: str, words: pl.DataFrame | None = None) -> None:
        self.code, self.profile = code, Profile.of(code)
        self.words = WordList(code, pl.DataFrame(schema=SCHEMA) if words is None else words)

    @property
    def has_learned(self) -> bool:
        return not self.words.table.is_empty()

    @cached_property
    def function_words(self) -> frozenset[str]:
        if self.words.table["tag"].count():
            return frozenset(self.words.table.filter(pl.col("tag").is_in(_FUNCTION_TAGS))["key"])
        listed = self.profile.listed("linking", "prepositions", "articles", "conjunctions")
        return frozenset(self.word_keys(pl.Series(listed, dtype=pl.String)))

    def tokenise(self, text: str) -> Tokens:
        return spelling.tokenise(text, self.profile.elision)

    def split_tokens(self, tokens: Tokens) -> Tokens:
        return spelling.split_tokens(tokens, self.profile.elision)

    def learn(self, shards: Iterable[Tokens]) -> None:
        """Make the word list from shards that `split_tokens` has cut."""
        kind = ["word", "lemma", "tag"]

        def count(tokens: Tokens) -> pl.DataFrame:
            uses = tokens.types.select(
                "tag",
                word=spelling.as_word(pl.col("form")),
                # Korean treebanks list a word's endings in its lemma.
                lemma=spelling.as_word(pl.col("lemma").str.replace(r"\+.+", "")),
                count=np.bincount(tokens.ids, minlength=len(tokens.types)),
                **grammar.count_roles(tokens, grammar.phrase_shapes(tokens, self.profile)),
            )
            return uses.group_by(kind).sum()

        uses = pl.concat(map(count, shards))
        self.words = learn_words(self.code, uses, grammar.default_roles(self.profile))
        vars(self).pop("function_words", None)
        untagged = np.average(uses["tag"].is_null(), weights=uses["count"])
        if 0.1 < untagged < 1:
            log.warning(
                f"{untagged:.0%} of the text has no tags, and takes each word's usual tag in the "
                "rest; --spacy would tag it in context"
            )

    def annotate(self, tokens: Tokens, *, lemmas: bool = True) -> Tokens:
        tokens = self.split_tokens(tokens)
        words = tokens.types.select(spelling.as_word(pl.col("form"))).to_series()
        listed = self.words.rows(words)
        unknown = pl.when(words == "").then(Tag.PUNCT).otherwise(Tag.X)
        types = tokens.types.with_columns(
            pl.coalesce("tag", listed["tag"], unknown).cast(pl.UInt8),
            pl.coalesce("lemma", listed["key"]),
            listed["key"],
        )
        return tokens.with_types(types)

    def split_words(self, phrases: pl.Series) -> pl.Series:
        """A leading article is dropped where two words or more follow it."""
        pattern = spelling.word_pattern(self.profile.elision)
        folded = pl.select(spelling.fold(pl.lit(phrases.fill_null("")))).to_series()
        text = folded.str.extract_all(pattern).list.join(" ")
        text = self.words.segment(text, join_syllables=self.profile.spaced_syllables)
        words = pl.col("text").str.replace_all(" +", " ").str.strip_chars().str.split(" ")
        article = words.list.first().is_in(self.profile.listed("articles")) & (words.list.len() > 2)
        kept = pl.when(article).then(words.list.slice(1)).otherwise(words)
        return text.to_frame("text").select(kept).to_series()

    def word_keys(self, words: pl.Series) -> pl.Series:
        return self.words.rows(words.str.strip_chars_end("'"))["key"]

    def normalise(self, phrases: pl.Series) -> pl.Series:
        words = self.split_words(phrases).to_frame("word").with_row_index("row").explode("word")
        keys = words.with_columns(self.word_keys(words["word"]))
        return keys.group_by("row", maintain_order=True).agg("key")["key"].list.join(" ")

    def analyse_phrases(self, words: pl.Series, lengths: Integers) -> tuple[pl.Series, Integers]:
        listed, default = self.words.rows(words.str.strip_chars_end("'")), self.profile.listed
        hints = {
            "before": words.is_in(default("leading_adjectives")),
            "after": words.is_in(default("linking", "prepositions")),
        }
        weights = listed.select(
            pl.col(role).fill_null(weight) + _LISTED_USES * hints.get(role, 0)
            for role, weight in grammar.default_roles(self.profile).items()
        )
        return listed["key"], grammar.head_positions(weights, lengths)

    def phrase_shapes(self, tokens: Tokens) -> list[Shape]:
        if not self.words.table["tag"].count():
            raise UsageError(
                f"--lang {self.code} has no tagger of its own; give tagged CoNLL-U, or name a "
                "spaCy pipeline with --spacy"
            )
        return grammar.phrase_shapes(tokens, self.profile)

    def dictionary_forms(self, spellings: pl.DataFrame) -> pl.DataFrame:
        """Where no head is spelled as its key, the shortest is likeliest to be uninflected."""
        head, key = (
            pl.col(name).str.to_lowercase().str.split(" ").list.get("head_index", null_on_oob=True)
            for name in ("phrase", "key")
        )
        length = head.str.len_chars()
        plain = spellings.filter(((head == key).any() | (length == length.min())).over("key"))
        return usual_spellings(plain).with_columns(pl.col("phrase").str.replace_all("['’] ", "'"))

    def inflections(self, phrases: pl.Series) -> pl.Series:
        """A word list does not say which forms agree, so only a corpus can add any."""
        return pl.select(pl.concat_list(phrases.str.to_lowercase())).to_series()

    def hearst_classes(self, tokens: Tokens) -> bytes:
        return cues.hearst_classes(tokens, self.profile)
