"""What to work on next."""

from typing import Any

from ratchet.delivery import feedback, model, upkeep, worktrees
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import Item


def next_item(backend: Backend, owner: str | None) -> dict[str, Any]:
    """Return the item to work on: rework if there is any, or else the most urgent ready item.

    Rework is offered only for items that were started on this machine, or by the `owner`.
    """
    tidied = worktrees.tidy(backend)
    here = worktrees.here(backend.caller)
    only = None if owner else here
    upkeep.verdict(backend, only=only)
    items = sorted(backend.outlines(), key=lambda item: item.rank)
    mine = [item for item in items if owner or item.number in here]
    found = _rework(backend, mine, owner) or _ready(items)
    return found | {"removed": tidied.removed, "warnings": tidied.warnings}


def _rework(backend: Backend, items: list[Item], owner: str | None) -> dict[str, Any] | None:
    for item in items:
        reason = _why_rework(backend, item)
        if not reason:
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
    if item.state != "in-review":
        return None
    change = backend.latest_change(item.number)
    if change is None:
        return None
    if change.status == "closed" and feedback.remarks(backend, change):
        return "closed"
    if change.status == "open" and model.CONFLICT in change.labels:
        return "conflict"
    return None


def _ready(items: list[Item]) -> dict[str, Any]:
    ready = model.ready_items(items)
    if not ready:
        return {"result": "empty", "hint": "`ratchet status` says why."}
    return {"result": "ready", **ready[0].as_json()}
