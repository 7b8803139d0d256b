"""Who may do what. A secret travels in a header that only this site's own pages can set."""

import ipaddress
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sumparts.annotation.projects import Annotator, find_annotator, new_secret
from sumparts.web.limits import MOST_BYTES, TOO_LARGE
from sumparts.web.workbench import Bench

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# Swagger UI starts from an inline script, and shows no text of the users' as markup.
_DOCS_POLICY = _POLICY.replace("'self'", "'self' 'unsafe-inline' data:", 1)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    names: frozenset[str]
    """The host names by which the server may be called."""
    moderator_secret: str | None
    """None where only this computer can connect, and whoever does is the moderator."""

    @classmethod
    def of(cls, host: str, public_names: Sequence[str] = ()) -> Access:
        """A public name means that a proxy lets others in, even to a server on loopback."""
        if _is_loopback(host) and not public_names:
            return cls(frozenset(["localhost"]), None)
        names = ["localhost", host, socket.gethostname(), *public_names]
        return cls(frozenset(name.lower() for name in names), new_secret())

    def refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        """The status and message with which to refuse a request; None to let it in."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._answers_to(host):
            return 403, "this server does not answer to that name; start it with --allow-host NAME"
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        # A link from elsewhere may open the page, which holds no data until it asks for some.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (from_elsewhere and path.startswith("/api")):
            return 403, "other sites may not call this server; open its own address"
        size = headers.get("content-length", "")
        return (413, TOO_LARGE) if size.isdecimal() and int(size) > MOST_BYTES else None

    def _answers_to(self, host: str) -> bool:
        """Against DNS rebinding: anyone can point a name of theirs at this server, so only known
        names pass. An IP address is safe."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self.names:
                return True
            return ipaddress.ip_address(name).is_loopback or self.moderator_secret is not None
        except ValueError:
            return False


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Refuses what `Access` refuses, and tells the browser to load nothing from elsewhere."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, app = scope["path"], self._app
        if refusal := self._access.refusal(Headers(scope=scope), path):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Content-Security-Policy"] = _DOCS_POLICY if path == "/docs" else _POLICY
                headers["Cache-Control"] = "no-store" if path.startswith("/api") else "no-cache"
            await send(message)

        return await app(scope, receive, send_guarded)


_bearer = HTTPBearer(auto_error=False, description="What follows `#key=` in your secret link.")


async def _caller(
    request: Request,
    bench: Bench,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Annotator | None:
    """None is the moderator."""
    expected: str | None = request.app.state.access.moderator_secret
    if given is None and expected is None:
        return None
    if given and expected and secrets.compare_digest(given.credentials.encode(), expected.encode()):
        return None
    secret = given.credentials if given else ""
    if annotator := await run_in_threadpool(find_annotator, bench.database, secret):
        return annotator
    message = "this link is no longer valid" if given else "this server needs a secret link"
    remedy = "ask the moderator for yours. The moderator's own is printed when the server starts"
    raise HTTPException(401, f"{message}; {remedy}", {"WWW-Authenticate": "Bearer"})


Caller = Annotated[Annotator | None, Depends(_caller)]


async def _moderator(caller: Caller) -> None:
    if caller is not None:
        raise HTTPException(403, "annotators work blind to the model and to each other")


async def _annotator(caller: Caller) -> Annotator:
    if caller is None:
        raise HTTPException(403, "labels need an annotator's link; find it on the project's page")
    return caller


MODERATOR_ONLY = [Depends(_moderator)]
Labeller = Annotated[Annotator, Depends(_annotator)]
