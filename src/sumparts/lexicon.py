"""The senses of every dictionary that a build was given, under the keys of their headwords."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from sumparts.formats.dictionaries import SENSE_SCHEMA, read_dictionary
from sumparts.formats.streams import Source
from sumparts.languages import Language


@dataclass(frozen=True)
class Lexicon:
    senses: pl.DataFrame
    """A row for each sense: the columns of `SENSE_SCHEMA`, and the `key` of its headword."""

    @classmethod
    def read(
        cls,
        dictionaries: Sequence[Source],
        idiom_lists: Sequence[Source],
        language: Language,
        encoding: str | None = None,
    ) -> Lexicon:
        parts = [read_dictionary(source, language.code, encoding) for source in dictionaries]
        parts += [
            read_dictionary(source, language.code, encoding).with_columns(is_idiom=True)
            for source in idiom_lists
        ]
        senses = pl.concat([pl.DataFrame(schema=SENSE_SCHEMA), *parts])
        return cls(senses.with_columns(key=language.normalise(senses["headword"])))

    def phrase_senses(self, keys: pl.Series) -> pl.DataFrame:
        """The defined senses of each key, with its `row`; noun senses alone where there are any.

        A phrase that a wordnet writes as one word ("nutcase") takes that word's senses.
        """
        rows = keys.to_frame("key").with_row_index("row")
        defined = self.senses.filter(pl.col("definition").is_not_null())
        own = rows.join(defined, on="key", maintain_order="left_right")
        closed = (
            rows.join(own.drop_nulls("synset"), on="row", how="anti")
            .with_columns(pl.col("key").str.replace_all(" ", "", literal=True))
            .join(defined.drop_nulls("synset"), on="key", maintain_order="left_right")
        )
        senses = pl.concat([own, closed]).unique(
            ["row", "definition"], keep="first", maintain_order=True
        )
        return senses.filter(pl.col("is_noun") | ~pl.col("is_noun").any().over("row"))
