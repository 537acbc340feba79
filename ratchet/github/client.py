"""The REST client: paging, conditional reads, and retries that never write twice."""

import functools
import os
import ssl
from collections.abc import Callable, Iterator
from time import sleep
from typing import Any
from urllib.parse import quote

import httpx

from ratchet import __version__, clock
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.github import credentials
from ratchet.github.credentials import Credentials

Json = dict[str, Any]

_PAGE = 100
_TRIES = 5
_LONGEST_WAIT = 120
_REMEMBERED_REPLIES = 500


class Refused(RatchetError):
    """GitHub understood, and said no. `reason` is in its own words."""

    def __init__(self, message: str, status: int, reason: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason


def connect(repo_main: str) -> "Client":
    return _shared(credentials.find(repo_main))


def for_checks(client: "Client") -> "Client":
    """Return the client whose token may read checks."""
    found = credentials.for_checks(client.credentials)
    if found is client.credentials:
        return client
    return _shared(found)


def is_workflow_token(client: "Client") -> bool:
    """Return whether the client has a workflow's own token, which belongs to no user."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return False
    try:
        client.get("/user")
    except Refused as refusal:
        return refusal.status == 403
    return False


@functools.lru_cache(maxsize=2)
def _shared(found: Credentials) -> "Client":
    """Return the one client for a token, so that each poll reuses the connection and ETags."""
    return Client(found)


class Client:
    """Calls GitHub's API. Paths are unquoted, and are under the repo's path except for `/user`."""

    def __init__(self, found: Credentials) -> None:
        self.credentials = found
        self._replies: dict[str, httpx.Response] = {}
        is_tls = found.api.startswith("https:")
        verify: bool | ssl.SSLContext = True
        if not is_tls:
            # Plain http is loopback, which needs no proxy and no 30 ms to load certificates.
            verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._http = httpx.Client(
            headers={
                "Authorization": f"Bearer {found.token}",
                "Accept": "application/vnd.github+json",
                "X-GitHub-Api-Version": "2022-11-28",
                "User-Agent": f"ratchet/{__version__}",
            },
            timeout=30,
            # A renamed repo redirects. httpx drops the token if that leads to another host.
            follow_redirects=True,
            verify=verify,
            trust_env=is_tls,
        )

    def get(self, path: str, **query: str | int) -> Any:
        return self._json(self._read(self._url(path, query)))

    def text(self, path: str) -> str:
        """Return a download that is not JSON."""
        return self._send("GET", self._url(path, {})).content.decode("utf-8-sig", "replace")

    def find(self, path: str, **query: str | int) -> Any:
        """Return what `get` would, or None if there is no such thing."""
        try:
            return self.get(path, **query)
        except Refused as refusal:
            if refusal.status in (404, 410):
                return None
            raise

    def each(self, path: str, under: str | None = None, **query: str | int) -> Iterator[Json]:
        """Yield a list's entries, a page at a time. `under` is its key, if an object holds it."""
        url: str | None = self._url(path, {**query, "per_page": _PAGE})
        while url:
            reply = self._read(url)
            entries = self._json(reply)
            if under:
                entries = entries[under]
            following = reply.links.get("next", {}).get("url")
            if following and not following.startswith(f"{self.credentials.api}/"):
                raise RatchetError("GitHub's next page is on another host. Check GITHUB_API_URL.")
            if not following and len(entries) >= _PAGE:
                # A full last page keeps its ETag when a page is added after it.
                self._replies.pop(url, None)
            yield from entries
            url = following

    def write(self, method: str, path: str, body: Json | None = None) -> Any:
        """Send a write that leaves the same state however often it is sent."""
        return self._json(self._send(method, self._url(path, {}), body))

    def write_once(self, method: str, path: str, body: Json, *, look: Callable[[], Any]) -> Any:
        """Send a write that must not happen twice.

        After a failure that may have come too late to stop it, `look` returns what the write
        made, or None. Only then is it sent again.
        """
        found = None

        def has_landed() -> bool:
            nonlocal found
            found = look()
            return found is not None

        reply = self._send(method, self._url(path, {}), body, has_landed=has_landed)
        if found is not None:
            return found
        return self._json(reply)

    def _url(self, path: str, query: dict[str, str | int]) -> str:
        root = "" if path == "/user" else f"/repos/{self.credentials.repo}"
        return str(httpx.URL(f"{self.credentials.api}{root}{quote(path)}", params=query or None))

    def _read(self, url: str) -> httpx.Response:
        """Read a URL by its ETag. An unchanged reply does not count against the rate limit."""
        known = self._replies.pop(url, None)
        etag = known.headers["ETag"] if known else None
        reply = self._send("GET", url, etag=etag)
        if known and reply.status_code == 304:
            reply = known
        if "ETag" in reply.headers:
            self._replies[url] = reply
            if len(self._replies) > _REMEMBERED_REPLIES:
                del self._replies[next(iter(self._replies))]
        return reply

    def _send(
        self,
        method: str,
        url: str,
        body: Json | None = None,
        *,
        etag: str | None = None,
        has_landed: Callable[[], bool] = lambda: False,
    ) -> httpx.Response:
        in_doubt = False
        for tried in range(1, _TRIES + 1):
            reply = self._exchange(method, url, body, etag)
            if reply.status_code < 400:
                return reply
            in_doubt = in_doubt or reply.status_code >= 500
            wait = _wait_after(reply, tried)
            is_last = wait is None or wait > _LONGEST_WAIT or tried == _TRIES
            if wait and not is_last:
                sleep(wait)
            # This also follows a refusal, which may be of a repeat of what landed late.
            if in_doubt and has_landed():
                return reply
            if is_last:
                break
        raise self._failure(f"{method} {httpx.URL(url).path}", reply, wait)

    def _exchange(
        self, method: str, url: str, body: Json | None, etag: str | None
    ) -> httpx.Response:
        headers = {"If-None-Match": etag} if etag else None
        try:
            return self._http.request(method, url, json=body, headers=headers)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise RatchetError(
                f"Cannot reach {self.credentials.api}: {self._shown(str(error))}. "
                "Check the network, and try again."
            ) from None
        except httpx.HTTPError as error:
            # A lost reply leaves the same doubt as a gateway's failure.
            return httpx.Response(504, json={"message": f"no reply ({type(error).__name__})"})

    def _json(self, reply: httpx.Response) -> Any:
        if reply.status_code == 204:
            return None
        try:
            return reply.json()
        except ValueError:
            raise RatchetError(
                f"{self.credentials.api} did not answer in JSON. Check GITHUB_API_URL."
            ) from None

    def _failure(self, call: str, reply: httpx.Response, wait: float | None) -> RatchetError:
        status = reply.status_code
        reason = self._shown(_reason(reply))
        said = f"GitHub answered {status} to {one_line(call)}: {reason}."
        if wait is not None and wait > _LONGEST_WAIT:
            return RatchetError(f"{said} Try again in {wait / 60:.0f} minutes.")
        if wait is not None:
            return RatchetError(f"{said} Try again later.")
        token = f"the token from {self.credentials.source}"
        step = {
            401: f"Renew {token}.",
            403: f"Check the permissions of {token}.",
            404: f"Check the repo's name, and that {token} has access to it.",
        }.get(status, "Mend that, and try again.")
        return Refused(f"{said} {step}", status, reason)

    def _shown(self, words: str) -> str:
        return one_line(self.credentials.hide(words), 300).rstrip(". ")


def _wait_after(reply: httpx.Response, tried: int) -> float | None:
    """Return the seconds to wait before another try, or None if another would be no use."""
    status = reply.status_code
    headers = reply.headers
    if status < 500 and status not in (403, 429):
        return None
    if headers.get("Retry-After", "").isdecimal():
        return int(headers["Retry-After"])
    if status >= 500:
        return float(2 ** (tried - 1))
    reset = headers.get("X-RateLimit-Reset", "")
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(int(reset) - clock.now(), 0) + 1
    # GitHub asks for a minute when a limit names no time.
    if status == 429 or "rate limit" in reply.text.lower():
        return 60
    return None


def _reason(reply: httpx.Response) -> str:
    try:
        said = reply.json()
        details = []
        for error in said.get("errors", []):
            if isinstance(error, str):
                details.append(error)
            else:
                details.append(error.get("message") or error.get("code", ""))
        return ": ".join([said["message"], *details])
    except (ValueError, LookupError, TypeError, AttributeError):
        return reply.reason_phrase
