"""Dictionaries: WordNet, wiktextract JSONL, and tables or lists of headwords."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.limits import bounded_lines
from sumparts.formats.peeking import peek_text
from sumparts.formats.streams import Source, read_json_lines, read_text, source_name
from sumparts.formats.tables import Layout, parse_numbers, read_table
from sumparts.formats.wordnet import is_wordnet, read_wordnet

SENSE_SCHEMA = pl.Schema(
    {
        "headword": pl.String(),
        "is_noun": pl.Boolean(),
        "rank": pl.Int64(),
        "definition": pl.String(),
        "synset": pl.String(),
        "hypernym_synsets": pl.List(pl.String),
        "hypernyms": pl.List(pl.String),
        "is_idiom": pl.Boolean(),
    }
)
_HEADWORD_HEADERS = ("headword", "phrase", "term", "word", "lemma")
_LAYOUT = Layout(tuple((name,) for name in _HEADWORD_HEADERS), ("headword", "definition"))
_SENSES_FOR_PAIRS = 3
_IDIOM_LABEL = r"(?i)(?:^|[,;|(])\s*idiom"
_NOUN_TAG = r"(?i)^(?:n|nn|nns|nouns?|noun phrase|сущ|существительное)\.?$"

log = logging.getLogger(__name__)


def read_dictionary(source: Source, lang: str, encoding: str | None = None) -> pl.DataFrame:
    """A row for each sense, in `SENSE_SCHEMA`. What a format lacks is null."""
    name, opening = source_name(source), peek_text(source)
    if is_wordnet(source):
        listed = pl.DataFrame(list(read_wordnet(source)), schema=SENSE_SCHEMA)
    elif opening.startswith("{") and '"senses"' in opening:
        records = read_json_lines(bounded_lines(read_text(source, encoding), name), name)
        listed = pl.DataFrame(list(_read_wiktextract(records, lang, name)), schema=SENSE_SCHEMA)
    else:
        listed = _read_headword_table(source, encoding)
    senses = listed.filter(pl.col("headword").str.strip_chars() != "")
    if senses.is_empty():
        raise DataError(
            f"{name}: no entries for language {lang}; give WordNet LMF, wiktextract JSONL, or a "
            "table with headword and definition columns"
        )
    if len(senses) < len(listed):
        log.warning(f"{name}: skipped {len(listed) - len(senses):,} sense(s) with no headword")
    return senses.with_columns(
        pl.col("definition", "synset").str.strip_chars().replace("", None),
        pl.col("is_idiom").fill_null(False),
        pl.col("is_noun").fill_null(True),
        pl.col("rank").fill_null(pl.int_range(1, pl.len() + 1).over("headword", "is_noun")),
    )


def hypernym_pairs(senses: pl.DataFrame) -> pl.DataFrame:
    """Each noun with the name of each class that it is listed under, commonest senses first."""
    nouns = senses.filter("is_noun", pl.col("rank") <= _SENSES_FOR_PAIRS)
    names = (
        senses.drop_nulls("synset")
        .sort("rank", pl.col("headword").str.len_chars(), "headword")
        .unique("synset", keep="first")
        .select(hypernym_synsets="synset", hypernym="headword")
    )
    linked = nouns.explode("hypernym_synsets").join(names, on="hypernym_synsets")
    named = nouns.explode("hypernyms").rename({"hypernyms": "hypernym"})
    columns = [pl.col("headword").alias("hyponym"), "hypernym", "rank"]
    pairs = pl.concat([linked.select(columns), named.select(columns)]).drop_nulls()
    return pairs.sort("rank", "hyponym", "hypernym").drop("rank")


def _read_headword_table(source: Source, encoding: str | None) -> pl.DataFrame:
    table = read_table(source, _LAYOUT, encoding)
    if table.column("senses") is not None and table.column("lang_code") is not None:
        raise DataError(f"{table.name}: give wiktextract's entries as a file, one on each line")

    def column(*names: str) -> pl.Series:
        found = table.column(*names)
        absent = pl.repeat(None, len(table.cells), dtype=pl.String(), eager=True)
        return absent if found is None else found.str.strip_chars().replace("", None)

    columns = {
        "headword": column(*_HEADWORD_HEADERS),
        "is_noun": column("pos", "part_of_speech").str.normalize("NFKC").str.contains(_NOUN_TAG),
        "rank": parse_numbers(column("sense")).cast(pl.Int64, strict=False).clip(1),
        "definition": column("definition", "gloss", "meaning"),
        "synset": column("synset"),
        "hypernym_synsets": column("hypernym_synsets").str.split(" "),
        "hypernyms": pl.select(pl.concat_list(column("hypernym")).list.drop_nulls()).to_series(),
        "is_idiom": column("labels").str.contains(_IDIOM_LABEL),
    }
    return pl.DataFrame(columns, schema=SENSE_SCHEMA)


def _read_wiktextract(
    records: Iterable[tuple[int, dict[str, Any]]], lang: str, name: str
) -> Iterator[dict[str, Any]]:
    foreign = forms = 0
    for line, entry in records:
        if entry.get("lang_code", lang) != lang:
            foreign += 1
            continue
        try:
            senses = entry.get("senses", [])
            own = [sense for sense in senses if "form_of" not in sense and "alt_of" not in sense]
            forms += len(senses) - len(own)
            yield from (_wiktextract_sense(entry, sense) for sense in own)
        except (AttributeError, LookupError, TypeError) as error:
            raise DataError(f"{name}, line {line}: not a wiktextract entry; remove it") from error
    if foreign or forms:
        log.info(
            f"{name}: skipped {foreign:,} word(s) of other languages than {lang}, and {forms:,} "
            "sense(s) that only name another form"
        )


def _wiktextract_sense(entry: dict[str, Any], sense: dict[str, Any]) -> dict[str, Any]:
    related = itertools.chain(entry.get("hypernyms", []), sense.get("hypernyms", []))
    return {
        "headword": _text(entry.get("word")),
        "is_noun": _text(entry.get("pos", "noun")).strip().lower() == "noun",
        "definition": _text((sense.get("glosses") or [""])[-1]),
        "hypernyms": [_text(hypernym["word"]) for hypernym in related],
        "is_idiom": "idiomatic" in sense.get("tags", []),
    }


def _text(value: object) -> str:
    """JSON can hold half of a character, which no table can."""
    return str(value or "").encode(errors="replace").decode()
