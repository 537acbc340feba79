"""What pruning must leave alone, however old: all that sessions, runs and open tasks still need."""

from pathlib import Path

import platformdirs

from ratchet import clock, home, runtime, session_worktrees, store
from ratchet.board import host_process, liveness
from ratchet.runtime import extras
from ratchet.store import needs, sessions

# A session's hooks and servers go on using the release that it started with.
_UPDATE_SECONDS = 30 * 86400


def cache_folder() -> str:
    return platformdirs.user_cache_dir("ratchet")


def content_hashes() -> set[str]:
    """Return the hashes of working trees that will be compared file by file again."""
    if not store.exists():
        return set()
    return needs.content_hashes()


def runtimes() -> set[Path]:
    """Return this release's runtimes, and those that a running session may have started with."""
    spared = {Path(runtime.folder(pins)) for pins in ("runtime", *extras.PACKAGES)}
    return spared | _maybe_used_by_sessions("runtime")


def worker_commands() -> set[Path]:
    return _maybe_used_by_sessions("herd")


def session_files() -> set[Path]:
    """Return the files of the sessions that still hold a task."""
    if not store.exists():
        return set()
    with store.reading() as db:
        return {Path(session_worktrees.path(holder)) for holder in needs.holders(db)}


def files_of_open_runs() -> set[Path]:
    """Return the patches and results of the loops that are running now."""
    names = _running_loops()
    patches = Path(home.path("patches")).glob("*/*")
    results = Path(home.path("results")).glob("*")
    return {path for path in (*patches, *results) if path.name.endswith(tuple(names))}


def scratch_folders() -> set[Path]:
    """Return all the loops' folders while any loop runs: a name does not say whose it is."""
    if not _running_loops():
        return set()
    return set(Path(cache_folder()).glob("*/*"))


def _running_loops() -> list[str]:
    if not store.exists():
        return []
    return [
        run
        for run, process in needs.unended_runs()
        if process and host_process.is_visible(process) and not host_process.is_gone(process)
    ]


def _maybe_used_by_sessions(folder: str) -> set[Path]:
    """Return the entries that a running session may be using.

    Releases do not record which one they use, so only those that were long out of date when the
    oldest session started can be ruled out.
    """
    oldest = _oldest_running_session()
    entries = sorted(Path(home.path(folder)).glob("*/"), key=lambda path: path.stat().st_mtime)
    if oldest is None:
        return set()
    made = [path.stat().st_mtime for path in entries]
    # The newest that was there a month before, with those that were made along with it.
    cutoff = max((at for at in made if at < oldest - _UPDATE_SECONDS), default=0.0)
    return {path for path, at in zip(entries, made, strict=True) if at > cutoff - _UPDATE_SECONDS}


def _oldest_running_session() -> float | None:
    """Return when the longest-running session started, if any may still be running."""
    if not store.exists():
        return None
    with store.reading() as db:
        known = sessions.everyone(db)
    starts = [
        clock.parse(session.started_at)
        for session in known
        if not session.ended_at and _may_be_running(session)
    ]
    return min(starts, default=None)


def _may_be_running(session: sessions.Session) -> bool:
    if session.process and host_process.is_gone(session.process):
        return False
    if session.process and host_process.is_visible(session.process):
        return True
    # Its process cannot be looked at, and it may only be waiting for its user.
    silence = clock.stamp(max(0.0, clock.now() - _UPDATE_SECONDS))
    return liveness.last_signal(session) > silence
