"""What a model folder holds, read on first use and written by `build` and `fit`."""

from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.corpus.shards import Corpus
from sumparts.errors import DataError, UsageError
from sumparts.formats.stored import reading
from sumparts.indexing import find_keys, nullable
from sumparts.languages import Language, get_language
from sumparts.model.folder import MANIFEST, Folder
from sumparts.scoring.blend import Blend
from sumparts.scoring.scorer import Basis, Scorer
from sumparts.scoring.unsupervised import literalness
from sumparts.signals.catalogue import STORED, from_stored, to_stored
from sumparts.signals.space import WordSpace

BUNDLED = Path(__file__).with_name("bundled")
_FEW_KEYS = 16
_MOST_PARTIAL_READS = 4
_BASIS_ARRAYS = ("centres", "spreads", "steps", "landmarks")
_SCORER_ARRAYS = ("weights", "widths", "fitted")


class Store:
    """An open model folder. Everything that answers from a model takes one of these."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._opened = self._stamp()
        self.manifest = Folder(path).read_manifest()
        self.language = self._read_language()
        with reading(self.path / MANIFEST):
            self.blend = Blend(**self.manifest["blend"])
        self._last_read: tuple[set[str], pl.DataFrame | None] = set(), None
        self._partial_reads = 0

    @property
    def folder(self) -> Folder:
        """Parts are read at different times, and must not come from two different builds."""
        self.check_unchanged()
        return Folder(self.path)

    def check_unchanged(self) -> None:
        if self._stamp() != self._opened:
            raise DataError(
                f"{self.path}: rebuilt or removed since it was loaded; load the model again, or "
                "restart the server"
            )

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = (self.path / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def holds(self, file: str) -> bool:
        return file in self.manifest["contents"]

    @property
    def has_learner(self) -> bool:
        """Whether `fit --learner` has put a scikit-learn learner in the place of the scorer."""
        return bool(self.manifest.get("learner"))

    def _read_language(self) -> Language:
        if not self.holds("forms.parquet"):
            return get_language(self.manifest["language"])
        from sumparts.languages.universal import Universal

        return Universal(self.manifest["language"], self.folder.read_table("forms"))

    @cached_property
    def phrases(self) -> pl.DataFrame:
        """As stored: signals in hundredths, and `phrase` null where the key is the spelling."""
        return self.folder.read_table("phrases")

    def preload(self) -> None:
        """Read the large parts now, so that threads do not each read them."""
        _ = self.phrases, self.space, self.scorer

    def knows(self, keys: pl.Series) -> pl.Series:
        return pl.Series(find_keys(keys, self._phrases_for(keys)["key"]) >= 0)

    def _phrases_for(self, keys: pl.Series) -> pl.DataFrame:
        """Enough of `phrases` to hold the rows of these keys.

        For a few keys only their row groups are read, so that one `score` command is quick. After
        a few such reads it is cheaper to read the whole table once.
        """
        if len(keys) > _FEW_KEYS or "phrases" in vars(self):
            return self.phrases
        asked, rows = self._last_read
        if rows is None or not asked.issuperset(keys):
            self._partial_reads += 1
            if self._partial_reads > _MOST_PARTIAL_READS:
                return self.phrases
            rows = self.folder.read_rows("phrases", keys)
            self._last_read = set(keys), rows
        return rows

    def phrase_rows(self, keys: pl.Series) -> pl.DataFrame:
        """The stored row of each key, with its signals; all null for an unknown key."""
        table = self._phrases_for(keys)
        found = table.select(pl.all().gather(nullable(find_keys(keys, table["key"]))))
        return found.with_columns(from_stored(STORED), pl.coalesce("phrase", "key"))

    @cached_property
    def space(self) -> WordSpace:
        return self.folder.read_space()

    def require_vectors(self, needed_by: str) -> None:
        """Only a model that was built here keeps the word and phrase vectors of its corpus."""
        if not self.holds("vectors.npy"):
            raise UsageError(
                f"{needed_by} needs phrase vectors, which a bundled model lacks; give --model a "
                "folder made by 'sumparts build'"
            )

    @cached_property
    def formula(self) -> dict[str, pl.Expr]:
        """The unsupervised scores of the phrase and its words, as expressions over signals."""
        with reading(self.path / MANIFEST):
            return literalness(self.manifest["norms"])

    @cached_property
    def partners(self) -> Integers:
        """The matrix of `signals.families.learn_partners`."""
        return self.folder.read_array("partners")

    @cached_property
    def register(self) -> Floats:
        """The direction of `signals.register.learn_register`."""
        return self.folder.read_array("register")

    @cached_property
    def hypernyms(self) -> pl.DataFrame:
        """Each term's best hypernyms: its `key` and their `hypernym` spellings, best first."""
        return self.folder.read_table("hypernyms")

    @property
    def corpus(self) -> Corpus | None:
        return Corpus(self.folder.path / "corpus") if self.holds("corpus") else None

    @cached_property
    def scorer(self) -> Scorer | None:
        """None in a standalone model that has not been fitted to ratings."""
        if not (described := self.manifest.get("scorer")):
            return None
        basis, own = (
            {name: self.folder.read_array(f"scorer-{name}") for name in names}
            for names in (_BASIS_ARRAYS, _SCORER_ARRAYS)
        )
        with reading(self.path / MANIFEST):
            return Scorer(described["features"], Basis(**basis, gamma=described["gamma"]), **own)


def write_phrases(folder: Folder, phrases: pl.DataFrame) -> None:
    spelling = pl.when(pl.col("phrase") != pl.col("key")).then("phrase")
    folder.write_table("phrases", phrases.with_columns(to_stored(STORED), spelling).sort("key"))


def write_space(folder: Folder, space: WordSpace, register: Floats, partners: Integers) -> None:
    folder.write_space(space)
    folder.write_array("register", register)
    folder.write_array("partners", partners)


def write_scorer(folder: Folder, scorer: Scorer) -> dict[str, Any]:
    """Write the arrays, and return the rest for the manifest."""
    arrays = asdict(scorer.basis) | asdict(scorer)
    for name in (*_BASIS_ARRAYS, *_SCORER_ARRAYS):
        folder.write_array(f"scorer-{name}", arrays[name])
    return {"features": scorer.features, "gamma": scorer.basis.gamma}
