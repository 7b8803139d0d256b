"""Wordnets: WordNet LMF, or the nouns of a Princeton database (data.noun and index.noun)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sumparts.errors import DataError
from sumparts.formats.limits import bounded_lines
from sumparts.formats.peeking import peek_text
from sumparts.formats.streams import Source, format_suffix, read_bytes, read_text, source_name
from sumparts.formats.xml import closed_elements

_LMF_START = re.compile(r"<(?:\?xml|!DOCTYPE|LexicalResource)\b")


def is_wordnet(source: Source) -> bool:
    return (
        _is_database(source)
        or format_suffix(source) == ".xml"
        or bool(_LMF_START.match(peek_text(source)))
    )


def read_wordnet(source: Source) -> Iterator[dict[str, Any]]:
    """A record for each sense."""
    return _read_database(source) if _is_database(source) else _read_lmf(source)


def _is_database(source: Source) -> bool:
    return Path(source).name == "data.noun" or Path(source, "data.noun").is_file()


def _read_lmf(source: Source) -> Iterator[dict[str, Any]]:
    """The Global WordNet Association's XML. Entries come before the synsets that they name."""
    senses: list[dict[str, Any]] = []
    synsets: dict[str, dict[str, Any]] = {}
    name = source_name(source)
    for element in closed_elements(read_bytes(source), name, "download the wordnet again"):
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


def _read_database(source: Source) -> Iterator[dict[str, Any]]:
    data = Path(source, "data.noun") if Path(source).is_dir() else Path(source)
    ranks: dict[tuple[str, str], int] = {}
    if (index := data.with_name("index.noun")).is_file():
        for number, line in _entries(index):
            try:
                lemma, _, count, *rest = line.split()
                ranks |= {(lemma, s): rank for rank, s in enumerate(rest[-int(count) :], 1)}
            except ValueError as error:
                raise _damaged(index, number) from error
    number, last_synset, last_target = 0, "", ""
    for number, line in _entries(data):
        try:
            fields, gloss = line.split(" | ", 1)
            synset, _, _, count, *rest = fields.split()
            words, pointers = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) + 1 :]
            links = list(zip(pointers[::4], pointers[1::4], strict=True))
        except ValueError as error:
            raise _damaged(data, number) from error
        last_synset = max(last_synset, synset)
        last_target = max([last_target, *(to for symbol, to in links if symbol[0] in "@~")])
        for word in words:
            yield {
                "headword": word.replace("_", " "),
                "rank": ranks.get((word.lower(), synset)),
                "definition": gloss.split('; "')[0],
                "synset": synset,
                "hypernym_synsets": [target for symbol, target in links if symbol in ("@", "@i")],
            }
    # A synset is named by its place in the file, in eight digits.
    if last_target > last_synset:
        raise DataError(
            f"{data}, line {number}: the file is truncated; download the database again"
        )


def _entries(file: Path) -> Iterator[tuple[int, str]]:
    """The licence at the top is indented."""
    lines = enumerate(bounded_lines(read_text(file), str(file)), 1)
    return ((number, line) for number, line in lines if line[:1].strip())


def _damaged(file: Path, line: int) -> DataError:
    return DataError(f"{file}, line {line}: not a WordNet entry; download the database again")
