"""The server's routes, and the guard that keeps other sites' pages away from them."""

import contextlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pdflake.core.errors import DocumentError, PdflakeError, UsageError
from pdflake.dashboard import actions, financials, lists, overview, search, trends, workbench
from pdflake.dashboard.hosts import REFUSAL, is_allowed
from pdflake.dashboard.session import Session
from pdflake.runs.review.actions import StaleError, user_name

# Each takes the session, and the query's or the body's values by name.
QUESTIONS: list[Callable[..., Any]] = [
    overview.pulse, overview.overview, overview.terms, trends.trends,
    search.documents, search.pages, search.hits,
    financials.companies, financials.financials,
    lists.queue, lists.left, lists.step, lists.flagged, lists.rejected, lists.history, lists.sample, lists.to_grade,
    workbench.document, workbench.picture, workbench.download,
]  # fmt: skip
ACTIONS: list[Callable[..., Any]] = [actions.verdict, actions.correct, actions.undo, actions.redo, actions.grade]
STATUS_CODES = {
    StaleError: 409,
    UsageError: 400,
    DocumentError: 404,
    PdflakeError: 503,
    OSError: 503,
    pa.ArrowException: 503,
}
LARGEST_BODY_BYTES = 1 << 20
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def make_app(session: Session, hosts: Collection[str] = ()) -> Starlette:
    """`hosts` are the names by which others reach the server. With none, the reviewer is taken to be its own user."""

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with session.running():
            yield

    def about(session: Session) -> dict[str, str]:
        return {"lake": session.lake.url, "user": "" if hosts else user_name()}

    routes = [
        *(Route(f"/api/{each.__name__}", _endpoint(session, each)) for each in (about, *QUESTIONS)),
        *(Route(f"/api/{each.__name__}", _endpoint(session, each), methods=["POST"]) for each in ACTIONS),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True, follow_symlink=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, hosts=hosts)], lifespan=lifespan)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (_json({"error": refusal}, 403) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not is_allowed(host, self._hosts):
            return REFUSAL
        if method in ("GET", "HEAD"):
            return None
        # Behind a proxy the host is not the origin's, but a browser that says where a request comes from is believed.
        site, origin = headers.get("sec-fetch-site"), headers.get("origin")
        is_own = site == "same-origin" if site else origin is None or urlsplit(origin).netloc == host
        # No form can send JSON, and another site's script may not without a leave that is never given.
        if not is_own or headers.get("content-type") != "application/json":
            return "only the dashboard's own page may change the lake"
        return None


def _endpoint(session: Session, function: Callable[..., Any]) -> Callable[[Request], Awaitable[Response]]:
    checked = validate_call(config={"arbitrary_types_allowed": True})(function)

    def answer(values: dict[str, Any]) -> Response:
        result = checked(session, **values)
        return result if isinstance(result, Response) else _json(result)

    async def endpoint(request: Request) -> Response:
        try:
            values = await _body(request) if request.method == "POST" else dict(request.query_params)
            return await run_in_threadpool(answer, values)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
            return _json({"error": "; ".join(problems)}, 400)
        except tuple(STATUS_CODES) as error:
            return _json({"error": str(error)}, next(STATUS_CODES[k] for k in STATUS_CODES if isinstance(error, k)))

    return endpoint


async def _body(request: Request) -> dict[str, Any]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_BODY_BYTES:
            raise UsageError(f"a request may have up to {LARGEST_BODY_BYTES:,} bytes")
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        raise UsageError("the request is not a JSON object") from None


def _json(value: Any, status: int = 200) -> Response:
    text = json.dumps(value, default=lambda each: each.isoformat() if isinstance(each, datetime) else str(each))
    return Response(text, status, media_type="application/json")
