"""Whose session a call belongs to. Each host tells its servers something different."""

import os
import secrets

from ratchet import store
from ratchet.board import caller, host_process, inputs
from ratchet.store import sessions
from ratchet.vcs.checkout import Checkout

# For a client that names no session. It is not the terminal, whose claims never expire.
_OWN_SESSION = f"mcp-{secrets.token_hex(6)}"


def session(checkout: Checkout, named_in_call: object) -> str:
    """Return the session of a call.

    Ask again for every call: a server outlives `/clear`, which begins a new session.
    """
    with store.reading() as db:
        registered = sessions.open_in(db, checkout.main)
    # Codex names the session in each call. A launcher may have registered it under another id.
    if isinstance(named_in_call, str):
        for each in registered:
            if each.host_session == named_in_call:
                return each.id
        return inputs.session_id(named_in_call)
    # Claude Code's variable goes stale and Gemini CLI sets none, but their hooks have registered
    # the host's process, and that is our parent.
    parent = host_process.identify(os.getppid())
    for each in registered:
        if each.process == parent:
            return each.id
    inherited = caller.of_command(checkout, "mcp", None, None).session
    if inherited == caller.TERMINAL:
        return _OWN_SESSION
    return inherited
