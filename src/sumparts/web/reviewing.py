"""The API for reviewing a discovered list."""

import tempfile
from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from sumparts.annotation.review import Order, Page, Shown
from sumparts.annotation.samples import cut_around
from sumparts.formats.phrases import read_phrases
from sumparts.records import Decision
from sumparts.web.access import MODERATOR_ONLY
from sumparts.web.limits import Lang, Number, Phrase
from sumparts.web.transfer import Download, attachment, download
from sumparts.web.workbench import Bench

router = APIRouter(prefix="/review", tags=["Review"], dependencies=MODERATOR_ONLY)
_LONGEST_PAGE = 500
_EXAMPLES = 3
_FILE_NAMES = {
    "xlsx": "glossary.xlsx",
    "csv": "glossary.csv",
    "tbx": "glossary.tbx",
    "solr": "synonyms.txt",
    "spacy": "patterns.jsonl",
    "vale": "Idioms.yml",
    "list": "idioms.txt",
}


class Verdict(BaseModel):
    phrase: Phrase
    decision: Decision | None
    lang: Lang = None


class Wanted(BaseModel):
    phrases: list[Phrase] = Field(max_length=_LONGEST_PAGE)
    lang: Lang = None


@router.get("")
def page(
    bench: Bench,
    lang: Lang = None,
    kind: Annotated[str, Query(max_length=40, description="A list's name, or all.")] = "phrases",
    shown: Shown = "all",
    search: Phrase = "",
    unlisted: bool = False,
    order: Order = "score",
    descending: bool = False,
    offset: Number = 0,
    limit: Annotated[int, Query(ge=1, le=_LONGEST_PAGE)] = 50,
) -> Page:
    """One page of the discovered phrases. The first call reads the model's corpus."""
    return bench.review(lang).page(
        kind=kind,
        shown=shown,
        search=search,
        unlisted=unlisted,
        order=order,
        descending=descending,
        offset=offset,
        limit=limit,
    )


@router.post("/examples")
def examples(bench: Bench, wanted: Wanted) -> dict[str, list[list[str]]]:
    """Sentences for some of the phrases, each cut before and after the phrase."""
    model, phrases = bench.model(wanted.lang), pl.Series(wanted.phrases, dtype=pl.String)
    keys = model.store.language.normalise(phrases).to_frame("key")
    sentences = model.survey().with_examples(keys, _EXAMPLES)["examples"]
    return dict(zip(phrases, cut_around(model, phrases, sentences).to_list(), strict=True))


@router.put("/decision")
def decide(bench: Bench, verdict: Verdict) -> dict[str, int]:
    """Save a decision, or with null take it back. Returns how many there are of each."""
    return bench.review(bench.language(verdict.lang, verdict.phrase)).decide(
        verdict.phrase, verdict.decision
    )


@router.get("/decisions", response_class=Response)
def decisions(bench: Bench, form: Annotated[Download, Query(alias="format")] = "csv") -> Response:
    """All decisions, as a table that `export --decisions`, `evaluate` and `fit` read."""
    return download(read_phrases(bench.database.path).cells, "decisions", form)


@router.get("/export", response_class=Response)
def export(
    bench: Bench,
    to: Literal["xlsx", "csv", "tbx", "solr", "spacy", "vale", "list"],
    lang: Lang = None,
) -> Response:
    """The phrases marked idiom or fixed term, as `sumparts export` writes them."""
    with tempfile.TemporaryDirectory(prefix="sumparts-") as folder:
        path = Path(folder, _FILE_NAMES[to])
        bench.model(lang).export(to, path, decisions=bench.database.path)
        # Excel reads a CSV file as UTF-8 only if it has a byte-order mark.
        return attachment((BOM_UTF8 if to == "csv" else b"") + path.read_bytes(), path.name)
