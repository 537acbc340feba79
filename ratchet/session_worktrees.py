"""The worktrees of the tasks that each session holds, kept where the guard can read them.

The guard never opens the database, so the store rewrites a session's small file whenever one of
its tasks changes hands. A session that holds no task with a worktree has no file.
"""

import os

from ratchet import home, lean

_FOLDER = "worktrees"


def read(session: str) -> dict[str, str]:
    """Return the worktree of each task that the session holds, by the task's id."""
    data = home.read(_FOLDER, _file_name(session)) if session else b""
    try:
        worktrees: dict[str, str] = lean.loads(data.decode()) if data else {}
    except ValueError:
        return {}
    return worktrees


def write(session: str, worktrees: dict[str, str]) -> None:
    if worktrees == read(session):
        return
    if worktrees:
        home.write(_FOLDER, _file_name(session), data=lean.dumps(worktrees).encode())
    else:
        os.unlink(path(session))


def path(session: str) -> str:
    return home.path(_FOLDER, _file_name(session))


def _file_name(session: str) -> str:
    """Hex is safe in a file name whatever the id holds, and takes no import to work out."""
    return session.encode(errors="replace")[-100:].hex()
