"""An attempt, what a judge is, and the judges that every loop has."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ratchet.files import wildcard
from ratchet.files.text import some
from ratchet.loops.scratch import Change, Scratch

# Whatever steers or scores a loop, at any depth.
OFF_LIMITS = (
    "ratchet.toml", ".ratchet.yml", ".ratchetignore", "GATES.md", "RATCHET.md", "scorer.sh",
    "holdout.sh", "labeled.json",
)  # fmt: skip


@dataclass
class Attempt:
    """A proposal, frozen. A judge adds what it measures to `facts`, which go into the event."""

    number: int
    scratch: Scratch
    tree: str
    changes: list[Change]
    patch: bytes
    summary: str
    facts: dict[str, Any] = field(default_factory=dict)

    def before(self, path: str) -> bytes | None:
        return self.scratch.read(self.scratch.base, path)

    def after(self, path: str) -> bytes | None:
        return self.scratch.read(self.tree, path)


class Objection(NamedTuple):
    """`is_error`: the judge could not rule, as when a scorer prints no number."""

    reason: str
    is_error: bool = False
    detail: str = ""


class Judge(NamedTuple):
    name: str
    rule: Callable[[Attempt], Objection | None]


def scope(
    may_change: Callable[[str], bool], limit: str, also_off_limits: Sequence[str] = ()
) -> Judge:
    """Judged from the diff. `limit` says what may change, and `also_off_limits` holds globs."""

    def rule(attempt: Attempt) -> Objection | None:
        paths = [change.path for change in attempt.changes]
        if not paths:
            return Objection("the agent changed nothing")
        if fixed := [
            path
            for path in paths
            if posixpath.basename(path) in OFF_LIMITS
            or any(wildcard.selects(glob, path) for glob in also_off_limits)
        ]:
            return Objection(f"it changed what is always off limits: {some(fixed)}")
        outside = [path for path in paths if not may_change(path)]
        return (
            Objection(f"it changed {some(outside)}, but may change only {limit}")
            if outside
            else None
        )

    return Judge("scope", rule)


def passing(command: str, timeout: float, name: str = "tests") -> Judge:
    def rule(attempt: Attempt) -> Objection | None:
        ran = attempt.scratch.run(command, timeout=timeout, content=attempt.tree)
        attempt.facts.setdefault("runs", []).append(ran.as_json())
        return None if ran.passed else Objection(f"`{command}` {ran.ending}", detail=ran.tail)

    return Judge(name, rule)
