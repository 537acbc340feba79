"""The judge of `[loop] boundaries`: paths that a click must leave as they are, or in place."""

from collections.abc import Sequence

from ratchet.files import wildcard
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.settings import Boundary

_VERBS = {"A": "added", "M": "edited", "D": "deleted or moved", "T": "changed the type of"}
# The kinds of change that each rule refuses, and how the agent is told.
_RULES = {
    "no-modify": ("AMDT", "Do not add, edit, rename or delete anything under"),
    "no-delete": ("DT", "Do not delete or move any file under"),
    "preserve-pattern": ("ADT", "Edit, but do not add, remove or rename files under"),
}


def judge(boundaries: Sequence[Boundary]) -> Judge:
    def rule(attempt: Attempt) -> Objection | None:
        for boundary in boundaries:
            for status, path in attempt.changes:
                if status in _RULES[boundary.rule][0] and _covers(boundary.path, path):
                    broken = f"{boundary.rule} on {boundary.path}{_why(boundary)}"
                    return Objection(f"it {_VERBS[status]} {path}, against {broken}")
        return None

    return Judge("boundaries", rule)


def describe(boundary: Boundary) -> str:
    return f"{_RULES[boundary.rule][1]} {boundary.path}{_why(boundary)}"


def _why(boundary: Boundary) -> str:
    if not boundary.reason:
        return ""
    return f': "{boundary.reason}"'


def _covers(boundary: str, path: str) -> bool:
    """Return whether a boundary covers a path.

    A boundary is a glob, or a plain path, which may hold brackets as `app/[id]` does.
    """
    if boundary.strip("/") in ("", "."):
        return True
    return any(wildcard.selects(glob, path) for glob in (boundary, wildcard.escape(boundary)))
