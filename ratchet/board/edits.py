"""Edits a task. All of an edit's changes go in one event, except a budget, which gets its own."""

from collections.abc import Sequence

from ratchet import store
from ratchet.board import budgets, inputs, proofs, unmerged, worktrees
from ratchet.board.caller import Caller
from ratchet.board.checklist_edit import ChecklistEdit, quoted
from ratchet.board.reminders import excerpt
from ratchet.board.tasks import BAD_PRIORITY, PRIORITIES
from ratchet.errors import RatchetError, UsageError
from ratchet.store import tasks
from ratchet.store.tasks import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.catalogue.board import TaskFields

_CYCLE_ENDS_SHOWN = 20


class TaskEdit:
    """The changes asked for, checked as far as possible without the task. None means no change."""

    def __init__(
        self,
        *,
        title: str | None,
        body: str | None,
        priority: int | None,
        tags: Sequence[str],
        remove_tags: Sequence[str],
        after: Sequence[str],
        remove_after: Sequence[str],
        checklist: ChecklistEdit,
        worktree: str | None,
        why: str | None,
        budget: str | None = None,
    ) -> None:
        if priority is not None and priority not in PRIORITIES:
            raise UsageError(BAD_PRIORITY)
        self.title = None
        if title is not None:
            self.title = inputs.text(title, "title").strip()
        self.body = None
        if body is not None:
            self.body = inputs.text(body, "body", may_be_blank=True)
        self.priority = priority
        self.tags = inputs.tags(tags)
        self.remove_tags = inputs.tags(remove_tags)
        self.after = sorted(set(map(inputs.task_id, after)))
        self.remove_after = sorted(set(map(inputs.task_id, remove_after)))
        self.checklist = checklist
        self.worktree = worktree
        self.budget = None
        if budget is not None:
            self.budget = budgets.parse_amount(budget)
        self.why = None
        if why is not None:
            self.why = inputs.text(why, "reason").strip()


def apply(caller: Caller, task_id: str, edit: TaskEdit) -> tuple[Task, list[str]]:
    """Edit a task. Returns the task as it now is, and a phrase for each change."""
    # These two may run git, and so come before the write.
    worktree = None
    if edit.worktree is not None:
        worktree = worktrees.existing(caller, edit.worktree)
    if edit.checklist.proofs:
        with store.reading() as db:
            task = caller.task_to_change(db, task_id)
        for command in edit.checklist.new_proofs(task).values():
            proofs.require_allowed(caller, command, worktree or task.worktree or task.repo)

    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        changes: TaskFields = {}
        phrases = [
            *_change_fields(changes, task, edit, worktree),
            *_change_tags(changes, task, edit),
            *_change_order(changes, db, caller, task, edit),
            *_change_checklist(changes, db, task, edit),
        ]
        if phrases:
            text = "; ".join(phrases)
            if edit.why:
                text += f". Why: {edit.why}"
                caller.record(db, "task.edited", task, text=text, why=edit.why, **changes)
            else:
                caller.record(db, "task.edited", task, text=text, **changes)
        if edit.budget is not None:
            phrases += budgets.set_for_task(db, caller, task, edit.budget, edit.why)
        task = caller.task(db, task.id)
    return unmerged.marked(caller, task), phrases


# Each `_change_` function puts whole new values into `changes`, and returns the change in words.


def _change_fields(
    changes: "TaskFields", task: Task, edit: TaskEdit, worktree: str | None
) -> list[str]:
    phrases = []
    if edit.title is not None and edit.title != task.title:
        changes["title"] = edit.title
        phrases.append(f"title {quoted(task.title)} → {quoted(edit.title)}")
    if edit.body is not None and edit.body != task.body:
        changes["body"] = edit.body
        phrases.append("body rewritten" if edit.body else "body cleared")
    if edit.priority is not None and edit.priority != task.priority:
        changes["priority"] = edit.priority
        phrases.append(f"priority p{task.priority} → p{edit.priority}")
    if worktree is not None and worktree != task.worktree:
        changes["worktree"] = worktree
        phrases.append(f"checkout {task.worktree or task.repo} → {worktree}")
    return phrases


def _change_tags(changes: "TaskFields", task: Task, edit: TaskEdit) -> list[str]:
    tags, phrases = _edit_list(task, "tags", task.tags, edit.tags, edit.remove_tags)
    if phrases:
        changes["tags"] = tags
    return phrases


def _edit_list(
    task: Task, name: str, present: list[str], adding: list[str], removing: list[str]
) -> tuple[list[str], list[str]]:
    """Return a list field's new members, and the change in words if there is one."""
    for member in removing:
        if member in adding:
            raise UsageError(f"{quoted(member)} is both added and removed. Choose one.")
        if member not in present:
            raise RatchetError(
                f"{task.id} has no {quoted(member)} under {name}. "
                f"See `ratchet task show {task.id}`."
            )
    added = [member for member in adding if member not in present]
    signed = [f"+{excerpt(each, 60)}" for each in added]
    signed += [f"-{excerpt(each, 60)}" for each in removing]
    members = sorted({*present, *added} - {*removing})
    if not signed:
        return members, []
    return members, [f"{name} {' '.join(signed)}"]


def _change_order(
    changes: "TaskFields", db: store.Db, caller: Caller, task: Task, edit: TaskEdit
) -> list[str]:
    for earlier in edit.after:
        caller.task(db, earlier)
        cycle = _cycle(db, task.id, earlier)
        if cycle:
            if len(cycle) > 2 * _CYCLE_ENDS_SHOWN:
                cycle[_CYCLE_ENDS_SHOWN:-_CYCLE_ENDS_SHOWN] = ["…"]
            raise RatchetError(
                f"That would make a cycle: {' → '.join(cycle)}, each after the next. "
                "Leave it out, or first undo a link with `ratchet task edit ID --remove-after ID`."
            )
    after, phrases = _edit_list(task, "after", task.after, edit.after, edit.remove_after)
    if phrases:
        changes["after"] = after
    return phrases


def _cycle(db: store.Db, task_id: str, earlier: str) -> list[str]:
    """Return the shortest cycle that putting the task after `earlier` would make, if any."""
    later = {earlier: task_id}
    queue = [earlier]
    for current in queue:
        if current == task_id:
            way = [task_id, later[task_id]]
            while way[-1] != task_id:
                way.append(later[way[-1]])
            return way[::-1]
        for before in tasks.directly_before(db, current):
            if before not in later:
                later[before] = current
                queue.append(before)
    return []


def _change_checklist(changes: "TaskFields", db: store.Db, task: Task, edit: TaskEdit) -> list[str]:
    items, altered, added = edit.checklist.applied_to(task)
    if not (altered or added):
        return []
    if task.status == "done":
        raise RatchetError(
            f"{task.id} is done, so its checklist cannot change. "
            f"Reopen it first: `ratchet task status {task.id} backlog`."
        )
    if altered and not edit.why and tasks.was_ever_claimed(db, task):
        raise RatchetError(
            f"{task.id} has been claimed, so removing or rewording an item, or changing its "
            'proof, needs a reason. Add --why "…".'
        )
    changes["checklist"] = items
    return altered + added
