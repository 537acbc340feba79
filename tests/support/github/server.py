"""The stand-in's HTTP side: tokens, paging, ETags, and failures on demand."""

import contextlib
import hashlib
import json
import re
import socket
import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.support.github import access, shapes
from tests.support.github.hub import Hub, Refusal
from tests.support.github.routes import ROUTES, Call, Download, Paged

TOKEN = "stand-in-token-of-agent"


class Exchange(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: Any
    status: int | None
    reply_headers: dict
    reply: Any


@dataclass
class _Fault:
    call: str
    status: int | None
    times: int
    after: bool
    headers: dict
    message: str
    meanwhile: Callable[[], object] | None


class FakeGitHub(Hub):
    """Use it in a `with`. `log` holds every exchange, and `page_size` caps a page."""

    def __init__(self, path):
        super().__init__(path)
        self.tokens = {TOKEN: "agent"}
        self.grants = {}
        """The permissions of each token that has a list of them."""
        self.page_size = 100
        self.log = []
        self.lock = threading.RLock()
        """Held while a request is served. Hold it to change the hub while workers run."""
        self._faults, self._connections = [], []
        self._gathering = None
        self._downloads = {}
        self._stopping = False
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler, False)
        self._server.fake, self._server.daemon_threads = self, True
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        self.env = {"GITHUB_API_URL": self.url, "GITHUB_REPOSITORY": shapes.REPO}
        self.env["GITHUB_TOKEN"] = TOKEN

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        if self._stopping:
            return
        self._stopping = True
        with contextlib.suppress(OSError):
            socket.create_connection(self._server.server_address).close()
        self._thread.join()
        self._server.server_close()
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def env_of(self, login):
        """The environment in which someone else runs a command."""
        self.tokens[f"stand-in-token-of-{login}"] = login
        return self.env | {"GITHUB_TOKEN": f"stand-in-token-of-{login}"}

    def token_of_job(self, permissions):
        """A new `github.token`, which may do just what its workflow declares."""
        return self._issue_token("github-actions[bot]", access.Grant(permissions, "integration"))

    def fine_grained_token(self, login="agent"):
        return self._issue_token(login, access.FINE_GRAINED)

    def _issue_token(self, login, grant):
        token = f"stand-in-token-{next(self.ids)}"
        self.tokens[token], self.grants[token] = login, grant
        return token

    def counted_calls(self):
        """How many calls GitHub has counted against a rate limit: all but those it answered 304."""
        return sum(each.status != 304 for each in self.log)

    def fail(
        self, call, status=503, *, times=1, after=False, headers=None, message="", meanwhile=None
    ):
        """Fail the next calls that match a pattern such as `POST .*/comments`.

        With `after`, the call takes effect first. With no status, the connection is dropped.
        `meanwhile` runs before the reply leaves, and may make calls of its own.
        """
        headers = {"Retry-After": "0"} if headers is None else headers
        limit = "You have exceeded a secondary rate limit"
        message = message or (limit if status in (403, 429) else "Server Error")
        self._faults.append(_Fault(call, status, times, after, headers, message, meanwhile))

    def gather(self, call, count):
        """Hold the calls that match until this many wait, so that a race is a real one."""
        self._gathering = call, threading.Barrier(count, timeout=120)

    def calls(self, pattern):
        return [each for each in self.log if re.fullmatch(pattern, f"{each.method} {each.path}")]

    def _serve(self):
        while not self._stopping:
            self._server.handle_request()

    def answer(self, method, target, headers, body):
        path, query = unquote(urlsplit(target).path), dict(parse_qsl(urlsplit(target).query))
        if path in self._downloads:
            return 200, {"Content-Type": "text/plain"}, self._downloads.pop(path).encode()
        if self._gathering and re.fullmatch(self._gathering[0], f"{method} {path}"):
            self._gathering[1].wait()
        with self.lock:
            due = (f for f in self._faults if f.times and re.fullmatch(f.call, f"{method} {path}"))
            fault = next(due, None)
            if not fault or fault.after:
                status, sent, reply = self._routed(method, path, query, headers, body)
            if fault:
                fault.times -= 1
                status, sent, reply = fault.status, fault.headers, shapes.error(fault.message)
            data = b"" if reply is None else json.dumps(reply).encode()
            if method == "GET" and status == 200:
                # As on GitHub, a full page of 100 keeps its ETag when another page follows it.
                tagged = data + sent.get("Link", "").encode() * (self.page_size < 100)
                # An ETag holds only for the token that got it.
                tagged += headers["authorization"].encode()
                sent["ETag"] = f'W/"{hashlib.sha256(tagged).hexdigest()}"'
                if headers.get("if-none-match") == sent["ETag"]:
                    status, sent, data = 304, {"ETag": sent["ETag"]}, b""
            reply = json.loads(data) if data else None
            self.log.append(Exchange(method, path, query, headers, body, status, sent, reply))
        if fault and fault.meanwhile:
            fault.meanwhile()
        return status, sent, data

    def _routed(self, method, path, query, headers, body):
        try:
            token = headers.get("authorization", "").removeprefix("Bearer ")
            login = self.tokens.get(token)
            if login is None:
                raise Refusal(401, "Bad credentials")
            if token in self.grants:
                access.require(self, self.grants[token], method, path)
            for verb, pattern, status, function in ROUTES:
                if verb == method and (parts := pattern.fullmatch(path)):
                    reply = function(self, Call(login, query, body), *parts.groups())
                    if isinstance(reply, Paged):
                        return status, *self._page(reply, path, query)
                    if isinstance(reply, Download):
                        address = f"/downloads/{next(self.ids)}"
                        self._downloads[address] = reply.text
                        return status, {"Location": self.url + address}, None
                    return status, {}, reply
            raise Refusal(404, "Not Found")
        except Refusal as refusal:
            return refusal.status, {}, refusal.body

    def _page(self, paged, path, query):
        size = min(int(query.get("per_page", 30)), self.page_size)
        page, last = int(query.get("page", 1)), -(-len(paged.entries) // size)
        rels = {"prev": page - 1} if page > 1 else {}
        rels |= {"next": page + 1, "last": last} if page < last else {}
        link = ", ".join(
            f'<{self.url}{path}?{urlencode(query | {"page": number})}>; rel="{rel}"'
            for rel, number in rels.items()
        )
        entries = paged.entries[(page - 1) * size : page * size]
        reply = paged.around | {paged.under: entries} if paged.under else entries
        return {"Link": link} if link else {}, reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self):
        self.server.fake._connections.append(self.connection)
        # A killed worker resets its connection.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def _answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(sent) if sent else None
        status, reply_headers, data = self.server.fake.answer(
            self.command, self.path, headers, body
        )
        if status is None:
            self.close_connection = True
            return
        self.send_response_only(status)
        fixed = {"Content-Type": "application/json; charset=utf-8", "Content-Length": len(data)}
        for name, value in (fixed | reply_headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer
