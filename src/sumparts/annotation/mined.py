"""A mined set, as in Puzyrev et al.: sampled candidates with their contexts and classes."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from sumparts.annotation.schemes import CLASSES, parse_classes
from sumparts.api.model import load
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source
from sumparts.languages import Language
from sumparts.model.store import BUNDLED
from sumparts.records import LITERAL_FROM

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MinedSet:
    language: Language
    phrases: pl.DataFrame
    """The records of `candidates`, and a `class` once they have been given one."""
    keys: pl.Series
    contexts: pl.DataFrame | None
    """A row for each use, with the fields of `concordance`."""

    def with_classes(self, classes: pl.DataFrame) -> MinedSet:
        """`classes` has a `phrase`, in any of its forms, and the number of its `class`."""
        keyed = classes.select("class", key=self.language.normalise(classes["phrase"]))
        distinct = keyed.drop_nulls().unique(maintain_order=True)
        settled = distinct.filter(pl.col("key").is_unique())
        if disputed := distinct["key"].n_unique() - len(settled):
            log.warning(f"left out {disputed:,} phrase(s) that were given several classes")
        if absent := len(settled.filter(~pl.col("key").is_in(self.keys.implode()))):
            log.warning(f"{absent:,} of the classed phrases are not in the mined set")
        own = self.keys.to_frame("key").join(settled, on="key", how="left", maintain_order="left")
        return self._classed(own["class"])

    def with_predictions(self) -> MinedSet:
        """Classes by the scores of the bundled model, which never calls a phrase ambiguous."""
        if not (BUNDLED / self.language.code).is_dir():
            log.warning("no bundled model predicts classes in this language; give --classes")
            return self
        log.info(f"classes are predicted: a score under {LITERAL_FROM} is non-compositional")
        scores = load(self.language.code).score_many(self.phrases["phrase"])["score"]
        return self._classed(scores >= LITERAL_FROM)

    def _classed(self, numbers: pl.Series) -> MinedSet:
        names = pl.Series("class", CLASSES).gather(numbers.cast(pl.UInt32))
        return replace(self, phrases=self.phrases.with_columns(names))

    def patterns(self) -> pl.DataFrame:
        """How many phrases of each pattern are in each class, or `unlabelled`."""
        unclassed = pl.lit(None, pl.String).alias("class")
        items = self.phrases if "class" in self.phrases else self.phrases.with_columns(unclassed)
        table = pattern_by_class(items)
        return table.insert_column(
            -1, (pl.col("total") - pl.sum_horizontal(CLASSES)).alias("unlabelled")
        )


def read_classes(source: Source, encoding: str | None = None) -> pl.DataFrame:
    table = read_phrases(source, encoding)
    return pl.DataFrame({"phrase": table.cells["phrase"], "class": parse_classes(table)})


def pattern_by_class(items: pl.DataFrame, classes: Sequence[str] = CLASSES) -> pl.DataFrame:
    """The paper's Table 3. `items` has each phrase's `pattern`, and its `class` by name."""
    counts = {name: (pl.col("class") == name).sum() for name in classes}
    groups = items.group_by(pl.col("pattern").fill_null("other"))
    return groups.agg(**counts, total=pl.len()).sort("pattern")
