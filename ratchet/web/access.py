"""Who may use the page. It acts as the owner, and an agent is a local process too.

The secret reaches the browser in a link's fragment, which no request carries, and comes back in
the Authorization header. A cookie would also go to every other port on this machine.
"""

import secrets
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
MAX_BODY_BYTES = 1024 * 1024
TICKET_SECONDS = 120
_SHORTEST_KEY = 32
_READS = ("GET", "HEAD")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Keys:
    """What opens the page during this run. It is held only in memory."""

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(32)
        self._accepted = [self.secret]
        self._ticket_deadlines: dict[str, float] = {}

    def accepts(self, headers: Headers) -> bool:
        offered = bearer(headers).encode()
        return any(secrets.compare_digest(offered, key.encode()) for key in self._accepted)

    def issue_ticket(self) -> str:
        """Return a ticket for a one-time link, which may stand in a browser's arguments."""
        ticket = secrets.token_urlsafe(32)
        self._ticket_deadlines[ticket] = time.monotonic() + TICKET_SECONDS
        return ticket

    def redeem(self, ticket: str, key: str) -> bool:
        """Use up a ticket, and accept a key that the browser made, so no response holds one."""
        deadline = self._ticket_deadlines.pop(ticket, None)
        if deadline is None or time.monotonic() > deadline or len(key) < _SHORTEST_KEY:
            return False
        self._accepted.append(key)
        return True


def bearer(headers: Headers) -> str:
    return headers.get("authorization", "").removeprefix("Bearer ")


def refusal(status: int, message: str, detail: str = "") -> Response:
    return JSONResponse({"ok": False, "message": message, "detail": detail}, status)


class RequestChecks:
    """Middleware that checks each request's Host, Origin and size, and hardens each response."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [f"{HOST}:{port}", f"localhost:{port}"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        respond = self._objection(scope["method"], Headers(scope=scope)) or self._app
        await respond(scope, receive, send_hardened)

    def _objection(self, method: str, headers: Headers) -> Response | None:
        host = headers.get("host")
        if host not in self._hosts:
            return refusal(403, f"This page answers only at http://{self._hosts[0]}/.")
        if method in _READS and "origin" not in headers:
            return None
        if headers.get("origin") != f"http://{host}":
            return refusal(
                403,
                "This request did not come from ratchet's own page. "
                "Open the address that `ratchet ui` printed.",
            )
        if "transfer-encoding" in headers:
            return refusal(411, "Send the request with a Content-Length.")
        if int(headers.get("content-length", "0")) > MAX_BODY_BYTES:
            return refusal(413, "That is more than 1 MB of text. Shorten it, then send it again.")
        return None
