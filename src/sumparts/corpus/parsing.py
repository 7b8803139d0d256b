"""Raw text through a spaCy pipeline, into the words that a treebank would give."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import polars as pl

from sumparts.errors import UsageError, import_extra
from sumparts.execution.fingerprints import files_fingerprint, fingerprint
from sumparts.formats.conllu import WORD_SCHEMA

if TYPE_CHECKING:
    from spacy.tokens import Doc

_SPACE = re.compile(r"[\s\x00-\x1f\u200b\ufeff]+")
# A parser's memory grows with the length of a text, so a long line is cut after a sentence.
_PIECE = re.compile(r"(?=\S)(?:.{1,5000}$|.{1,5000}[.!?] |.{1,5000} |.{5000})")
_BATCH = 64

Word = tuple[str | int | None, ...]


class Parser:
    def __init__(self, name: str, code: str) -> None:
        """`name` is an installed pipeline or its folder, for the language `code`."""
        spacy = import_extra("spacy", "spacy", "--spacy")
        try:
            self._pipeline = spacy.load(name, exclude=["ner"])
        except (OSError, ValueError, AttributeError, ImportError) as error:
            raise UsageError(
                f"--spacy {name}: cannot load this pipeline; give its folder, or install it with "
                f"'python -m spacy download {name}'"
            ) from error
        pipeline, self._name = self._pipeline, name
        if pipeline.lang not in (code, "xx"):
            raise UsageError(
                f"--spacy {name} does not read --lang {code}; add --lang {pipeline.lang}"
            )
        # Some parsers follow other schemes than UD's. Their pipelines give tags alone.
        labels = pipeline.pipe_labels.get("parser", ["obl"])
        self._universal = any(label.startswith("obl") for label in labels)
        if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
            pipeline.add_pipe("sentencizer")

    def fingerprint(self) -> str:
        path = self._pipeline.path
        return fingerprint(self._pipeline.meta, files_fingerprint([path] if path else []))

    def parse(self, text: str) -> pl.DataFrame:
        """Rows as `read_conllu` gives them. A line break ends a sentence."""
        parsed = self._pipeline.pipe(_pieces(text), as_tuples=True, batch_size=_BATCH)
        rows = [word for doc, opening in parsed for word in self._words(doc, opening)]
        words = pl.DataFrame(rows, schema=WORD_SCHEMA, orient="row")
        if len(words) and not words["upos"].count():
            raise UsageError(f"--spacy {self._name} gives no parts of speech; name one that tags")
        return words

    def _words(self, doc: Doc, opening: str) -> Iterator[Word]:
        space = opening
        for token in doc:
            relation = token.dep_.lower() if self._universal and token.dep else None
            yield (
                "\n" if token.i and token.is_sent_start else space,
                token.text,
                token.lemma_ or None,
                token.pos_ or None,
                str(token.morph) or None,
                relation,
                token.head.i - token.i if relation else None,
            )
            space = token.whitespace_


@lru_cache(maxsize=1)
def load_parser(name: str, code: str) -> Parser:
    """Once in each process."""
    return Parser(name, code)


def parser_fingerprint(name: str, code: str) -> str:
    """It is loaded anew, as a program may have trained it again since it last read a corpus."""
    load_parser.cache_clear()
    return load_parser(name, code).fingerprint()


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each line, with the breaks that open it: one for a sentence, and two for a document."""
    breaks = -1
    for line in text.splitlines():
        breaks += 1
        for piece in _PIECE.findall(_SPACE.sub(" ", line).strip()):
            yield piece.strip(), "\n\n" if breaks > 1 else "\n"
            breaks = 0
