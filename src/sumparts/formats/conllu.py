"""CoNLL-U and CoNLL-U Plus: words, with the tags, lemmas and dependencies that the file gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from sumparts.errors import DataError

SUFFIXES = {".conllu", ".conllup", ".cupt"}
WORD_SCHEMA = pl.Schema(
    dict.fromkeys(["space", "form", "lemma", "upos", "feats", "deprel"], pl.String())
    | {"head_offset": pl.Int16()}
)
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_ANNOTATION = ["LEMMA", "UPOS", "FEATS", "DEPREL"]
_BATCH_WORDS = 500_000

Row = dict[str, str]


def read_conllu(lines: Iterable[str], name: str) -> Iterator[pl.DataFrame]:
    """Batches of whole sentences, a row for each word; what the file leaves out is null.

    `space` is what precedes the word: a line break opens a sentence and two open a document.
    `head_offset` counts the words from a word to its head, and is 0 for the root.
    """
    words: list[tuple[str | int | None, ...]] = []
    for sentence in _sentences(lines, name):
        sentence.join_tokens()
        words += sentence.rows()
        if len(words) >= _BATCH_WORDS:
            yield _frame(words)
            words = []
    if words:
        yield _frame(words)


@dataclass
class _Sentence:
    opening: str
    words: dict[int, Row] = field(default_factory=dict)
    tokens: list[tuple[range, Row]] = field(default_factory=list)
    """The lines of multiword tokens, with the words that each covers."""

    def join_tokens(self) -> None:
        """A preposition fused with its article stays one word, as people type it: "du", "im"."""
        for numbers, token in self.tokens:
            covered = [n for n in self.words if n in numbers]
            parts = [self.words[n] for n in covered]
            if [part.get("UPOS") for part in parts] == ["ADP", "DET"]:
                parts[0]["FORM"] = token["FORM"]
                del self.words[covered[1]], parts[1]
            elif "".join(part["FORM"] for part in parts) == token["FORM"]:
                for part in parts:
                    part["MISC"] = "SpaceAfter=No"
            if parts:
                parts[-1]["MISC"] = token.get("MISC", "")

    def rows(self) -> Iterator[tuple[str | int | None, ...]]:
        places = {str(number): place for place, number in enumerate(self.words)}
        space = self.opening
        for place, word in enumerate(self.words.values()):
            head = word.get("HEAD", "_")
            offset = 0 if head == "0" else places[head] - place if head in places else None
            yield (space, word["FORM"], *map(word.get, _ANNOTATION), offset)
            space = "" if "SpaceAfter=No" in word.get("MISC", "") else " "


def _sentences(lines: Iterable[str], name: str) -> Iterator[_Sentence]:
    columns, sentence = _COLUMNS, _Sentence("\n\n")
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or not line.strip():
            opens_document = line.startswith("# newdoc")
            if sentence.words and (opens_document or not line.strip()):
                yield sentence
                sentence = _Sentence("\n")
            if opens_document:
                sentence.opening = "\n\n"
            elif line.startswith("# global.columns"):
                columns = line.partition("=")[2].split()
            continue
        cells = line.split("\t")
        row = dict(zip(columns, cells, strict=False))
        first, separator, last = row.get("ID", "").replace(".", "-").partition("-")
        numbered = first.isdecimal() and (first + last).isdecimal()
        if len(cells) < len(columns) or "FORM" not in row or not numbered:
            raise DataError(
                f"{name}, line {number}: expected a word number and {len(columns)} tab-separated "
                f"columns, found {len(cells)}; mend the line or copy the file again"
            )
        # Files that were joined end to end may lack the blank line between them.
        if not separator and int(first) in sentence.words:
            yield sentence
            sentence = _Sentence("\n")
        if not separator:
            sentence.words[int(first)] = row
        elif "-" in row["ID"]:
            sentence.tokens.append((range(int(first), int(last or first) + 1), row))
    yield sentence


def _frame(words: list[tuple[str | int | None, ...]]) -> pl.DataFrame:
    table = pl.DataFrame(words, schema={**WORD_SCHEMA, "head_offset": pl.Int64}, orient="row")
    return table.with_columns(
        pl.col(name.lower() for name in _ANNOTATION).replace("_", None),
        pl.col("head_offset").cast(pl.Int16, strict=False),
    )
