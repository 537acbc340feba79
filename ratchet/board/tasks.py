"""Creating tasks, reading them, and recording work on them."""

from ratchet import store
from ratchet.board import budgets, inputs, proofs, unmerged
from ratchet.board.caller import TERMINAL
from ratchet.errors import RatchetError, UsageError
from ratchet.store import events, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ratchet.board.caller import Caller
    from ratchet.store.catalogue.board import ChecklistItem, Created
    from ratchet.store.events import Event
    from ratchet.store.tasks import Task, TaskItem

PRIORITIES = (1, 2, 3, 4)
DEFAULT_PRIORITY = 3
BAD_PRIORITY = "A task's priority is a number from 1, the highest, to 4. Give one of those."
_STORED_STATUS = {"unmerged": "done"}


class Draft:
    """The checked fields of a task that is about to be created."""

    __slots__ = (
        "after", "body", "budget", "checklist", "parent", "priority", "status", "tags", "title",
    )  # fmt: skip

    def __init__(
        self,
        title: str,
        *,
        body: str = "",
        checklist: "Sequence[str]" = (),
        priority: int = DEFAULT_PRIORITY,
        tags: "Sequence[str]" = (),
        parent: str | None = None,
        after: "Sequence[str]" = (),
        proof_commands: "Mapping[int, str] | None" = None,
        ready: bool = False,
        budget: str | None = None,
    ) -> None:
        if priority not in PRIORITIES:
            raise UsageError(BAD_PRIORITY)
        self.title = inputs.text(title, "title").strip()
        self.body = inputs.text(body, "body", may_be_blank=True)
        self.checklist: list[ChecklistItem] = [
            {
                "text": inputs.text(item, "checklist item").strip(),
                "proof": (proof_commands or {}).get(n),
            }
            for n, item in enumerate(checklist, 1)
        ]
        self.priority = priority
        self.tags = inputs.tags(tags)
        self.parent = None
        if parent is not None:
            self.parent = inputs.task_id(parent)
        self.after = sorted({inputs.task_id(earlier) for earlier in after})
        self.status = "ready" if ready else "backlog"
        self.budget = 0.0
        if budget is not None:
            self.budget = budgets.parse_amount(budget)


def create(caller: "Caller", drafts: "Sequence[Draft]") -> "list[Task]":
    """Put tasks on the board: all of them, or none."""
    for command in {item["proof"] for draft in drafts for item in draft.checklist}:
        if command:
            proofs.require_allowed(caller, command, caller.checkout.root)
    with store.writing() as db:
        return [_create(db, caller, draft) for draft in drafts]


def _create(db: store.Db, caller: "Caller", draft: Draft) -> "Task":
    if draft.parent:
        grandparent = caller.task(db, draft.parent).parent
        if grandparent:
            raise RatchetError(
                f"{draft.parent} is a subtask, and tasks nest one level. "
                f"Use `--parent {grandparent}`."
            )
    for earlier in draft.after:
        caller.task(db, earlier)
    task_id = tasks.next_id(db)
    data: Created = {
        "after": draft.after,
        "body": draft.body,
        "checklist": draft.checklist,
        "parent": draft.parent,
        "priority": draft.priority,
        "status": draft.status,
        "tags": draft.tags,
        "title": draft.title,
    }
    caller.append(db, "task.created", caller.repo, task_id, data)
    if draft.budget:
        budgets.set_for_task(db, caller, caller.task(db, task_id), draft.budget)
    return caller.task(db, task_id)


def listing(
    caller: "Caller",
    *,
    mine: bool = False,
    statuses: "Sequence[str]" = (),
    tags: "Sequence[str]" = (),
    ready: bool = False,
    archived: bool = False,
    limit: int | None = None,
) -> "list[Task]":
    """Return the tasks that match. Among `statuses`, `unmerged` stands for those done tasks."""
    stored = [_STORED_STATUS.get(status, status) for status in statuses]
    hides_landed = "unmerged" in statuses and "done" not in statuses
    session = caller.session if mine else None
    query_limit = None if hides_landed else limit
    with store.reading() as db:
        found = tasks.matching(
            db,
            caller.repo,
            session=session,
            statuses=stored,
            tags=inputs.tags(tags),
            ready=ready,
            archived=archived,
            hide_cancelled=not (statuses or archived),
            limit=query_limit,
        )
    unmerged.mark(caller, found)
    if hides_landed:
        return [task for task in found if task.shown_status != "done"][:limit]
    return found


