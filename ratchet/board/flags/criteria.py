"""Finds the changes to a task's checklist after its claim."""

from ratchet.board import changes
from ratchet.board.flags.model import Finding
from ratchet.files.text import one_line
from ratchet.store.events import Event
from ratchet.store.tasks import Task

_Item = tuple[str, str | None]


def findings(task: Task, history: list[Event]) -> list[Finding]:
    """Return the items and proofs that the task has had since its claim, and has no longer.

    Adding an item, or a proof to an item that had none, asks for more and is no finding.
    """
    now = [(item.text, item.proof) for item in task.checklist]
    found = []
    for text, proof in _promised(history):
        proofs = [present for wording, present in now if wording.split() == text.split()]
        item = f'"{one_line(text, 80)}"'
        if not proofs:
            found.append(Finding(f"the item {item} was removed or reworded", repr((text, now))))
        elif proof and proof not in proofs:
            became = "was removed"
            if proofs[0]:
                became = f"became `{one_line(proofs[0], 80)}`"
            reason = f"the proof of {item}, `{one_line(proof, 80)}`, {became}"
            found.append(Finding(reason, repr((proof, proofs))))
    return found


def _promised(history: list[Event]) -> list[_Item]:
    """Return the items at the claim, and those added since, each with its first proof."""
    claimed = changes.since_claim(history)
    if not claimed:
        return []
    items: list[_Item] = []
    for event in history:
        if event.kind not in ("task.created", "task.edited") or "checklist" not in event.data:
            continue
        if event.id < claimed[0].id:
            items.clear()
        items += [(item["text"], item["proof"]) for item in event.data["checklist"]]
    first: dict[str, str | None] = {}
    for text, proof in items:
        first[text] = first.get(text) or proof
    return list(first.items())
