"""The board, and the forms that create, edit, move and cancel its tasks."""

from ratchet.board import edits, moves, tasks
from ratchet.board.checklist_edit import ChecklistEdit, quoted
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line, some
from ratchet.store.tasks import Task
from ratchet.views import board, usage
from ratchet.web import charts
from ratchet.web.routing import Done, Visit, action, page

_MOST_CARDS = board.PAGE_SIZE * len(board.STATUSES)
_MAX_DIGITS = 9


@page("/board")
def show(visit: Visit) -> str:
    """Render the board, with the filters and the page number that the address gives."""
    wanted = _filter(visit)
    number = 1
    if wanted.status:
        number = _page_number(visit.query.get("page", "1"))
    with visit.caller() as caller:
        view = board.read(caller, wanted, page=number)
    address = {name: visit.query.get(name, "") for name in ("q", "tag", "priority", "holder")}
    return visit.render(
        "board.html",
        view=view,
        wanted=wanted,
        address=address,
        page=number,
        page_size=board.PAGE_SIZE,
        transitions=moves.TRANSITIONS,
    )


@page("/board/costs")
def costs(visit: Visit) -> str:
    with visit.caller() as caller:
        amounts = usage.of_tasks(caller, visit.query.getlist("task")[:_MOST_CARDS])
    return visit.render("board_costs.html", amounts=amounts, charts=charts)


@page("/board/{task_id}/work")
def work(visit: Visit) -> str:
    with visit.caller() as caller:
        return visit.render("board_work.html", work=board.work(caller, visit.params["task_id"]))


@page("/board/{task_id}/edit")
def edit_form(visit: Visit) -> str:
    with visit.caller() as caller:
        task, _ = tasks.history(caller, visit.params["task_id"], last=1)
    targets = [to for to in moves.STATUSES if to not in (task.status, "cancelled")]
    refusals = {to: moves.why_not(task, to) for to in targets}
    return visit.render("board_edit.html", task=task, refusals=refusals)


@action("/board/new")
def create(visit: Visit) -> Done:
    draft = tasks.Draft(
        visit.field("title"),
        body=visit.field("body"),
        checklist=_lines(visit.field("items")),
        priority=_priority(visit.field("priority")) or tasks.DEFAULT_PRIORITY,
        tags=_tags(visit),
        after=_earlier_tasks(visit),
        ready=bool(visit.field("ready")),
    )
    with visit.caller() as caller:
        [task] = tasks.create(caller, [draft])
    return Done(f"{task.id} created.")


@action("/board/{task_id}/edit")
def edit(visit: Visit) -> Done:
    with visit.caller() as caller:
        task, _ = tasks.history(caller, visit.params["task_id"], last=1)
        task, changes = edits.apply(caller, task.id, _edit(visit, task))
    if not changes:
        return Done(f"{task.id} unchanged.")
    return Done(one_line(f"{task.id} edited: {'; '.join(changes)}", 200))


@action("/board/{task_id}/move")
def move(visit: Visit) -> Done:
    to = visit.field("to")
    if to not in moves.STATUSES:
        raise UsageError(f"Choose where to move the task: {', '.join(moves.STATUSES)}.")
    why = visit.field("why").strip() or None
    with visit.caller() as caller:
        moved = moves.move(caller, visit.params["task_id"], to, why=why, try_proofs=True)
    status = moved.task.shown_status.replace("_", " ")
    return Done(" ".join([f"{moved.task.id} moved to {status}.", *moved.notices]))


@action("/board/{task_id}/cancel")
def cancel(visit: Visit) -> Done:
    with visit.caller() as caller:
        moved = moves.cancel(caller, visit.params["task_id"], visit.field("why"))
    message = f"{moved.task.id} cancelled."
    if moved.waiting:
        message += f" Still waiting for it: {some([task.id for task in moved.waiting])}."
    return Done(message, go=visit.url("/board"))


def _filter(visit: Visit) -> board.BoardFilter:
    status = visit.query.get("status", "")
    if status and status not in board.STATUSES:
        choices = ", ".join(board.STATUSES)
        raise UsageError(f"There is no column {one_line(status, 40)!r}. Choose from: {choices}.")
    return board.BoardFilter(
        text=visit.query.get("q", "").strip(),
        tag=visit.query.get("tag", ""),
        priority=_priority(visit.query.get("priority", "")),
        holder=visit.query.get("holder", ""),
        status=status,
    )


def _edit(visit: Visit, task: Task) -> edits.TaskEdit:
    """Return what the form asks for. A field that it does not have is left as it is."""
    checklist = ChecklistEdit(
        add=_lines(visit.field("items")),
        remove=[_item_number(task, text) for text in visit.fields("remove_item")],
        reword=(),
        proofs=(),
        remove_proofs=(),
    )
    # A browser drops a title's line breaks and changes a body's, which is no edit of the person's.
    return edits.TaskEdit(
        title=_changed(visit, "title", "".join(task.title.splitlines())),
        body=_changed(visit, "body", task.body.replace("\r\n", "\n")),
        priority=_priority(visit.field("priority")),
        tags=_tags(visit),
        remove_tags=visit.fields("remove_tag"),
        after=_earlier_tasks(visit),
        remove_after=visit.fields("remove_after"),
        checklist=checklist,
        worktree=None,
        budget=_budget(visit),
        why=visit.field("why").strip() or None,
    )


def _budget(visit: Visit) -> str | None:
    """Return the budget as it was typed. An emptied field removes it."""
    if not visit.fields("budget"):
        return None
    return visit.field("budget").strip() or "none"


def _changed(visit: Visit, name: str, shown: str) -> str | None:
    """Return a field's text, or None if the form lacks it or has it as it was shown."""
    typed = visit.field(name, shown)
    if typed == shown:
        return None
    return typed


def _item_number(task: Task, text: str) -> int:
    """Find an item by its words, since its number may have changed while the form was open."""
    for item in task.checklist:
        if item.text.split() != text.split():
            continue
        if item.proof:
            raise RatchetError(
                f"Item {item.n} has a proof, and this page cannot change proofs. "
                f"Run `ratchet task edit {task.id} --remove-item {item.n}`."
            )
        return item.n
    raise RatchetError(f"{task.id} no longer has the item {quoted(text)}. Check the list again.")


def _priority(typed: str) -> int | None:
    if not typed:
        return None
    if typed not in map(str, tasks.PRIORITIES):
        raise UsageError(tasks.BAD_PRIORITY)
    return int(typed)


def _page_number(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > _MAX_DIGITS or int(typed) < 1:
        raise UsageError(f"{one_line(typed, 40)!r} is not a page. Give a number from 1.")
    return int(typed)


def _lines(typed: str) -> list[str]:
    return [line for line in typed.splitlines() if line.strip()]


def _tags(visit: Visit) -> list[str]:
    return [tag for tag in visit.field("tags").split(",") if tag.strip()]


def _earlier_tasks(visit: Visit) -> list[str]:
    return visit.field("after").replace(",", " ").split()
