"""The application: the API under /api, its OpenAPI page, and the static pages."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from sumparts.errors import SumpartsError
from sumparts.version import __version__
from sumparts.web import exploring, labelling, moderating, reviewing
from sumparts.web.access import Access, Caller, Guard
from sumparts.web.limits import MOST_BYTES
from sumparts.web.workbench import Bench, Workbench

_DESCRIPTION = """How literal is a noun phrase? The [workbench](/) itself uses this API.

An error is an object whose `detail` names the cause and the remedy."""


@dataclass(frozen=True)
class LoadedModel:
    lang: str
    name: str
    has_corpus: bool


@dataclass(frozen=True)
class Session:
    annotator: str | None
    """The caller's name; None for the moderator, who alone is told the rest."""
    models: list[LoadedModel]
    project_file: str | None
    secret_links: bool


def session(request: Request, bench: Bench, caller: Caller) -> Session:
    """Who is calling, and what the server holds."""
    secret_links = request.app.state.access.moderator_secret is not None
    if caller:
        return Session(caller.name, [], None, secret_links)
    models = [
        LoadedModel(lang, bench.model_name or "bundled", model.store.corpus is not None)
        for lang, model in bench.models.items()
    ]
    return Session(None, models, bench.database.path.name, secret_links)


def create_app(workbench: Workbench, access: Access) -> FastAPI:
    app = FastAPIOffline(
        title="sumparts",
        version=__version__,
        description=_DESCRIPTION,
        redoc_url=None,
        favicon_url="/icon.svg",
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        exception_handlers={SumpartsError: _refuse, RequestValidationError: _refuse},
    )
    app.state.workbench, app.state.access = workbench, access
    for part in (exploring, reviewing, moderating, labelling):
        app.include_router(part.router, prefix="/api")
    app.get("/api/session", tags=["Session"])(session)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    # `Guard` refuses a large Content-Length at once. This stops a body that states no length.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES)
    app.add_middleware(Guard, access=access)
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    """One line. FastAPI's own answer would repeat the input, however large."""
    if not isinstance(error, RequestValidationError):
        return JSONResponse({"detail": str(error)}, 400)
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
    return JSONResponse({"detail": f"{field}: {first['msg']}"}, 422)
