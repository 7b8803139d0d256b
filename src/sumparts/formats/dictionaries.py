"""Dictionaries: WordNet, wiktextract JSONL, and tables or lists of headwords."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.streams import (
    Source,
    format_suffix,
    read_bytes,
    read_json_lines,
    read_text,
    source_name,
    split_lines,
)
from sumparts.formats.tables import read_table
from sumparts.formats.wordnet import is_wordnet_database, read_noun_senses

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
_SENSES_FOR_PAIRS = 3
_IDIOM_LABEL = r"(?i)(?:^|[,;|(])\s*idiom"


def read_dictionary(source: Source, lang: str, encoding: str | None = None) -> pl.DataFrame:
    """A row for each sense, in `SENSE_SCHEMA`. What a format lacks is null."""
    name, suffix = source_name(source), format_suffix(source)
    if is_wordnet_database(source):
        senses = pl.DataFrame(list(read_noun_senses(source)), schema=SENSE_SCHEMA)
    elif suffix == ".xml":
        senses = pl.DataFrame(list(_read_lmf(source)), schema=SENSE_SCHEMA)
    elif suffix in (".jsonl", ".json") and '"senses"' in next(read_text(source, encoding), ""):
        records = read_json_lines(split_lines(read_text(source, encoding)), name)
        senses = pl.DataFrame(list(_read_wiktextract(records, lang, name)), schema=SENSE_SCHEMA)
    else:
        senses = _read_headword_table(source, encoding)
    senses = senses.filter(pl.col("headword").str.strip_chars() != "")
    if senses.is_empty():
        raise DataError(
            f"{name}: no entries for language {lang}; give WordNet LMF, wiktextract JSONL, or a "
            "table with headword and definition columns"
        )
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
    table = read_table(
        source,
        lambda names: not names.isdisjoint(_HEADWORD_HEADERS),
        ["headword", "definition"],
        encoding,
    )

    def column(*names: str) -> pl.Series:
        found = table.column(*names)
        absent = pl.repeat(None, len(table.cells), dtype=pl.String(), eager=True)
        return absent if found is None else found.str.strip_chars().replace("", None)

    columns = {
        "headword": column(*_HEADWORD_HEADERS),
        "is_noun": column("pos").str.to_lowercase().is_in(["noun", "n", "n."]),
        "rank": column("sense").cast(pl.Int64, strict=False).clip(1),
        "definition": column("definition", "gloss", "meaning"),
        "synset": column("synset"),
        "hypernym_synsets": column("hypernym_synsets").str.split(" "),
        "hypernyms": column("hypernym").cast(pl.List(pl.String)).list.drop_nulls(),
        "is_idiom": column("labels").str.contains(_IDIOM_LABEL),
    }
    return pl.DataFrame(columns, schema=SENSE_SCHEMA)


def _read_lmf(source: Source) -> Iterator[dict[str, Any]]:
    """The Global WordNet Association's XML. Entries come before the synsets that they name."""
    senses: list[dict[str, Any]] = []
    synsets: dict[str, dict[str, Any]] = {}
    for element in _closed_elements(source):
        if element.tag == "LexicalEntry" and (lemma := element.find("Lemma")) is not None:
            entry = {
                "headword": lemma.get("writtenForm"),
                "is_noun": lemma.get("partOfSpeech") == "n",
            }
            senses += [{**entry, "synset": sense.get("synset")} for sense in element.iter("Sense")]
            element.clear()
        elif element.tag == "Synset":
            synsets[element.get("id", "")] = {
                "definition": element.findtext("Definition"),
                "hypernym_synsets": [
                    relation.get("target")
                    for relation in element.iter("SynsetRelation")
                    if relation.get("relType") in ("hypernym", "instance_hypernym")
                ],
            }
            element.clear()
    return ({**sense, **synsets.get(sense["synset"], {})} for sense in senses)


def _closed_elements(source: Source) -> Iterator[ElementTree.Element]:
    parser: Any = ElementTree.XMLPullParser(["end"])
    try:
        for chunk in read_bytes(source):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())
        parser.close()
    except ElementTree.ParseError as error:
        raise DataError(
            f"{source_name(source)}, line {error.position[0]}: not well-formed XML; download the "
            "wordnet again"
        ) from error


def _read_wiktextract(
    records: Iterable[tuple[int, dict[str, Any]]], lang: str, name: str
) -> Iterator[dict[str, Any]]:
    for line, entry in records:
        if entry.get("lang_code", lang) != lang:
            continue
        try:
            for sense in entry.get("senses", []):
                if "form_of" in sense or "alt_of" in sense:
                    continue
                related = itertools.chain(entry.get("hypernyms", []), sense.get("hypernyms", []))
                yield {
                    "headword": str(entry.get("word") or ""),
                    "is_noun": entry.get("pos", "noun") == "noun",
                    "definition": str((sense.get("glosses") or [""])[-1] or ""),
                    "hypernyms": [str(hypernym["word"]) for hypernym in related],
                    "is_idiom": "idiomatic" in sense.get("tags", []),
                }
        except (AttributeError, KeyError, TypeError) as error:
            raise DataError(f"{name}, line {line}: not a wiktextract entry; remove it") from error
