"""Edits a checklist. Item numbers refer to the list before the edit, and new items come after."""

from collections.abc import Sequence

from ratchet.board import inputs
from ratchet.board.proofs import parse_proofs
from ratchet.board.reminders import excerpt
from ratchet.errors import RatchetError, UsageError
from ratchet.store.tasks import Task, TaskItem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.catalogue.board import ChecklistItem

_QUOTE_WIDTH = 200
_MAX_DIGITS = 9


class ChecklistEdit:
    """The changes asked for in a checklist. `reword` holds `N=TEXT`, and `proofs` `N=COMMAND`."""

    def __init__(
        self,
        *,
        add: Sequence[str],
        remove: Sequence[int],
        reword: Sequence[str],
        proofs: Sequence[str],
        remove_proofs: Sequence[int],
    ) -> None:
        self.add = [_item_text(text) for text in add]
        self.remove = set(remove)
        self.reword = _parse_rewordings(reword)
        self.proofs = list(proofs)
        self.remove_proofs = set(remove_proofs)

    def new_proofs(self, task: Task) -> dict[int, str]:
        return parse_proofs(self.proofs, len(task.checklist) + len(self.add))

    def applied_to(self, task: Task) -> "tuple[list[ChecklistItem], list[str], list[str]]":
        """Return the new checklist, and phrases for the altered items and for the added ones."""
        proofs = self.new_proofs(task)
        self._validate(task, proofs)
        items: list[ChecklistItem] = []
        altered = []
        added = []
        for item in task.checklist:
            if item.n in self.remove:
                altered.append(f"removed item {item.n} {_describe_item(item.text, item.proof)}")
                continue
            text = self.reword.get(item.n, item.text)
            proof = proofs.get(item.n, item.proof)
            if item.n in self.remove_proofs:
                proof = None
            differences = _differences(item, text, proof)
            altered += differences
            # A changed item is unchecked, since nobody has checked what it says now.
            items.append({"text": text, "proof": proof, "done": item.done and not differences})
        for n, text in enumerate(self.add, len(task.checklist) + 1):
            items.append({"text": text, "proof": proofs.get(n), "done": False})
            added.append(f"added item {len(items)} {_describe_item(text, proofs.get(n))}")
        return items, altered, added

    def _validate(self, task: Task, proofs: dict[int, str]) -> None:
        for n in sorted({*self.remove, *self.reword, *self.remove_proofs}):
            if not 1 <= n <= len(task.checklist):
                raise RatchetError(
                    f"{task.id} has no item {str(n)[:20]}. Nothing was changed. "
                    f"See `ratchet task show {task.id}`."
                )
        changed = {*self.reword, *proofs}
        conflicting = (self.remove & changed) | (self.remove_proofs & set(proofs))
        if conflicting:
            raise UsageError(
                f"Item {min(conflicting)} has both a removal and a change. Choose one."
            )


def quoted(text: str) -> str:
    return f'"{excerpt(text, _QUOTE_WIDTH)}"'


def _describe_item(text: str, proof: str | None) -> str:
    if proof:
        return f"{quoted(text)} with proof {quoted(proof)}"
    return quoted(text)


def _quoted_proof(proof: str | None) -> str:
    return quoted(proof) if proof else "none"


def _differences(item: TaskItem, text: str, proof: str | None) -> list[str]:
    found = []
    if text != item.text:
        found.append(f"reworded item {item.n} {quoted(item.text)} → {quoted(text)}")
    if proof != item.proof:
        before = _quoted_proof(item.proof)
        after = _quoted_proof(proof)
        found.append(f"proof of item {item.n} {before} → {after}")
    if found and item.done:
        found.append(f"unchecked item {item.n}")
    return found


def _item_text(typed: str) -> str:
    return inputs.text(typed, "checklist item").strip()


def _parse_rewordings(typed: Sequence[str]) -> dict[int, str]:
    texts: dict[int, str] = {}
    for each in typed:
        digits, equals, text = each.partition("=")
        if not (equals and digits.strip().isdecimal() and len(digits) <= _MAX_DIGITS):
            raise UsageError(f"{quoted(each)} names no item. Write it as --reword '2=new text'.")
        if int(digits) in texts:
            raise UsageError(f"Item {int(digits)} is reworded twice. Keep one.")
        texts[int(digits)] = _item_text(text)
    return texts
