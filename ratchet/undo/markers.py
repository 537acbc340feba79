"""Markers: small files that say which steps are still owed a checkpoint.

PreToolUse has no time to save, so it leaves a marker, and `settling` later turns that into a
checkpoint. All that a hook asks about a marker is in its name, so one listing answers it.
"""

import os

from ratchet import fast_startup, home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class MarkedStep(TypedDict):
        """A call, a prompt or a session's start, in the checkout at `root`."""

        root: str
        session: str
        agent: str
        id: str
        kind: str
        summary: str
        # Whether to look at the whole checkout, or only at the named files.
        whole: bool
        files: list[str]


# hooks/launch.sh knows this folder too, and where the host's process id is in a marker's name.
FOLDER = "steps"
_SAVED = ("cache", "saved")

# The states of a marker. An open call may be running, finished or denied: nothing has said which.
OPEN = "open"
# It is open, and what it had changed so far has been saved.
SEEN = "seen"
# The step is over, and waits only to be saved.
DONE = "done"


class Marker:
    """A marker's name, taken apart. Each part but the last two is a `key`."""

    __slots__ = ("agent", "host_pid", "session", "state", "step", "tree")

    def __init__(
        self, tree: str, session: str, agent: str, step: str, host_pid: str, state: str
    ) -> None:
        self.tree = tree
        self.session = session
        self.agent = agent
        self.step = step
        self.host_pid = host_pid
        self.state = state

    @property
    def name(self) -> str:
        return ".".join([self.tree, self.session, self.agent, self.step, self.host_pid, self.state])

    def read(self) -> "tuple[MarkedStep | None, int]":
        """Return the step, or None if it is damaged, and the file's time in nanoseconds."""
        with open(home.path(FOLDER, self.name), "rb", buffering=0) as file:
            return fast_startup.thaw(file.readall()), os.fstat(file.fileno()).st_mtime_ns

    def step_if_there(self) -> "MarkedStep | None":
        try:
            return self.read()[0]
        except FileNotFoundError:
            return None

    def mark_seen(self) -> None:
        self._move(OPEN, SEEN)

    def finish(self) -> None:
        """Say that the call is over. Another hook may have marked it seen since it was listed."""
        self._move(OPEN, DONE)
        self._move(SEEN, DONE)

    def _move(self, old: str, new: str) -> None:
        stem = home.path(FOLDER, self.name.removesuffix(self.state))
        self.state = new
        try:
            os.replace(stem + old, stem + new)
        except FileNotFoundError:
            pass  # It is not in that state.

    def remove(self) -> None:
        home.remove(FOLDER, self.name)


def key(text: str) -> str:
    """Return what stands for a checkout's root or an id in a marker's name."""
    return fast_startup.fingerprint(text.encode(errors="replace"))


def leave(step: "MarkedStep", state: str) -> None:
    host_pid = os.environ.get("CLAUDE_PID", "")
    if not host_pid.isdecimal():
        host_pid = ""
    owner = key(step["session"]), key(step["agent"])
    marker = Marker(key(step["root"]), *owner, key(step["id"]), host_pid, state)
    home.write(FOLDER, marker.name, data=fast_startup.freeze(step))


def every() -> list[Marker]:
    """Return the markers of all checkouts."""
    names = [name.split(".") for name in home.names(FOLDER)]
    return [Marker(*parts) for parts in names if len(parts) == len(Marker.__slots__)]


def waiting(root: str) -> list[Marker]:
    """Return the markers of a checkout whose steps may have made changes that are not saved."""
    tree = key(root)
    return [marker for marker in every() if marker.tree == tree and marker.state != SEEN]


def saved_at(path: str) -> float:
    """Return when the last save of a whole checkout, or of one named file, began. 0 for never."""
    try:
        return os.stat(home.path(*_SAVED, key(path))).st_mtime
    except OSError:
        return 0.0


def note_saved(path: str, began: float) -> None:
    os.utime(home.write(*_SAVED, key(path), data=b""), (began, began))
