"""Who is working in a repo and on what, and the checkouts that have checkpoints."""

from typing import NamedTuple

from ratchet import store
from ratchet.board import liveness, names, roster, waiting
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.store import events, sessions, tasks
from ratchet.store.tasks import Task
from ratchet.undo import trees
from ratchet.views import herd, standing

_PAST_SHOWN = 10
_TEXT_WIDTH = 240


class HeldTask(NamedTuple):
    task: Task
    latest: str
    """Why it is blocked, or else the last thing that was recorded of the work."""


class SessionActivity(NamedTuple):
    name: str
    entry: roster.SessionEntry
    held: list[HeldTask]
    is_at_prompt: bool


class WorkerActivity(NamedTuple):
    agent: herd.HerdAgent
    held: list[HeldTask]


class ActivityView(NamedTuple):
    """`current` sessions are alive or still hold a task. `past` has the latest of the others."""

    current: list[SessionActivity]
    past: list[SessionActivity]
    herd_state: herd.HerdView
    workers: list[WorkerActivity]


def read(caller: Caller) -> ActivityView:
    """Return the repo's sessions, the latest signal first, and its herd's workers."""
    current: list[SessionActivity] = []
    past: list[SessionActivity] = []
    with store.reading() as db:
        for session in sessions.latest_in(db, caller.repo, ended=_PAST_SHOWN):
            entry = roster.SessionEntry(db, session, caller.config)
            held = [_held(db, task) for task in tasks.held_by(db, session.id)]
            is_at_prompt = waiting.since(db, session) is not None
            found = SessionActivity(names.short_name(session.id), entry, held, is_at_prompt)
            if held or is_at_prompt or entry.state not in liveness.DEAD:
                current.append(found)
            else:
                past.append(found)
    for listed in (current, past):
        listed.sort(key=lambda each: each.entry.last_signal, reverse=True)
    state = herd.read(caller)
    workers = [WorkerActivity(agent, _held_by_agent(agent)) for agent in state.agents]
    return ActivityView(current, past[:_PAST_SHOWN], state, workers)


def checkouts(caller: Caller) -> list[trees.Tree]:
    """Return the repo's checkouts that have checkpoints, the one that was saved last first."""
    found = [tree for tree in trees.at(caller.repo).store.trees() if tree.root]
    return sorted(found, key=trees.Tree.age_in_days)


def checkout(caller: Caller, root: str) -> trees.Tree:
    """Return one of `checkouts`. No other folder can be named."""
    for tree in checkouts(caller):
        if tree.root == root:
            return tree
    raise RatchetError(
        f"This repo has no checkpoints of {one_line(root, 200)!r}. Choose one under Activity."
    )


def _held_by_agent(agent: herd.HerdAgent) -> list[HeldTask]:
    """Return the agent's task, as a list of one. An issue on GitHub is no task."""
    if not agent.track.ref.startswith("T-"):
        return []
    with store.reading() as db:
        task = tasks.get(db, agent.track.ref)
        if task:
            return [_held(db, task)]
        return []


def _held(db: store.Db, task: Task) -> HeldTask:
    history = events.about(db, task.repo, task.id)
    if task.status == "blocked":
        return HeldTask(task, one_line(standing.blocked_reason(task, history), _TEXT_WIDTH))
    for event in reversed(history):
        if event.kind == "note" or event.kind == "handoff":
            return HeldTask(task, one_line(event.data["text"], _TEXT_WIDTH))
        if event.kind == "checklist.done":
            return HeldTask(task, one_line(f"Checked: {event.data['text']}", _TEXT_WIDTH))
    return HeldTask(task, "")
