"""The API for running a rating project."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from sumparts.annotation import adjudication, samples
from sumparts.annotation.agreement import Agreement, measure_agreement
from sumparts.annotation.projects import (
    MOST_ANNOTATORS,
    MOST_ITEMS,
    Item,
    Label,
    Project,
    Strategy,
    check_new_name,
    create_project,
    projects,
)
from sumparts.annotation.schemes import LABELS, Scheme
from sumparts.api.model import Model
from sumparts.formats.labels import read_labels
from sumparts.formats.phrases import read_phrases
from sumparts.web.access import MODERATOR_ONLY
from sumparts.web.limits import Lang, Name, Number
from sumparts.web.transfer import FILE_BODY, Download, Upload, collected_notes, download
from sumparts.web.workbench import Bench

router = APIRouter(prefix="/projects", tags=["Moderate"], dependencies=MODERATOR_ONLY)


def _project(bench: Bench, project: Number) -> Project:
    return bench.project(project)


Chosen = Annotated[Project, Depends(_project)]


class Plan(BaseModel):
    name: Name
    annotators: list[Name] = Field(min_length=1, max_length=MOST_ANNOTATORS)
    scheme: Scheme = "classes"
    strategy: Strategy = "random"
    lang: Lang = None
    seed: Number = 0


class SampledPlan(Plan):
    size: int = Field(200, ge=1, le=MOST_ITEMS)
    min_count: Number = 20


class Newcomer(BaseModel):
    name: Name


@dataclass(frozen=True)
class Summary:
    id: int
    name: str
    lang: str
    scheme: Scheme
    strategy: Strategy
    items: int
    statuses: dict[str, int]


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    secret: str
    labels: int


@dataclass(frozen=True)
class Overview(Summary):
    annotators: list[Member]
    agreement: Agreement
    """On the labels for the phrase as the annotators gave them, before any ruling."""
    patterns: list[dict[str, str | int]]


@dataclass(frozen=True)
class Case:
    item: Item
    status: str
    final: dict[str, float | None]
    labels: dict[str, Label]


@dataclass(frozen=True)
class Cases:
    total: int
    cases: list[Case]


@dataclass(frozen=True)
class Outcome:
    project: int
    count: int
    notes: list[str]
    """Whatever was skipped."""


@router.get("")
def list_projects(bench: Bench) -> list[Summary]:
    return [_summary(p, adjudication.adjudicate(p)) for p in projects(bench.database).values()]


@router.post("", status_code=201)
def create_from_model(bench: Bench, plan: SampledPlan) -> Outcome:
    """Start a project on a random sample of the model's frequent phrases."""
    check_new_name(bench.database, plan.name)
    model = bench.model(plan.lang)
    with collected_notes() as notes:
        sample = samples.draw_sample(model, plan.size, plan.min_count, plan.seed)
        return _create(bench, model, plan, sample, notes)


@router.post("/file", status_code=201, openapi_extra=FILE_BODY)
def create_from_file(
    bench: Bench,
    upload: Upload,
    name: Name,
    annotators: Annotated[list[Name], Query(min_length=1, max_length=MOST_ANNOTATORS)],
    scheme: Scheme = "classes",
    strategy: Strategy = "random",
    lang: Lang = None,
    seed: Number = 0,
) -> Outcome:
    """Start a project on an uploaded list, or a table that may add `sentence` and `pattern`."""
    check_new_name(bench.database, name)
    plan = Plan(name=name, annotators=annotators, scheme=scheme, strategy=strategy)
    with collected_notes() as notes:
        table = upload.read(read_phrases)
        model = bench.model(lang, " ".join(table.cells["phrase"]))
        return _create(bench, model, plan, samples.listed_sample(model, table, seed), notes)


