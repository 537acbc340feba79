"""What needs the person, most urgent first.

Nothing is stored. Each item is derived from the log or the block log, and so goes away when its
cause does.
"""

import os
import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from ratchet import clock, store
from ratchet.board import budgets, liveness, names, questions, unmerged, waiting
from ratchet.board.caller import TERMINAL, Caller
from ratchet.errors import RatchetError
from ratchet.session_budgets import Budget
from ratchet.store import budgets as stored_budgets
from ratchet.store import events, herd, records, sessions, tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import checkout
from ratchet.views import standing

Kind = Literal[
    "question", "guard", "escalation", "budget", "defect", "review", "land", "blocked", "orphaned"
]
# The most urgent first: an agent is standing still for the early ones.
KINDS: tuple[Kind, ...] = get_args(Kind)

_BLOCK_SECONDS = 3600
# For a cause whose end leaves no trace in the log, such as an issue closed on GitHub.
_UNTRACKED_SECONDS = 7 * 86400


class InboxItem(NamedTuple):
    kind: Kind
    repo: str
    """The path of the repo's main checkout."""
    task: str | None
    text: str
    at: str
    command: str
    """What deals with it, when run in `repo`."""
    title: str | None = None
    """The task's title."""
    session: str | None = None
    """The id of the task's holder. A `question` with `at_prompt` has the session that waits."""
    at_prompt: bool = False
    """The question is a permission prompt, which can be answered only in the host."""
    block: int | None = None
    """The number that `guard.blocks.allow` takes."""
    ref: str | None = None
    """The id of the defect, the loop run or the herd's item."""
    raise_to: int | None = None
    """The dollars to which `command` raises the budget of `task`, or else of `session`."""
    herd_item: int | None = None
    """The number of an item that the herd gave up, and can be asked to try again."""

    @property
    def key(self) -> str:
        """Return what tells this item from any other, for as long as it is in the inbox."""
        if self.kind in ("land", "orphaned"):  # Their times move on while they wait.
            return f"{self.kind} {self.task}"
        subject = self.ref or self.block or self.session or self.task
        if self.at_prompt or not self.task:
            return f"{self.kind} {subject} {self.at}"
        return f"{self.kind} {self.task} {self.at}"

    def as_json(self) -> dict[str, object]:
        return self._asdict()


def read(caller: Caller) -> list[InboxItem]:
    """Return the inbox of the caller's repo."""
    items = list(_blocks(caller))
    if store.exists():
        items += _held_tasks(caller)
        items += _unmerged_tasks(caller)
        with store.reading() as db:
            items += _permission_prompts(db, caller)
            items += _escalations(db, caller)
            items += _spent_budgets(db, caller)
            items += _spent_loop(db, caller)
            items += _critical_defects(db, caller)
    return _by_urgency(items)


def read_all() -> list[InboxItem]:
    """Return the inboxes of all the repos that are on this machine, as one."""
    from ratchet.board import repos
    from ratchet.guard import blocks

    paths = {each.path for each in repos.listing() if each.present}
    paths.update(entry["repo"] for entry in blocks.allowable(None, _BLOCK_SECONDS))
    items: list[InboxItem] = []
    for path in sorted(paths):
        if not os.path.isdir(path):
            continue
        found = checkout.find(path)
        if found is None or found.main != path:
            continue
        try:
            caller = Caller(found, TERMINAL)
        except RatchetError:
            continue  # Another repo has taken its place. Commands run there say what to do.
        items += read(caller)
    return _by_urgency(items)


def escalations(caller: Caller) -> list[InboxItem]:
    """Return the part of a repo's inbox that its herd has put there."""
    if not store.exists():
        return []
    with store.reading() as db:
        return list(_escalations(db, caller))


