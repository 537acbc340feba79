"""The web application: it asks for the secret, calls a page or an action, and reports errors."""

import pkgutil
from importlib import import_module
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ratchet import errorlog
from ratchet.board import deferred
from ratchet.errors import RatchetError
from ratchet.web import access, changes, pages, routing
from ratchet.web.routing import Visit

_NO_SECRET = "This needs the secret. Open the address that `ratchet ui` printed."


def create(keys: access.Keys, port: int, started_in: str | None) -> ASGIApp:
    """Build the application. `started_in` is the repo to show when an address names none."""
    for module in pkgutil.iter_modules(pages.__path__):
        import_module(f"{pages.__name__}.{module.name}")
    routes: list[BaseRoute] = [
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Route("/version", _version),
        Route("/redeem", _redeem, methods=["POST"]),
        *(_page_route(page) for page in routing.PAGES),
        *(_action_route(path, act) for path, act in routing.ACTIONS.items()),
        _page_route(routing.PageRoute("/{unknown:path}", _not_found, 30)),
    ]
    app = Starlette(routes=routes)
    app.state.keys = keys
    app.state.started_in = started_in
    return access.RequestChecks(app, port)


def _is_owner(request: Request) -> bool:
    keys: access.Keys = request.app.state.keys
    return keys.accepts(request.headers)


async def _version(request: Request) -> Response:
    if not _is_owner(request):
        return access.refusal(401, _NO_SECRET)
    return JSONResponse({"version": changes.version()})


async def _redeem(request: Request) -> Response:
    key = Visit(request, await request.body()).field("key")
    if not request.app.state.keys.redeem(access.bearer(request.headers), key):
        return access.refusal(
            401,
            "This link has been used, or has expired. Open the address that `ratchet ui` printed.",
        )
    return JSONResponse({"ok": True})


def _page_route(page: routing.PageRoute) -> Route:
    def respond(request: Request) -> Response:
        if "authorization" not in request.headers:
            # The shell holds no data. Its script asks for this address again, with the secret.
            return HTMLResponse(routing.TEMPLATES.get_template("shell.html").render())
        if not _is_owner(request):
            return access.refusal(401, _NO_SECRET)
        # Taken first, so that a change made during the rendering brings another.
        headers = {"Ratchet-Version": changes.version(), "Ratchet-Refresh": str(page.refresh)}
        visit = Visit(request)
        try:
            return HTMLResponse(_encoded(page.show(visit)), headers=headers)
        except Exception as error:
            status, problem = _explained(error)
            html = visit.render("problem.html", problem=problem)
            return HTMLResponse(_encoded(html), status, headers)

    return Route(page.path, respond)


def _action_route(path: str, act: routing.Act) -> Route:
    async def respond(request: Request) -> Response:
        if not _is_owner(request):
            return access.refusal(401, _NO_SECRET)
        visit = Visit(request, await request.body())
        return await run_in_threadpool(_perform, act, visit)

    return Route(path, respond, methods=["POST"])


def _perform(act: routing.Act, visit: Visit) -> Response:
    try:
        deferred.catch_up()
        done = act(visit)
    except Exception as error:
        status, problem = _explained(error)
        return access.refusal(status, _encoded(str(problem)).decode(), problem.detail)
    return JSONResponse({"ok": True, "message": done.message, "go": done.go})


def _not_found(visit: Visit) -> str:
    raise RatchetError(f"There is no page at {visit.path}. Choose one from the menu.")


def _explained(error: Exception) -> tuple[int, RatchetError]:
    """Return the status and the sentence for a failure. A bug is logged."""
    if isinstance(error, RatchetError):
        return 409, error
    errorlog.record("ui", error)
    return 500, RatchetError(f"A bug in ratchet: {error!r}. Report it with {errorlog.path()}.")


def _encoded(text: str) -> bytes:
    """Encode text that may name a file whose name is not valid UTF-8."""
    return text.encode(errors="replace")
