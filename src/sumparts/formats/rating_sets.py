"""Published rating sets by name: from a folder, or downloaded once and checked by hash."""

import logging
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sumparts.errors import DataError, UsageError
from sumparts.formats.streams import Source

_HOST = "https://raw.githubusercontent.com/"
_JANA = "uhh-lt/poincare/ebb2f08693f53d10d1d534db6e0ba180bbf8465e/Dataset_raw/"
_RAMISCH = _JANA + "Reddy%2B%2B/comp-datasets-release/annotations/"
_FARAHMAND = (
    "meghdadFar/en_ncs_noncompositional_conventionalized/"
    "6ff2a26bc8b32c649526784422a4f883b01b87b0/instances_judgments/"
)
_COLUMNS = ["phrase", "rating", "head_rating", "modifier_rating"]
_SCHEMA = pl.Schema({"phrase": pl.String(), **dict.fromkeys(_COLUMNS[1:], pl.Float64())})
Row = tuple[str, float, float | None, float | None]

log = logging.getLogger(__name__)


def _read_reddy(lines: list[str]) -> Iterator[Row]:
    for first, second, modifier, _, head, _, whole, *_ in map(str.split, lines[1:]):
        yield f"{first[:-2]} {second[:-2]}", float(whole) / 5, float(head) / 5, float(modifier) / 5


def _read_ramisch(lines: list[str]) -> Iterator[Row]:
    for cells in (line.split("\t") for line in lines[1:]):
        whole, head, modifier = (float(cells[place]) / 5 for place in (10, 6, 8))
        yield cells[1].replace("_", " "), whole, head, modifier


def _read_farahmand(lines: list[str]) -> Iterator[Row]:
    """Each of four judges votes 1 for idiomatic."""
    for phrase, *votes in (line.split(",") for line in lines):
        yield phrase, 1 - sum(map(int, votes)) / 4, None, None


@dataclass(frozen=True)
class Original:
    folder: str
    name: str
    sha256: str
    read: Callable[[list[str]], Iterator[Row]]


@dataclass(frozen=True)
class RatingSet:
    lang: str
    files: tuple[Original, ...]


_REDDY = Original(
    _JANA + "Reddy/ijcnlp_compositionality_data/", "MeanAndDeviations.clean.txt",
    "7554f410a4898bd5c49ea42a3514751d234d37a7968da4c1af17c9bed055a516", _read_reddy,
)  # fmt: skip
_ADDED_ENGLISH = Original(
    _RAMISCH, "en.unfiltered.csv",
    "5cda8262707ff73e9e520beeb54822f3db871723bfcee006207b0c8d1de126f0", _read_ramisch,
)  # fmt: skip
_FRENCH = Original(
    _RAMISCH, "fr.unfiltered.csv",
    "800d58d0050fc1b4231b07867bd31578d5a5ae494812690401099b39dd5382dd", _read_ramisch,
)  # fmt: skip
_VOTES = Original(
    _FARAHMAND, "nonComp-judgments.csv",
    "c1d044854a8e54a41525cf2208c5c07065443098e9aed75fb22c6b6eaa7ce178", _read_farahmand,
)  # fmt: skip
RATING_SETS = {
    "reddy": RatingSet("en", (_REDDY,)),
    "reddy++": RatingSet("en", (_REDDY, _ADDED_ENGLISH)),
    "farahmand": RatingSet("en", (_VOTES,)),
    "ramisch-fr": RatingSet("fr", (_FRENCH,)),
}


def named_set(source: object) -> RatingSet | None:
    """A file of the same name comes first."""
    if isinstance(source, str) and source.lower() in RATING_SETS and not Path(source).is_file():
        return RATING_SETS[source.lower()]
    return None


def cache_folder() -> Path:
    import pooch

    return Path(os.environ.get("SUMPARTS_CACHE") or pooch.os_cache("sumparts"))


def read_rating_set(name: str, folder: Source | None = None) -> pl.DataFrame:
    """The table that `read_ratings` gives. With `folder`, nothing is downloaded."""
    if name.lower() not in RATING_SETS:
        raise UsageError(f"no rating set is named {name}; use {', '.join(RATING_SETS)}")
    rows: list[Row] = []
    for original in RATING_SETS[name.lower()].files:
        path = _download(original) if folder is None else _find(original, Path(folder))
        rows += original.read(path.read_text(encoding="utf-8").splitlines())
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _find(original: Original, folder: Path) -> Path:
    import pooch

    found = sorted(folder.rglob(original.name))
    for path in found:
        if pooch.file_hash(str(path)) == original.sha256:
            return path
    problem = f"{found[0]}: not the published file" if found else f"{folder}: no {original.name}"
    raise DataError(f"{problem}; save it from {_HOST}{original.folder}{original.name}")


def _download(original: Original) -> Path:
    import pooch

    host = os.environ.get("SUMPARTS_MIRROR", _HOST).rstrip("/")
    url, cache = f"{host}/{original.folder}{original.name}", cache_folder() / "ratings"
    if not (cache / original.name).exists():
        log.info(f"downloading {url}")
    pooch.get_logger().setLevel(logging.WARNING)
    remedy = "save the file in a folder, and name that with --data"
    try:
        return Path(pooch.retrieve(url, original.sha256, original.name, cache))
    except OSError as error:
        raise DataError(f"{url}: cannot download ({type(error).__name__}); {remedy}") from error
    except ValueError as error:
        raise DataError(f"{url}: not the published file, by its SHA-256; {remedy}") from error
