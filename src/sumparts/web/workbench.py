"""What one running server holds: its models, its project file, and what it derives from them."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from sumparts.annotation.next_item import Pool
from sumparts.annotation.projects import Project, projects
from sumparts.annotation.review import Review
from sumparts.api.by_script import ByScript
from sumparts.api.model import Model, load
from sumparts.errors import UsageError
from sumparts.formats.database import Database
from sumparts.languages.scripts import text_language
from sumparts.model.poincare_disk import Atlas
from sumparts.model.store import BUNDLED
from sumparts.records import Method
from sumparts.web.batching import Batcher


class Workbench:
    def __init__(self, model: Path | None, project_file: Path) -> None:
        folders = [model] if model else sorted(path for path in BUNDLED.iterdir() if path.is_dir())
        self.models = {found.store.language.code: found for found in map(load, folders)}
        self.model_name = model.resolve().name if model else None
        self.database = Database(project_file)
        self._made: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def language(self, lang: str | None, text: str = "") -> str:
        """The language asked for, or else the one whose script the text is in."""
        if lang is None:
            lang = text_language(text)
            return lang if lang in self.models else next(iter(self.models))
        if lang not in self.models:
            raise UsageError(
                f"this server has no model for {lang}; use {' or '.join(self.models)}, or start "
                "it with another --model"
            )
        return lang

    def model(self, lang: str | None, text: str = "") -> Model:
        return self.models[self.language(lang, text)]

    def scorer(self, lang: str | None) -> Model | ByScript:
        """For a list, whose phrases may be in several of the bundled languages."""
        return ByScript(self.models) if lang is None and len(self.models) > 1 else self.model(lang)

    def atlas(self, lang: str) -> Atlas:
        return self._once(("atlas", lang), lambda: Atlas(self.models[lang].store))

    def batcher(self, lang: str, method: Method) -> Batcher:
        return self._once((lang, method), lambda: Batcher(self.models[lang], method))

    def review(self, lang: str | None) -> Review:
        model = self.model(lang)

        def make() -> Review:
            found = model.discover(top=None, kind="all", examples=0)
            return Review(self.database, model.store.language, found)

        return self._once(("review", model), make)

    def project(self, number: int) -> Project:
        if (project := projects(self.database).get(number)) is None:
            raise HTTPException(404, f"there is no project {number}; it may have been deleted")
        return project

    def pool(self, project: Project) -> Pool | None:
        """What chooses a project's next phrase; None if they come in the sample's order."""
        if project.strategy == "random":
            return None
        store = self.model(project.lang).store
        return self._once(project, lambda: Pool.of(store, project.items()["phrase"]))

    def _once[Made](self, name: Hashable, make: Callable[[], Made]) -> Made:
        """Like `functools.cache`, but requests that arrive while a thing is made wait for it."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._made:
                self._made[name] = make()
        made: Made = self._made[name]
        return made


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_workbench)]
"""A route's parameter of this type receives the server's workbench."""
