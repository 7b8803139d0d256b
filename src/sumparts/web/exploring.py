"""The API for scoring, explaining and scanning."""

import json
from dataclasses import dataclass
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from sumparts.formats.output import with_input_columns
from sumparts.formats.phrases import read_phrases
from sumparts.model.poincare_disk import Disk
from sumparts.records import Explanation, Method, Score
from sumparts.web.access import MODERATOR_ONLY
from sumparts.web.limits import LONGEST_TEXT, MOST_PHRASES, Lang, Phrase
from sumparts.web.transfer import FILE_BODY, Download, Upload, collected_notes, download
from sumparts.web.workbench import Bench

router = APIRouter(tags=["Explore"], dependencies=MODERATOR_ONLY)


class Phrases(BaseModel):
    phrases: list[Phrase] = Field(max_length=MOST_PHRASES, examples=[["couch potato", "bus stop"]])
    method: Method = "default"
    lang: Lang = Field(None, examples=["en"])


class Text(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT, examples=["They cut through the red tape."])
    lang: Lang = Field(None, examples=["en"])


@dataclass(frozen=True)
class Finding:
    line: int
    column: int
    start: int
    """In code points, as Python counts. JavaScript's string indices differ after an emoji."""
    end: int
    text: str
    phrase: str
    score: float
    literal_here: float


@dataclass(frozen=True)
class Use:
    document: int
    left: str
    match: str
    right: str


@router.get("/score")
async def score(
    bench: Bench, phrase: Phrase, method: Method = "default", lang: Lang = None
) -> Score:
    """Score one phrase from 0 (idiomatic) to 1 (literal)."""
    return await bench.batcher(bench.language(lang, phrase), method).score(phrase)


@router.post("/score", response_model=list[Score])
def score_many(bench: Bench, asked: Phrases) -> Response:
    """Score many phrases, in order."""
    return _records(bench.scorer(asked.lang).score_many(asked.phrases, asked.method))


@router.post("/score/file", openapi_extra=FILE_BODY, response_class=Response)
def score_file(
    bench: Bench,
    upload: Upload,
    method: Method = "default",
    lang: Lang = None,
    form: Annotated[Download, Query(alias="format")] = "csv",
) -> Response:
    """Score an uploaded list or table, as `sumparts score -i` does.

    The header `Sumparts-Notes` is a JSON list of whatever was skipped.
    """
    with collected_notes() as notes:
        table = upload.read(read_phrases)
    phrases, sentences = table.cells["phrase"], table.column("sentence")
    scores = bench.scorer(lang).score_many(phrases, method, sentences=sentences)
    stem = upload.name.rsplit(".", 1)[0]
    response = download(
        with_input_columns(scores, table.cells.get_columns()[1:]), f"{stem}-scores", form
    )
    response.headers["Sumparts-Notes"] = json.dumps(notes)
    return response


@router.get("/explain")
def explain(
    bench: Bench,
    phrase: Phrase,
    lang: Lang = None,
    examples: Annotated[int, Query(ge=0, le=20)] = 3,
) -> Explanation:
    """The score, what each kind of evidence added to it, and neighbours and hypernyms."""
    return bench.model(lang, phrase).explain(phrase, examples=examples)


@router.post("/scan", response_model=list[Finding])
def scan(bench: Bench, asked: Text) -> Response:
    """Find the idiomatic phrases of a text, and judge each use in its sentence."""
    return _records(bench.model(asked.lang, asked.text).scan(asked.text).drop("file"))


@router.get("/concordance", response_model=list[Use])
def concordance(
    bench: Bench,
    phrase: Phrase,
    lang: Lang = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
) -> Response:
    """The first uses of a phrase in the model's corpus. A bundled model has none."""
    model = bench.model(lang, phrase)
    if model.store.corpus is None or not model.score(phrase).signals["frequency"]:
        return _records(pl.DataFrame())
    return _records(model.concordance(phrase, limit=limit).drop("phrase", "sentence"))


@router.get("/disk")
def disk(bench: Bench, phrase: Phrase, lang: Lang = None) -> Disk:
    """The phrase, its words and their hypernyms on the Poincare disk."""
    return bench.atlas(bench.language(lang, phrase)).disk(phrase)


def _records(table: pl.DataFrame) -> Response:
    return Response(table.write_json(), media_type="application/json")