@router.get("/{project}")
def overview(project: Chosen) -> Overview:
    """Progress, the annotators' secrets, their agreement, and the table of pattern by class."""
    items, labels = adjudication.adjudicate(project), project.labels()
    counts = dict(labels["annotator"].value_counts().iter_rows())
    level: Literal["nominal", "interval"] = "nominal" if project.scheme == "classes" else "interval"
    return Overview(
        **asdict(_summary(project, items)),
        annotators=[
            Member(one.id, one.name, one.secret, counts.get(one.name, 0))
            for one in project.annotators()
        ],
        agreement=measure_agreement(labels.rename({"item": "phrase"}), level),
        patterns=adjudication.pattern_table(project, items).to_dicts(),
    )


@router.delete("/{project}", status_code=204)
def delete(project: Chosen) -> None:
    project.delete()


@router.post("/{project}/annotators", status_code=204)
def add_annotator(project: Chosen, newcomer: Newcomer) -> None:
    project.add_annotators([newcomer.name])


@router.post("/{project}/annotators/{annotator}/secret", status_code=204)
def renew_secret(project: Chosen, annotator: Number) -> None:
    """Give an annotator a new link. The old one stops working."""
    project.renew_secret(annotator)


@router.get("/{project}/items")
def cases(
    project: Chosen,
    status: Literal["all", adjudication.Status] = "disputed",
    offset: Number = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 25,
) -> Cases:
    """Phrases with everybody's labels."""
    items = adjudication.adjudicate(project)
    items = items if status == "all" else items.filter(status=status)
    page = items.slice(offset, limit)
    labels = project.labels().filter(pl.col("item").is_in(page["item"].implode())).sort("annotator")
    return Cases(
        len(items),
        [
            Case(
                project.item(row["item"]),
                row["status"],
                {name: row[name] for name in LABELS},
                {who: Label(*rest) for _, who, *rest in labels.filter(item=row["item"]).rows()},
            )
            for row in page.iter_rows(named=True)
        ],
    )


@router.put("/{project}/items/{item}/ruling", status_code=204)
def rule(project: Chosen, item: Number, label: Label) -> None:
    """Resolve a disagreement."""
    project.rule(item, label)


@router.delete("/{project}/items/{item}/ruling", status_code=204)
def withdraw_ruling(project: Chosen, item: Number) -> None:
    project.rule(item, None)


@router.post("/{project}/labels", openapi_extra=FILE_BODY)
def import_labels(
    bench: Bench, project: Chosen, upload: Upload, annotator: Name | None = None
) -> Outcome:
    """Import a spreadsheet of labels. `annotator` made those that name nobody."""
    with collected_notes() as notes:
        table = upload.read(read_labels, annotator=annotator)
        count = project.import_labels(table, bench.model(project.lang).store.language)
    return Outcome(project.id, count, notes)


@router.get("/{project}/export/{table}", response_class=Response)
def export(
    project: Chosen,
    table: Literal["ratings", "contexts", "patterns", "labels", "sheet"],
    form: Annotated[Download, Query(alias="format")] = "csv",
) -> Response:
    """`ratings` is for `evaluate` and `fit`, `labels` for `agreement`; `sheet` is to fill in."""
    tables = {
        "ratings": adjudication.rating_table,
        "contexts": Project.contexts,
        "patterns": lambda p: adjudication.pattern_table(p, adjudication.adjudicate(p)),
        "labels": adjudication.label_table,
        "sheet": adjudication.blank_sheet,
    }
    return download(tables[table](project), f"{project.name}-{table}", form)


def _create(
    bench: Bench, model: Model, plan: Plan, sample: pl.DataFrame, notes: list[str]
) -> Outcome:
    project = create_project(
        bench.database,
        plan.name,
        sample,
        plan.annotators,
        lang=model.store.language.code,
        scheme=plan.scheme,
        strategy=plan.strategy,
    )
    return Outcome(project.id, len(sample), notes)


def _summary(project: Project, items: pl.DataFrame) -> Summary:
    statuses = dict.fromkeys(adjudication.STATUSES, 0) | dict(items["status"].value_counts().rows())
    fields = project.id, project.name, project.lang, project.scheme, project.strategy
    return Summary(*fields, len(items), statuses)
