"""The worktrees of the tasks that each session holds or has lost, for the guard to read.

The guard never opens the database, so the store rewrites a session's small files whenever one of
its tasks changes hands. A file that would be empty does not exist.
"""

import os

from ratchet import fast_startup, home

_HELD = "worktrees"
_LOST = "lost"


def read(session: str) -> dict[str, str]:
    """Return the worktree of each task that the session holds, by the task's id."""
    return _read(_HELD, session)


def write(session: str, worktrees: dict[str, str]) -> None:
    _write(_HELD, session, worktrees)


def read_lost(session: str) -> dict[str, str]:
    """Return each task that the session lost, with its worktree if someone else now holds that."""
    return _read(_LOST, session)


def write_lost(session: str, worktrees: dict[str, str]) -> None:
    _write(_LOST, session, worktrees)


def path(session: str) -> str:
    return home.path(_HELD, home.session_file(session))


def _read(folder: str, session: str) -> dict[str, str]:
    if not session:
        return {}
    data = home.read(folder, home.session_file(session))
    if not data:
        return {}
    try:
        worktrees: dict[str, str] = fast_startup.loads(data.decode())
    except ValueError:
        return {}
    return worktrees


def _write(folder: str, session: str, worktrees: dict[str, str]) -> None:
    if worktrees == _read(folder, session):
        return
    if worktrees:
        home.write(folder, home.session_file(session), data=fast_startup.dumps(worktrees).encode())
    else:
        os.unlink(home.path(folder, home.session_file(session)))
