"""The API for annotators. Nothing here tells of a score, or of anybody else's label."""

from dataclasses import dataclass

from fastapi import APIRouter

from sumparts.annotation.next_item import next_item
from sumparts.annotation.projects import Annotator, Item, Label
from sumparts.annotation.schemes import LABELS, Scheme
from sumparts.web.access import Labeller
from sumparts.web.limits import Number
from sumparts.web.workbench import Bench

router = APIRouter(prefix="/labelling", tags=["Annotate"])


@dataclass(frozen=True)
class Task:
    project: str
    scheme: Scheme
    lang: str
    done: int
    total: int
    item: Item | None
    """None when every phrase has this annotator's label."""
    label: Label | None
    previous: int | None
    """The item that this annotator labelled before this one."""


@router.get("/next")
def next_task(bench: Bench, annotator: Labeller) -> Task:
    """The phrase to label next."""
    return _task(bench, annotator, None)


@router.get("/{item}")
def task(bench: Bench, annotator: Labeller, item: Number) -> Task:
    """One phrase, with the caller's own label."""
    return _task(bench, annotator, item)


@router.put("/{item}", status_code=204)
def save_label(bench: Bench, annotator: Labeller, item: Number, label: Label) -> None:
    """The label is on the disk when this answers."""
    bench.project(annotator.project).label(annotator, item, label)


@router.delete("/{item}", status_code=204)
def withdraw_label(bench: Bench, annotator: Labeller, item: Number) -> None:
    bench.project(annotator.project).label(annotator, item, None)


def _task(bench: Bench, annotator: Annotator, item: int | None) -> Task:
    project = bench.project(annotator.project)
    own = project.labels(annotator)
    if item is None:
        item = next_item(project, own["item"], bench.pool(project))
    place = own["item"].index_of(item)
    earlier = own["item"][:place]
    return Task(
        project.name,
        project.scheme,
        project.lang,
        done=len(own),
        total=len(project.item_ids()),
        item=None if item is None else project.item(item),
        label=None if place is None else Label(*own.select(LABELS).row(place)),
        previous=earlier[-1] if len(earlier) else None,
    )
