"""Tell the agents that work in a checkout which of its files an undo has changed."""

from collections.abc import Mapping
from contextlib import suppress

from ratchet import mailbox
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.undo import history
from ratchet.undo.trees import Tree

_MAX_SESSIONS = 20
_MAX_FILES = 20


def tell_sessions(tree: Tree, files: Mapping[str, str]) -> None:
    """Post to the checkout's latest sessions. `files` says what was done to each path."""
    if not files:
        return
    named = [f"{one_line(path, 150)} ({done})" for path, done in files.items()]
    if len(named) > _MAX_FILES:
        named[_MAX_FILES:] = [f"and {len(named) - _MAX_FILES:,} more"]
    message = (
        f"[ratchet] `ratchet undo` changed files in {one_line(tree.root)}: {', '.join(named)}. "
        "Read them again before you rely on them, and do not redo the change unless asked."
    )
    with suppress(OSError, RatchetError):  # The files are back, and that must still be reported.
        newest_first = reversed(history.checkpoints(tree))
        sessions = dict.fromkeys(saved.session for saved in newest_first if saved.session)
        for session in list(sessions)[:_MAX_SESSIONS]:
            mailbox.post(session, message)
