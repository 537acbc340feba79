"""What to work on next."""

from typing import Any

from ratchet.delivery import feedback, model, queue, upkeep, worktrees
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import Item


def next_item(backend: Backend, owner: str | None) -> dict[str, Any]:
    """Rework comes first. It is this machine's, or with `owner` just that owner's."""
    tidied = worktrees.tidy(backend)
    here = worktrees.here(backend.caller)
    upkeep.verdict(backend, only=None if owner else here)
    items = sorted(backend.items(), key=lambda item: item.rank)
    mine = items if owner else [item for item in items if item.number in here]
    found = _rework(backend, mine, owner) or _ready(items)
    return found | {"removed": tidied.removed, "warnings": tidied.warnings}


def _rework(backend: Backend, items: list[Item], owner: str | None) -> dict[str, Any] | None:
    for item in items:
        if not (reason := _why_rework(backend, item)):
            continue
        held_by = model.holder(backend.records(item.number))
        if held_by and owner in (None, held_by):
            return {
                "result": "rework",
                **item.as_json(),
                "owner": held_by,
                "reason": reason,
                "feedback": feedback.as_json(backend, item.number),
            }
    return None


def _why_rework(backend: Backend, item: Item) -> str | None:
    if item.state == "changes-requested":
        return "rejected"
    if item.state != "in-review" or not (change := backend.latest_change(item.number)):
        return None
    if change.status == "closed":
        return "closed" if feedback.remarks(backend, change) else None
    return "conflict" if change.status == "open" and model.CONFLICT in change.labels else None


def _ready(items: list[Item]) -> dict[str, Any]:
    for item in queue.ready(items):
        return {"result": "ready", **item.as_json()}
    return {"result": "empty", "hint": "`ratchet status` says why."}
