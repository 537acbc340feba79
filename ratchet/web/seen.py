"""What the review page has shown of a task, so that an approval is of exactly that.

The page keeps this in its address. A live update reads it from there, and so cannot move it.
"""

import hashlib
import hmac
import secrets
from typing import NamedTuple

from ratchet.views.task import TaskView

_KEY = secrets.token_bytes(32)


class Seen(NamedTuple):
    """`tree` is the hash of the files, and `terms` a digest of the checklist and the flags."""

    tree: str
    terms: str
    signature: str

    def __str__(self) -> str:
        return ".".join(self)

    def was_shown(self, task_id: str) -> bool:
        """Return whether this server showed the tree. A diff with any other could leak files."""
        return hmac.compare_digest(self.signature.encode(), _sign(task_id, self.tree).encode())


def current_mark(view: TaskView, tree: str | None) -> Seen:
    """Return the mark of a task as it is now."""
    checklist = [(item.text, item.proof) for item in view.task.checklist]
    findings = [flag.fingerprints for flag in view.flags]
    terms = hashlib.sha256(ascii((checklist, findings)).encode()).hexdigest()[:12]
    return Seen(tree or "", terms, _sign(view.task.id, tree or ""))


def parse(typed: str) -> Seen | None:
    """Return the mark in an address or a form; None if there is none."""
    parts = typed.split(".")
    if len(parts) != len(Seen._fields):
        return None
    return Seen(*parts)


def _sign(task_id: str, tree: str) -> str:
    return hmac.new(_KEY, f"{task_id} {tree}".encode(), "sha256").hexdigest()[:24]
