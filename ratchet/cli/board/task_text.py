"""Tasks as lines of text. What a user wrote never begins a line of its own."""

import os
from collections.abc import Iterable

from ratchet.board import names, worktrees
from ratchet.board.approved_plans import ApprovedPlan
from ratchet.board.feedback import Feedback
from ratchet.board.moves import MoveResult
from ratchet.board.reminders import excerpt, progress
from ratchet.files.text import one_line
from ratchet.store.events import Event
from ratchet.store.tasks import Task, TaskItem
from ratchet.views import history
from ratchet.views.task import TaskView

_TITLE_WIDTH = 200
_QUOTE = "  | "


def headline(task: Task, status: str | None = None) -> str:
    return f"{task.id}  {excerpt(task.title, _TITLE_WIDTH)}  ({status or task.shown_status})"


def row(task: Task) -> str:
    title = excerpt(task.title, _TITLE_WIDTH)
    return f"{task.id}  {task.shown_status:<11}  p{task.priority}  {title}{progress(task, '  ')}"


def ticked(task: Task, n: int) -> str:
    item = task.checklist[n - 1]
    return f"{task.id} {_box(item)} {n}. {one_line(item.text)}{progress(task, '  ')}"


def moved(move: MoveResult) -> list[str]:
    lines = [headline(move.task, move.task.status)]
    if move.taken_from:
        lines.append(f"transferred from dead session {names.short_name(move.taken_from)}")
    for task in move.waiting:
        lines.append(f"still waiting: {headline(task)}")
        lines.append(f"  To free it: `ratchet task edit {task.id} --remove-after {move.task.id}`")
    return lines + [f"unblocked {headline(task)}" for task in move.unblocked]


def handoff(task: Task) -> list[str]:
    if not task.handoff:
        return []
    return _continued(f"last handoff ({task.handoff_at}): ", task.handoff)


def feedback(outstanding: Iterable[Feedback]) -> list[str]:
    lines = []
    for each in outstanding:
        lines += _continued(f"{each.heading} ({each.at}): ", f"{each.text}\n{each.output}")
    return lines


def plan(approved: ApprovedPlan | None) -> list[str]:
    if approved is None:
        return []
    return _continued(f"approved plan ({approved.at}): ", approved.text)


def details(view: TaskView) -> list[str]:
    lines = summary(view)
    if view.budget:
        lines.insert(2, f"spent {view.budget.use}")
    lines.append("events:")
    for event in view.events:
        lines += map(_tidy, _event(event))
    return lines


def summary(view: TaskView) -> list[str]:
    """Return all that `details` says of a task but its history."""
    task = view.task
    repo = os.path.basename(task.repo)
    lines = [
        f"{task.id}  {task.title}",
        f"status {task.shown_status} · repo {repo} · priority p{task.priority}",
    ]
    extras = _extras(task)
    if extras:
        lines.append(" · ".join(extras))
    if task.progress:
        done, total = task.progress
        lines.append(f"progress {done}/{total}")
    lines += [_QUOTE + line for line in task.body.strip("\n").splitlines()]
    for item in task.checklist:
        lines.append(f"{item.n}. {_box(item)} {item.text}")
        if item.proof:
            lines.append(f"       proof ({view.proof_states[item.n]}): {item.proof}")
    lines += [f"flag {flag.line}" for flag in view.flags]
    lines += [*plan(view.plan), *handoff(task), *feedback(view.feedback)]
    return [_tidy(line) for line in lines]


def _tidy(line: str) -> str:
    return one_line(line.expandtabs(4)).rstrip()


def _extras(task: Task) -> list[str]:
    holder_label = "session" if task.status == "done" else "held by"
    folder = task.worktree
    if worktrees.is_gone(task):
        folder = "gone"
    facts = {
        holder_label: task.session and names.short_name(task.session),
        "tags": ", ".join(task.tags),
        "parent": task.parent,
        "after": ", ".join(task.after),
        "RATCHET_PORT": worktrees.port_of(task),
        "checkout": folder,
    }
    extras = [f"{name} {value}" for name, value in facts.items() if value]
    if task.closed_elsewhere:
        extras.append("closed elsewhere")
    if task.archived:
        extras.append("archived")
    return extras


def _event(event: Event) -> list[str]:
    who = names.short_name(event.session)
    if event.agent:
        who += f"/{event.agent}"
    return _continued(
        f"  {event.at}  {event.kind:<16}  {who}  ", history.summary(event), indent="  "
    )


def _continued(start: str, text: str, indent: str = "") -> list[str]:
    first, *rest = text.strip().splitlines() or [""]
    return [start + first, *(indent + _QUOTE + line for line in rest)]


def _box(item: TaskItem) -> str:
    return "[x]" if item.done else "[ ]"
