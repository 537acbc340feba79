"""What happens on the board as a session starts, is prompted, stops, delegates and ends."""

from ratchet import session_worktrees
from ratchet.board import approved_plans, feedback, holding, liveness, registry
from ratchet.store import events, sessions, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.board.registry import SessionInfo
    from ratchet.store import Db
    from ratchet.store.sessions import Session
    from ratchet.store.tasks import Task

READY_SHOWN = 5
_WAITING_SEEN = 50
# What tells the next session something. Taking a task, or moving it back to work, does not.
_RECORDS = ("checklist.done", "checklist.undone", "note", "handoff")


class Pending:
    """What a starting session should know of.

    `abandoned` has just gone back to ready. `stranded` is blocked or in review, with a dead holder.
    """

    __slots__ = ("abandoned", "feedback", "mine", "plans", "ready", "stranded", "unmerged")

    def __init__(
        self,
        mine: "list[Task]",
        abandoned: "list[Task]",
        stranded: "list[Task]",
        ready: "list[Task]",
    ) -> None:
        self.mine = mine
        self.abandoned = abandoned
        self.stranded = stranded
        self.ready = ready
        self.feedback: dict[str, list[feedback.Feedback]] = {}
        self.plans: dict[str, approved_plans.ApprovedPlan | None] = {}
        self.unmerged: list[Task] = []


def start(db: "Db", caller: "Caller", seen: "SessionInfo", source: str) -> Pending:
    """Register a session, give it back its own work, and free the work of dead ones."""
    register(db, caller, seen, source)
    # Read before anything is freed, so that no task is listed twice.
    ready = tasks.matching(db, caller.repo, ready=True, limit=READY_SHOWN)
    pending = Pending(
        _held_here(db, caller), _free_abandoned(db, caller), _stranded(db, caller), ready
    )
    for task in (*pending.mine, *pending.abandoned, *pending.stranded, *ready):
        pending.feedback[task.id] = feedback.outstanding(db, task)
        pending.plans[task.id] = approved_plans.latest(db, task)
    return pending


def register(db: "Db", caller: "Caller", seen: "SessionInfo", source: str) -> None:
    """Record a session's start, and give it back its own work."""
    session = registry.start(db, caller, seen, source)
    holding.take_back(db, caller, session.id)
    if source != "clear":
        return
    cleared = sessions.predecessor(db, session)
    if cleared:
        holding.take_back(db, caller, cleared.id)


def _stranded(db: "Db", caller: "Caller") -> "list[Task]":
    waiting = tasks.matching(db, caller.repo, statuses=("review", "blocked"), limit=_WAITING_SEEN)
    holders = {task.session for task in waiting if task.session}
    dead = {h for h in holders if liveness.holder_state(db, h, caller.config) in liveness.DEAD}
    return [task for task in waiting if task.session in dead][:READY_SHOWN]


def _free_abandoned(db: "Db", caller: "Caller") -> "list[Task]":
    freed = []
    for holder in tasks.sessions_at_work(db, caller.repo):
        if holder == caller.session:
            continue
        state = liveness.holder_state(db, holder, caller.config)
        if state in liveness.DEAD:
            for task in holding.in_progress(db, holder):
                if task.repo == caller.repo:
                    holding.give_back(db, caller, task, state)
                    freed.append(task)
    return sorted(freed, key=lambda task: (task.priority, task.number))


def prompt(db: "Db", caller: "Caller", seen: "SessionInfo", *, by_person: bool) -> "list[Task]":
    """Record a prompt, and return the tasks that the session holds in this repo."""
    session = registry.ensure(db, caller, seen)
    changed = registry.changed_facts(caller, seen, session)
    registry.record(db, caller, "session.prompt", by_person=by_person, **changed)
    holding.take_back(db, caller, caller.session)
    return _held_here(db, caller)


def newly_lost(db: "Db", caller: "Caller") -> "list[Task]":
    """Return the tasks that the session lost since the person's last prompt.

    Call it before `prompt`, which records the new one.
    """
    listed = session_worktrees.read_lost(caller.session)
    if not listed:
        return []
    session = sessions.get(db, caller.session)
    if session is None:
        return []
    from ratchet.store import losses

    found = []
    still_held = {}
    for task_id in listed:
        task = tasks.get(db, task_id)
        if task is None:
            continue
        lost_at = losses.of_task(db, task).get(caller.session)
        if lost_at is None:
            continue
        if lost_at > session.prompt_event:
            found.append(task)
        if losses.held_worktree(task):
            still_held[task.id] = losses.held_worktree(task)
    # The guard needs only these. A later claim puts the others back.
    session_worktrees.write_lost(caller.session, still_held)
    return found


def signal(db: "Db", caller: "Caller", seen: "SessionInfo", cause: str) -> "Session":
    """Record a sign of life, with the facts that changed. Returns the session as it was before."""
    session = registry.ensure(db, caller, seen)
    changed = registry.changed_facts(caller, seen, session)
    registry.record(db, caller, "session.signal", cause=cause, **changed)
    return session


def stop(db: "Db", caller: "Caller", seen: "SessionInfo") -> "list[Task]":
    """Record a stop, and return the tasks in progress with nothing recorded since the prompt.

    A stop is refused only once for each prompt, so after a refusal this returns none.
    """
    session = signal(db, caller, seen, "stop")
    if "headless" in (session.mode, seen.mode) or session.refusal_event > session.prompt_event:
        return []
    return [
        task
        for task in _held_here(db, caller)
        if task.status == "in_progress"
        and not _has_record_since(db, caller, task, session.prompt_event)
    ]


def _has_record_since(db: "Db", caller: "Caller", task: "Task", since: int) -> bool:
    return any(
        event.kind in _RECORDS and event.session == caller.session and "automatic" not in event.data
        for event in events.about(db, task.repo, task.id, after=since)
    )


def refuse_stop(db: "Db", caller: "Caller", unrecorded: "list[Task]") -> None:
    registry.record(db, caller, "session.stop_refused", tasks=[task.id for task in unrecorded])


def start_subagent(db: "Db", caller: "Caller", seen: "SessionInfo", role: str) -> "Task | None":
    """Record `caller.agent` against the task that its session is on, and return that task."""
    registry.ensure(db, caller, seen)
    task = next((task for task in _held_here(db, caller) if task.status != "blocked"), None)
    if task:
        caller.record(db, "subagent.started", task, task=task.id, role=role)
    else:
        registry.record(db, caller, "subagent.started", task=None, role=role)
    return task


def stop_subagent(
    db: "Db", caller: "Caller", seen: "SessionInfo", role: str, transcript: str | None
) -> None:
    """Record a subagent's end on the task that it started on, whatever was claimed since."""
    registry.ensure(db, caller, seen)
    task_id = sessions.subagent_task(db, caller.session, caller.agent or "")
    task = None
    if task_id:
        task = tasks.get(db, task_id)
    if task:
        caller.record(db, "subagent.stopped", task, task=task.id, role=role, transcript=transcript)
    else:
        registry.record(db, caller, "subagent.stopped", task=None, role=role, transcript=transcript)


def end(db: "Db", caller: "Caller", seen: "SessionInfo", reason: str) -> None:
    """Close the session, and free its work in every repo."""
    session = registry.ensure(db, caller, seen)
    for task in holding.in_progress(db, session.id):
        holding.give_back(db, caller, task, "ended")
    if not session.ended_at:
        registry.record(db, caller, "session.ended", reason=reason)


def _held_here(db: "Db", caller: "Caller") -> "list[Task]":
    return [task for task in tasks.held_by(db, caller.session) if task.repo == caller.repo]
