"""A phrase's dictionary definitions against its words and their senses."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from sumparts.arrays import Floats
from sumparts.indexing import find_keys
from sumparts.languages import Language
from sumparts.lexicon import Lexicon
from sumparts.phrases.parts import Parts
from sumparts.signals.space import WordSpace
from sumparts.vectors import row_dots, unit


@dataclass(frozen=True)
class Definitions:
    """Every distinct definition of a lexicon, as known words and as a direction."""

    texts: pl.Series
    words: pl.DataFrame
    """A row for each known `word` of each `text`."""
    vectors: Floats

    @classmethod
    def of(cls, lexicon: Lexicon, language: Language, space: WordSpace) -> Definitions:
        texts = lexicon.senses["definition"].drop_nulls().unique(maintain_order=True)
        spelled = (
            language.split_words(texts).to_frame("word").with_row_index("text").explode("word")
        )
        words = spelled.with_columns(
            word=find_keys(language.word_keys(spelled["word"]), space.table["key"])
        )
        words = words.filter(pl.col("word") >= 0).cast(pl.Int32)
        text, word = words["text"].to_numpy(), words["word"].to_numpy()
        bags = csr_array((space.weights[word], (text, word)), shape=(len(texts), len(space.table)))
        return cls(texts, words, np.nan_to_num(unit(bags @ space.vectors)))

    def of_phrases(self, senses: pl.DataFrame) -> pl.DataFrame:
        """For each sense, the `row` of its phrase and the number of its `text`."""
        return senses.select(
            pl.col("row").cast(pl.Int64), text=find_keys(senses["definition"], self.texts)
        )

    def meanings(self, senses: pl.DataFrame, size: int) -> Floats:
        """The direction of each phrase's definitions together; NaN where it has none."""
        rows, texts = self.of_phrases(senses).to_numpy().T
        shape = (size, len(self.texts))
        return unit(
            csr_array((np.ones(len(rows), np.float32), (rows, texts)), shape=shape) @ self.vectors
        )


def definition_signals(
    definitions: Definitions, senses: pl.DataFrame, lexicon: Lexicon, parts: Parts, space: WordSpace
) -> pl.DataFrame:
    """`definition` is the cosine of a phrase's definitions with the sum of its words. By word:

    `definition_*`: their cosine with the word;
    `nearest_word_*`: how near the word is to the closest word in them;
    `mention_*`: whether they use the word itself;
    `sense_*`: their cosine with the closest of the word's own definitions.

    `senses` are the phrases' own; `lexicon` gives those of their words.
    """
    meanings, vectors = definitions.meanings(senses, len(parts.phrases)), space.vectors
    keys = space.table["key"]
    texts = definitions.of_phrases(senses)
    defined = lexicon.senses.drop_nulls("definition")
    word_senses = pl.DataFrame(
        {
            "own": find_keys(defined["key"], keys),
            "text": find_keys(defined["definition"], definitions.texts),
        }
    )

    def by_pair(values: pl.DataFrame) -> Floats:
        result = np.full(len(parts.rows), np.nan, np.float32)
        result[values["pair"].to_numpy()] = values["value"].to_numpy()
        return result

    def best_word(words: pl.DataFrame) -> Floats:
        """The best word of each definition, averaged over the definitions."""
        return by_pair(
            words.group_by("pair", "text").max().group_by("pair").agg(pl.col("value").mean())
        )

    signals: dict[str, Floats] = {}
    for role, ids in parts.roles.items():
        pairs = pl.DataFrame({"row": parts.rows, "own": ids}).with_row_index("pair")
        words = pairs.join(texts, on="row").join(definitions.words, on="text")
        own, word = words["own"].to_numpy(), words["word"].to_numpy()
        own_senses = pairs.join(texts, on="row", how="semi").join(word_senses, on="own")
        sense_fit = row_dots(
            meanings,
            own_senses["row"].to_numpy(),
            definitions.vectors,
            own_senses["text"].to_numpy(),
        )
        signals |= {
            f"definition_{role}": row_dots(meanings, parts.rows, vectors, ids),
            f"nearest_word_{role}": best_word(
                words.with_columns(value=row_dots(vectors, own, vectors, word))
            ),
            f"mention_{role}": best_word(
                words.with_columns(value=_same_stem(keys.gather(own), keys.gather(word)))
            ),
            f"sense_{role}": by_pair(
                own_senses.with_columns(value=sense_fit).group_by("pair").max()
            ),
        }
    both = signals["definition_modifier"] + signals["definition_head"]
    with_sum = both / space.sum_lengths(parts.modifiers, parts.heads)
    return parts.by_phrase({"definition": with_sum, **signals})


def _same_stem(own: pl.Series, other: pl.Series) -> pl.Series:
    """1 for "swim" and "swimming": one begins with the other, less an ending."""
    lengths = [words.str.len_chars().cast(pl.Int32) for words in (own, other)]
    shared = pl.select(
        pl.max_horizontal(pl.max_horizontal(lengths) - 4, pl.min_horizontal(lengths) - 2, 4)
    ).to_series()
    return (own.str.head(shared) == other.str.head(shared)).cast(pl.Float32)
