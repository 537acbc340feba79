"""The context of one MCP request: its caller, and the folders that its connection may use."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ratchet.board.caller import Caller, recognise_repo
from ratchet.mcp import identity
from ratchet.mcp.handles import Handles
from ratchet.vcs.checkout import Checkout


class Request(NamedTuple):
    """One request's context. `meta` is the `_meta` that the client sent with it."""

    roots: Sequence[str]
    handles: Handles
    meta: Mapping[str, Any]

    def caller(self, handle: str) -> Caller:
        return self.caller_in(self.handles.checkout(handle))

    def caller_in(self, checkout: Checkout) -> Caller:
        recognise_repo(checkout)  # A session is looked up by its repo's path.
        return Caller(checkout, identity.session(checkout, self.meta.get("sessionId")))
