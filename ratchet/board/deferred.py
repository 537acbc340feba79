"""Session starts, prompts and ends that lost the database's lock, kept until they can be recorded.

Each is a file in `deferred/`, named so that they sort in the order in which they happened. Every
session hook and board command records those first, so nothing that a session does later overtakes
them. A `session.deferred` event, in the same transaction, keeps one from being recorded twice.
"""

import os
import time

from ratchet import clock, fast_startup, home, store
from ratchet.board import lifecycle, registry
from ratchet.board.caller import Caller
from ratchet.store import sessions
from ratchet.store.connection import StoreError
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.store import Db

FOLDER = "deferred"
_WAIT_SECONDS = 1.0


class DeferredStep:
    """A start, a prompt or an end, read from the file that `keep` wrote."""

    __slots__ = ("at", "caller", "detail", "kind", "name", "seen")

    def __init__(self, name: str, kept: "dict[str, Any]") -> None:
        self.name = name
        self.kind = kept["step"]
        self.detail = kept["detail"]
        self.at = float(kept["at"])
        self.caller = Caller(_first_checkout(kept["folders"]), kept["session"])
        # As it was seen then: by now the host's process may be gone.
        self.seen = registry.SessionInfo.__new__(registry.SessionInfo)
        for fact in registry.SessionInfo.__slots__:
            setattr(self.seen, fact, kept["seen"][fact])


def keep(
    step: str, caller: Caller, seen: registry.SessionInfo, at: float, detail: str | bool
) -> None:
    """Keep a `start` with its source, a `prompt` with `by_person`, or an `end` with its reason."""
    kept = {
        "step": step,
        "detail": detail,
        "at": at,
        "session": caller.session,
        # A worktree may be gone by the time that its session's end is recorded.
        "folders": [caller.checkout.root, caller.checkout.main],
        "seen": {name: getattr(seen, name) for name in registry.SessionInfo.__slots__},
    }
    # A clock may be set back, so a name also follows every one that is already waiting.
    earlier = [int(name.partition("-")[0]) for name in _names()]
    position = max(time.time_ns(), max(earlier, default=0) + 1)
    name = f"{position:020d}-{os.urandom(4).hex()}.json"
    home.write(FOLDER, name, data=fast_startup.dumps(kept).encode())


def waiting() -> list[DeferredStep]:
    """Return the steps that wait, oldest first. Call this before the transaction begins."""
    steps = []
    for name in _names():
        try:
            steps.append(DeferredStep(name, fast_startup.loads(home.read(FOLDER, name).decode())))
        except (ValueError, LookupError, TypeError, AttributeError):
            # It is damaged, its repo is gone, or whoever recorded it has just removed it.
            home.remove(FOLDER, name)
    return steps


def record(db: "Db", steps: list[DeferredStep]) -> None:
    """Record the steps that are not in the log yet. After the commit, `forget` them."""
    for step in steps:
        caller = step.caller
        registry.settle_identity(db, caller, step.seen)
        if sessions.has_deferred(db, caller.repo, caller.session, step.name):
            continue
        with clock.SetBack(step.at):
            _apply(db, step)
        registry.record(db, caller, "session.deferred", token=step.name, step=step.kind)


def _apply(db: "Db", step: DeferredStep) -> None:
    if step.kind == "start":
        # It frees no dead session's tasks: that is for a start whose briefing can show them.
        lifecycle.register(db, step.caller, step.seen, step.detail)
    elif step.kind == "prompt":
        lifecycle.prompt(db, step.caller, step.seen, by_person=step.detail)
    else:
        lifecycle.end(db, step.caller, step.seen, step.detail)


def forget(steps: list[DeferredStep]) -> None:
    for step in steps:
        home.remove(FOLDER, step.name)


def catch_up() -> None:
    """Record the waiting steps in a transaction of their own. If it is locked, they stay."""
    try:
        steps = waiting()
        if not steps or not store.exists():
            return
        with store.writing(wait=_WAIT_SECONDS) as db:
            record(db, steps)
    except StoreError:
        return  # The command that follows reports whatever is wrong with the database.
    forget(steps)


def _names() -> list[str]:
    return [name for name in home.names(FOLDER) if name.endswith(".json") and name[:20].isdecimal()]


def _first_checkout(folders: list[str]) -> checkout.Checkout:
    for folder in filter(os.path.isdir, folders):
        found = checkout.find(folder)
        if found:
            return found
    raise LookupError("the repo is gone")