def history(caller: "Caller", task_id: str, *, last: int | None) -> "tuple[Task, list[Event]]":
    with store.reading() as db:
        task = caller.task(db, task_id)
        recent = events.about(db, task.repo, task.id, last=last)
    return unmerged.marked(caller, task), recent


def tick(
    caller: "Caller",
    task_id: str,
    numbers: "Sequence[int]",
    *,
    done: bool,
    prove: "Callable[[Caller, Task, Sequence[TaskItem]], list[str]]" = proofs.prove,
) -> "tuple[list[tuple[int, Task]], list[str]]":
    """Check or uncheck items.

    Returns each number with the task as that step left it, and the files that proofs changed.
    """
    changed: list[str] = []
    proven: set[str | None] = {None}
    while True:
        with store.writing() as db:
            task = caller.task_to_change(db, task_id)
            _require_items(task, numbers)
            if task.status == "cancelled" or (task.status == "done" and not done):
                raise RatchetError(
                    f"{task.id} is {task.status}. "
                    f"Reopen it first: `ratchet task status {task.id} backlog`."
                )
            if done:
                caller.bind_checkout(db, task)
            task = caller.task(db, task.id)
            items = [task.checklist[n - 1] for n in dict.fromkeys(numbers)]
            unproven = [item for item in items if done and item.proof not in proven]
            if not unproven:
                steps = [_tick(db, caller, task, item, done=done) for item in items]
                break
        # Proofs run with no transaction open, so the task is read again afterwards.
        changed += prove(caller, task, unproven)
        proven |= {item.proof for item in unproven}
    unmerged.mark(caller, [after for _, after in steps])
    return steps, changed


def _tick(
    db: store.Db, caller: "Caller", task: "Task", item: "TaskItem", *, done: bool
) -> "tuple[int, Task]":
    if item.done != done:
        if done:
            caller.record(db, "checklist.done", task, n=item.n, text=item.text)
        else:
            caller.record(db, "checklist.undone", task, n=item.n, text=item.text)
    return item.n, caller.task(db, task.id)


def _require_items(task: "Task", numbers: "Sequence[int]") -> None:
    total = len(task.checklist)
    if not total:
        raise RatchetError(
            f"{task.id} has no checklist, so there is no item to check. "
            f"Record work with `ratchet task note {task.id} TEXT`."
        )
    for n in numbers:
        if not 1 <= n <= total:
            raise RatchetError(
                f"{task.id} has no item {str(n)[:20]}; its last is {total}. Nothing was changed. "
                f"See `ratchet task show {task.id}`."
            )


def note(
    caller: "Caller", task_id: str, texts: "Sequence[str]", *, as_owner: bool = False
) -> "Task":
    """Record notes. The owner's are feedback, as is any from a terminal on an agent's task."""
    if as_owner:
        caller.require_owner("pass --as-owner")
    texts = [inputs.text(text, "note") for text in texts]
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        is_agents = task.session not in (None, TERMINAL) and task.status not in tasks.FINISHED
        is_feedback = as_owner or (caller.is_at_terminal and is_agents)
        if not is_feedback:
            for text in texts:
                caller.record(db, "note", task, text=text)
    if is_feedback:
        task = _note_as_owner(caller, task, texts)
    return unmerged.marked(caller, task)


def _note_as_owner(caller: "Caller", task: "Task", texts: "Sequence[str]") -> "Task":
    from ratchet.board import feedback_mail

    with feedback_mail.writing(caller, task.id) as db:
        for text in texts:
            caller.record(db, "note", task, text=text, by_owner=True)
    with store.reading() as db:
        return caller.task(db, task.id)


def hand_off(caller: "Caller", task_id: str, text: str) -> "Task":
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        caller.bind_checkout(db, task)
        caller.record(db, "handoff", task, text=inputs.text(text, "handoff"))
        task = caller.task(db, task.id)
    return unmerged.marked(caller, task)


def archive(caller: "Caller", task_id: str) -> "Task":
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        if task.status not in tasks.FINISHED:
            raise RatchetError(
                f"{task.id} is {task.status}. "
                "Only a done or cancelled task can be archived: finish it first."
            )
        caller.record(db, "task.archived", task)
        task = caller.task(db, task.id)
    return unmerged.marked(caller, task)


def restore(caller: "Caller", task_id: str) -> "Task":
    with store.writing() as db:
        task = caller.task(db, task_id)
        if not task.archived:
            raise RatchetError(f"{task.id} is not archived. See `ratchet task list --archived`.")
        caller.record(db, "task.restored", task)
        task = caller.task(db, task.id)
    return unmerged.marked(caller, task)
