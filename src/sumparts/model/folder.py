"""The model folder: a versioned JSON manifest, Parquet tables and memory-mapped arrays."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sumparts.errors import DataError
from sumparts.formats.stored import damaged, reading
from sumparts.signals.space import WordSpace
from sumparts.vectors import Vectors
from sumparts.version import __version__

FORMAT = "sumparts-model"
FORMAT_VERSION = 1
CACHE = "cache"
"""The subfolder that lets a rebuild skip stages. Nothing else reads it."""
MANIFEST = "manifest.json"
_ROW_GROUP = 25_000
_FIELDS = {"contents": list, "language": str, "blend": dict, "norms": dict, "settings": dict}
_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Folder:
    path: Path
    compression: int = 3

    def read_manifest(self) -> dict[str, Any]:
        if not self.path.is_dir():
            raise DataError(f"{self.path}: no such folder; make a model with 'sumparts build'")
        manifest = self._manifest()
        if manifest is None and (self.path / "phrases.parquet").exists():
            raise damaged(self.path / MANIFEST)
        if manifest is None:
            raise DataError(f"{self.path}: not a sumparts model; make one with 'sumparts build'")
        version = manifest.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise DataError(
                f"{self.path}: model format {version} is newer than this sumparts reads "
                f"({FORMAT_VERSION}); upgrade sumparts"
            )
        has_fields = all(isinstance(manifest.get(name), kind) for name, kind in _FIELDS.items())
        if version != FORMAT_VERSION or not has_fields:
            raise damaged(self.path / MANIFEST)
        return manifest

    def _manifest(self) -> dict[str, Any] | None:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
        except OSError, ValueError, RecursionError:
            return None
        return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None

    def write_manifest(self, fields: dict[str, Any]) -> None:
        """Call this last: the manifest lists the folder's contents."""
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sumparts": __version__}
        contents = sorted({MANIFEST, *(entry.name for entry in self.path.iterdir())})
        text = json.dumps({**fields, **header, "contents": contents}, indent=1, sort_keys=True)
        (self.path / MANIFEST).write_text(text + "\n", encoding="utf-8")

    def read_table(self, name: str) -> pl.DataFrame:
        with reading(self.path / f"{name}.parquet") as path:
            table = pl.read_parquet(path, glob=False).rechunk()
        # The flag lets `find_keys` search by halves.
        return table.set_sorted("key") if "key" in table and table["key"].is_sorted() else table

    def scan_table(self, name: str) -> pl.LazyFrame:
        """For a table that may be larger than memory."""
        with reading(self.path / f"{name}.parquet") as path:
            table = pl.scan_parquet(path.absolute(), glob=False)
            table.collect_schema()
        return table

    def read_rows(self, name: str, keys: pl.Series) -> pl.DataFrame:
        with reading(self.path / f"{name}.parquet") as path:
            wanted = pl.col("key").is_in(keys.drop_nulls().to_list())
            return pl.scan_parquet(path, glob=False).filter(wanted).collect()

    def write_table(self, name: str, table: pl.DataFrame) -> None:
        table.write_parquet(
            self.path / f"{name}.parquet",
            compression_level=self.compression,
            row_group_size=_ROW_GROUP,
        )

    def read_array(self, name: str) -> NDArray[Any]:
        with reading(self.path / f"{name}.npy") as path:
            return np.asarray(np.load(path, mmap_mode="r"))

    def write_array(self, name: str, array: np.ndarray) -> None:
        np.save(self.path / f"{name}.npy", array)

    def read_vectors(self, name: str) -> Vectors:
        table, matrix = self._read_keyed_rows(name)
        return Vectors(table["key"], matrix)

    def _read_keyed_rows(self, name: str) -> tuple[pl.DataFrame, NDArray[Any]]:
        """After a copy over an older model was cut short, the two may be of different builds."""
        table, matrix = self.read_table(name), self.read_array(name)
        if "key" not in table or matrix.shape[:1] != (len(table),):
            raise damaged(self.path / f"{name}.npy")
        return table, matrix

    def write_vectors(self, name: str, vectors: Vectors) -> None:
        self.write_table(name, vectors.keys.to_frame("key"))
        self.write_array(name, vectors.matrix)

    def read_space(self) -> WordSpace:
        return WordSpace(*self._read_keyed_rows("words"), self.read_array("axes"))

    def write_space(self, space: WordSpace) -> None:
        self.write_table("words", space.table)
        self.write_array("words", space.codes)
        self.write_array("axes", space.axes)

    def check_replaceable(self) -> None:
        """Only an empty folder may be replaced, or a model that holds nothing but its own files."""
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise DataError(f"{self.path}: exists and is not a sumparts model; choose another -o")
        if Path.cwd().is_relative_to(self.path.resolve()):
            raise DataError(f"{self.path}: holds the working folder; choose a new folder for -o")
        present = {entry.name for entry in self.path.iterdir()} - _LEFT_BY_FILE_MANAGERS
        if present and self._manifest() is None:
            raise DataError(f"{self.path}: exists and is not a sumparts model; choose another -o")
        if present and (foreign := present - set(self.read_manifest()["contents"])):
            raise DataError(
                f"{self.path}: holds {min(foreign)}, which is not part of the model; move it out "
                "or choose another -o"
            )
