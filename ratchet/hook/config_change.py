"""ConfigChange: keep out of the session a change of settings that would switch ratchet off.

Claude Code shows nothing that this hook says. So the message for the person waits in the state
folder until the session's next prompt or stop.
"""

import os

from ratchet import fast_startup, home
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.vcs.checkout import Checkout

_FOLDER = "notices"
_KEPT_NOTICES = 50


def judge(payload: "dict[str, Any]", repo: "Checkout") -> Reply | None:
    """Return a denial if the changed settings would switch ratchet off, and otherwise None."""
    from ratchet.files.text import one_line
    from ratchet.setup import off_switches

    source = str(payload.get("source"))
    path = payload.get("file_path")
    if source not in off_switches.SCOPES or not isinstance(path, str):
        return None
    project = os.environ.get("CLAUDE_PROJECT_DIR") or repo.root
    effect = off_switches.find(source, path, project)
    if not effect:
        return None
    message = one_line(
        f"[ratchet] A change of settings was kept out of this session, because {effect}. "
        "The file is still changed on disk, and a new session will obey it. "
        "If you did not want that, undo the change."
    )
    try:
        _leave_notice(payload, message)
    except OSError:
        pass  # The change must be kept out even if nobody can be told.
    return Reply(deny=message)


def with_waiting_notice(reply: Reply | None, payload: "dict[str, Any]") -> Reply | None:
    """Add to a reply the message that waits for this session's person, if there is one."""
    name = _notice_name(payload)
    message = home.read(_FOLDER, name).decode(errors="replace")
    if not message:
        return reply
    os.unlink(home.path(_FOLDER, name))
    reply = reply or Reply()
    reply.add_notice(message)
    return reply


def _leave_notice(payload: "dict[str, Any]", message: str) -> None:
    home.write(_FOLDER, _notice_name(payload), data=message.encode())
    # A session that is killed never collects its message.
    waiting = sorted(os.scandir(home.path(_FOLDER)), key=os.path.getmtime)
    for stale in waiting[:-_KEPT_NOTICES]:
        os.unlink(stale)


def _notice_name(payload: "dict[str, Any]") -> str:
    return fast_startup.fingerprint(str(payload.get("session_id")).encode(errors="replace"))
