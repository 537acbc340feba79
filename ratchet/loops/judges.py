"""The `Attempt` and `Judge` types, and the judges that all loops share."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ratchet.files import wildcard
from ratchet.files.text import some
from ratchet.loops.scratch import FileChange, Scratch
from ratchet.proof import Proof
from ratchet.store.catalogue.loops import AttemptFacts

# Whatever steers or scores a loop, at any depth.
OFF_LIMITS = (
    "ratchet.toml", ".ratchet.yml", ".ratchetignore", "GATES.md", "RATCHET.md", "scorer.sh",
    "holdout.sh", "labeled.json",
)  # fmt: skip


@dataclass
class Attempt:
    """A proposed change. A judge adds what it measures to `facts`, which go into the event."""

    number: int
    scratch: Scratch
    tree: str
    changes: list[FileChange]
    patch: bytes
    summary: str
    facts: AttemptFacts = field(default_factory=AttemptFacts)

    def add_run(self, ran: Proof) -> None:
        self.facts.setdefault("runs", []).append(ran.as_json())

    def before(self, path: str) -> bytes | None:
        return self.scratch.read(self.scratch.base, path)

    def after(self, path: str) -> bytes | None:
        return self.scratch.read(self.tree, path)


class Objection(NamedTuple):
    """Why a judge discards an attempt.

    `is_error` means that the judge could not rule, as when a scorer prints no number.
    """

    reason: str
    is_error: bool = False
    detail: str = ""


class Judge(NamedTuple):
    name: str
    rule: Callable[[Attempt], Objection | None]


def scope(
    may_change: Callable[[str], bool], limit: str, also_off_limits: Sequence[str] = ()
) -> Judge:
    """Return a judge of which files changed.

    `limit` says in words what may change, and `also_off_limits` holds globs.
    """

    def is_off_limits(path: str) -> bool:
        if posixpath.basename(path) in OFF_LIMITS:
            return True
        return any(wildcard.selects(glob, path) for glob in also_off_limits)

    def rule(attempt: Attempt) -> Objection | None:
        paths = [change.path for change in attempt.changes]
        if not paths:
            return Objection("the agent changed nothing")
        fixed = [path for path in paths if is_off_limits(path)]
        if fixed:
            return Objection(f"it changed what is always off limits: {some(fixed)}")
        outside = [path for path in paths if not may_change(path)]
        if outside:
            return Objection(f"it changed {some(outside)}, but may change only {limit}")
        return None

    return Judge("scope", rule)


def passing(command: str, timeout: float, name: str = "tests") -> Judge:
    """Return a judge that objects unless the command passes in the attempt's worktree."""

    def rule(attempt: Attempt) -> Objection | None:
        runner = attempt.scratch.runner(timeout)
        ran = runner.run(command, content=attempt.tree, record=attempt.add_run)
        if ran.passed:
            return None
        return Objection(f"`{command}` {ran.ending}", detail=ran.tail)

    return Judge(name, rule)