def age(at: str) -> str:
    """Return how long ago a time was, as `40s`, `5m`, `3h` or `2d`."""
    seconds = max(0, int(clock.now() - clock.parse(at)))
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{seconds // length}{unit}"
    return f"{seconds}s"


def _by_urgency(items: list[InboxItem]) -> list[InboxItem]:
    return sorted(items, key=lambda item: (KINDS.index(item.kind), item.at))


def _about(task: Task, kind: Kind, text: str, at: str, command: str) -> InboxItem:
    return InboxItem(kind, task.repo, task.id, text, at, command, task.title, task.session)


def _held_tasks(caller: Caller) -> list[InboxItem]:
    with store.reading() as db:
        stopped = tasks.matching(db, caller.repo, statuses=("review", "blocked"))
        histories = [events.about(db, task.repo, task.id) for task in stopped]
        items = list(_orphans(db, caller))
    for task, history in zip(stopped, histories, strict=True):
        if task.status == "blocked":
            items.append(_blocked(task, history))
        else:
            items += _in_review(caller, task, history)
    return items


def _blocked(task: Task, history: list[Event]) -> InboxItem:
    reason = standing.blocked_reason(task, history)
    asked = questions.unanswered(history)
    if asked:
        return _about(task, "question", reason, asked[-1].at, f"ratchet task answer {task.id} TEXT")
    command = f"ratchet task status {task.id} ready"
    return _about(task, "blocked", reason or task.title, standing.moved_at(history), command)


def _in_review(caller: Caller, task: Task, history: list[Event]) -> Iterator[InboxItem]:
    state = standing.review_state(caller, task, history)
    if state.name == "unreviewed":
        command = f"ratchet task review {task.id} approve 'Looks good' --as-owner"
        yield _about(task, "review", task.title, state.at, command)
    elif state.name == "approved":
        yield _about(task, "land", task.title, state.at, _land_command(task))


def _land_command(task: Task) -> str:
    if task.checklist or task.status == "done":
        return f"ratchet task land {task.id}"
    return f"ratchet task land {task.id} --why approved"


def _unmerged_tasks(caller: Caller) -> list[InboxItem]:
    found = unmerged.find(caller)
    with store.reading() as db:
        closed_at = [standing.moved_at(events.about(db, task.repo, task.id)) for task in found]
    return [
        _about(task, "land", task.title, at, _land_command(task))
        for task, at in zip(found, closed_at, strict=True)
    ]


def _orphans(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    """Yield the tasks in progress whose holder is dead."""
    for holder in tasks.sessions_at_work(db, caller.repo):
        if liveness.holder_state(db, holder, caller.config) not in liveness.DEAD:
            continue
        session = sessions.get(db, holder)
        if session and waiting.since(db, session):
            continue  # It is silent only because nobody has answered its prompt.
        for task in tasks.matching(db, caller.repo, session=holder, statuses=("in_progress",)):
            at = events.about(db, task.repo, task.id, last=1)[0].at
            command = f"ratchet task status {task.id} ready"
            yield _about(task, "orphaned", task.handoff or task.title, at, command)


def _permission_prompts(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    for session in sessions.open_in(db, caller.repo):
        at = waiting.since(db, session)
        if at is None:
            continue
        name = names.short_name(session.id)
        text = f"Session {name} is waiting at a permission prompt. Answer it in its terminal."
        command = f"ratchet session show {shlex.quote(name)}"
        item = InboxItem(
            "question", caller.repo, None, text, at, command, session=session.id, at_prompt=True
        )
        held = [task for task in tasks.held_by(db, session.id) if task.repo == caller.repo]
        if held:
            item = item._replace(task=held[0].id, title=held[0].title)
        yield item


def _blocks(caller: Caller) -> Iterator[InboxItem]:
    from ratchet.guard import blocks

    for entry in blocks.allowable(caller.repo, _BLOCK_SECONDS):
        if entry["rule"] in caller.config.guardrails.off:
            continue
        text = f"{entry['rule']} blocked {entry['tool']}: {entry['call']}"
        command = f"ratchet guardrails allow {entry['n']}"
        yield InboxItem("guard", caller.repo, None, text, entry["at"], command, block=entry["n"])


def _escalations(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    """Yield what the herd could not settle, unless the item has moved on since."""
    is_local = caller.config.delivery.backend == "local"
    for event in herd.standing_escalations(db, caller.repo, of_tasks=is_local):
        data = event.data
        number = data["issue"]
        if (number is None or not is_local) and _is_old(event.at):
            continue
        text = f"{data['what']} {data['action']}"
        command = data.get("command", "ratchet herd status")
        item = InboxItem("escalation", caller.repo, None, text, event.at, command, ref=data["ref"])
        if number is None:
            if data["key"].startswith("cost:"):
                item = item._replace(kind="budget", command=data.get("command", "ratchet herd run"))
            yield item
            continue
        if data["givesUp"]:
            command = data.get("command", f"ratchet herd run --issue {number}")
            item = item._replace(command=command, herd_item=number)
        task = None
        if is_local:
            task = tasks.get(db, tasks.label(number))
        if task is None:
            yield item
            continue
        later = events.about(db, task.repo, task.id, after=event.id)
        if not any(each.kind == "task.claimed" for each in later):
            yield item._replace(task=task.id, title=task.title)


def _spent_budgets(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    """Yield the budgets that are used up, of tasks that need more work and of open sessions."""
    for budget, at in stored_budgets.with_spend(db):
        if budget.limit is None:
            budget.limit = caller.config.usage.session_budget
        if not budget.is_used_up:
            continue
        item = _spent_budget(db, budget, at)
        if item and item.repo == caller.repo:
            yield item._replace(raise_to=budget.suggested_limit)


def _spent_budget(db: store.Db, budget: Budget, at: str) -> InboxItem | None:
    command = budgets.raise_command(budget)
    if budget.task:
        task = tasks.get(db, budget.task)
        if task is None or task.status not in ("ready", "in_progress", "blocked"):
            return None
        return _about(task, "budget", f"It has spent {budget.use}.", at, command)
    session = sessions.get(db, budget.subject.removeprefix("session/"))
    if session is None or session.ended_at or _is_old(session.signal_at):
        return None
    text = f"Session {names.short_name(session.id)} has spent {budget.use}."
    return InboxItem("budget", session.repo, None, text, at, command, session=session.id)


def _spent_loop(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    """Yield the latest loop run, if it stopped at its spend limit."""
    for event in events.about(db, caller.repo, "loops", last=1):
        if event.kind != "loop.ended" or _is_old(event.at):
            continue
        run = event.data["run"]
        reason = event.data["stop_reason"]
        if "--max-spend" in reason:
            text = f"Loop run {run} stopped: it {reason}."
            yield InboxItem("budget", caller.repo, None, text, event.at, "ratchet log", ref=run)


def _critical_defects(db: store.Db, caller: Caller) -> Iterator[InboxItem]:
    head = records.head(db, caller.repo)
    if head is None:
        return
    scope = (caller.repo, head[0], "defects")
    for defect in records.select(db, scope, records.OPEN_DEFECT, {"severity": "critical"}, None):
        name = defect["id"]
        command = f"ratchet defect resolve {shlex.quote(name)} --evidence TEXT"
        text = defect["summary"]
        yield InboxItem("defect", caller.repo, None, text, defect["at"], command, ref=name)


def _is_old(at: str) -> bool:
    return clock.parse(at) < clock.now() - _UNTRACKED_SECONDS
