"""The fold: how each kind of event changes the projections.

A step reads only the event and the projections, never the clock or a file, so that replaying the
log gives the same rows. It validates nothing: an event is a fact.
"""

from ratchet.store import kinds, repos, search, sessions
from ratchet.store.tasks import FINISHED, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ratchet.store.catalogue.board import Created, ImportSource, TaskFields
    from ratchet.store.connection import Db
    from ratchet.store.kinds import Event

_PLAN_MARK = "<!-- plan-id: "


def apply(db: "Db", event: "Event") -> None:
    """Fold one event in. A kind that this version does not know changes nothing."""
    if event.kind in _TASK_STEPS:
        _TASK_STEPS[event.kind](db, event, number(event.subject))
    elif event.kind in _SESSION_STEPS:
        _SESSION_STEPS[event.kind](db, event)
    elif event.kind in kinds.BY_SUBJECT["evidence"]:
        from ratchet.store import records

        records.fold(db, event)  # type: ignore[arg-type]
    elif event.kind in kinds.BY_SUBJECT["herd"]:
        from ratchet.store import herd_index

        herd_index.fold(db, event)
    elif event.kind == "budget.set" or event.kind == "budget.spent":
        from ratchet.store import budgets

        budgets.fold(db, event)
    elif event.kind == "repo.moved":
        repos.fold(db, event)
    if _is_sign_of_life(event):
        _mark_alive(db, event)


def _is_sign_of_life(event: "Event") -> bool:
    # Older heartbeats renewed nothing. They still must not, or a replay would give other rows.
    if event.kind == "delivery.heartbeat":
        return event.data.get("renews", False)
    return event.kind in kinds.ALIVE


def _mark_alive(db: "Db", event: "Event") -> None:
    # A holder that no hook has registered has no row in `sessions`, and is judged by this column.
    if event.subject.startswith("T-") and event.kind not in _SESSION_STEPS:
        db.run(
            "UPDATE tasks SET holder_wrote_at = ? WHERE id = ? AND session = ?",
            (event.at, number(event.subject), event.session),
        )
    db.run(
        "UPDATE sessions SET signal_at = max(signal_at, ?) WHERE id = ?", (event.at, event.session)
    )


def _number_if_any(task_id: str | None) -> int | str | None:
    """Return a task's number. An empty id stays as it is, so old logs replay to the same rows."""
    if not task_id:
        return task_id
    return number(task_id)


def _created(db: "Db", event: "kinds.TaskCreated", task: int) -> None:
    data = event.data
    parent = _number_if_any(data["parent"])
    db.run(
        "INSERT INTO tasks (id, repo, status, priority, archived, parent, title, body) "
        "VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
        (task, event.repo, data["status"], data["priority"], parent, data["title"], data["body"]),
    )
    _add_parts(db, data, task)
    if "source" in data:
        _add_source(db, data["source"], task, is_closed=data["status"] in FINISHED)


def _add_source(db: "Db", source: "ImportSource", task: int, *, is_closed: bool) -> None:
    tracker = (source["format"], source["origin"], source["place"])
    db.run(
        "INSERT INTO task_sources (task, closed_elsewhere, format, origin, place, id, fingerprint) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (task, is_closed, *tracker, source["id"], source["fingerprint"]),
    )


def _edited(db: "Db", event: "kinds.TaskEdited", task: int) -> None:
    """Apply an edit, which carries the whole new value of each field that it changed."""
    data = event.data
    for name in ("title", "body", "priority", "worktree"):
        if name in data:
            db.run(f"UPDATE tasks SET {name} = ? WHERE id = ?", (data.get(name), task))
    for name, table in (("checklist", "checklist"), ("tags", "task_tags"), ("after", "task_order")):
        if name in data:
            db.run(f"DELETE FROM {table} WHERE task = ?", (task,))
    _add_parts(db, data, task)


def _add_parts(db: "Db", data: "Created | TaskFields", task: int) -> None:
    """Store what a task keeps outside its own row: its lists and its searchable text."""
    for n, item in enumerate(data.get("checklist", ()), 1):
        db.run(
            "INSERT INTO checklist (task, n, done, text, proof) VALUES (?, ?, ?, ?, ?)",
            (task, n, item.get("done", False), item["text"], item["proof"]),
        )
    for tag in data.get("tags", ()):
        db.run("INSERT INTO task_tags (task, tag) VALUES (?, ?)", (task, tag))
    for earlier in data.get("after", ()):
        db.run("INSERT INTO task_order (task, earlier) VALUES (?, ?)", (task, number(earlier)))
    if "title" in data:
        search.put(db, task, search.TITLE, data["title"])
    if "body" in data:
        search.put(db, task, search.BODY, data["body"])
        _index_plans(db, task, data["body"])


def _index_plans(db: "Db", task: int, body: str) -> None:
    """Record each slug that the body has in a `plan-id` line. Delivery decides which counts."""
    db.run("DELETE FROM task_plans WHERE task = ?", (task,))
    for line in body.split("\n"):
        if not line.startswith(_PLAN_MARK):
            continue
        slug, _, rest = line.removeprefix(_PLAN_MARK).partition(" ")
        if slug and rest.startswith("-->"):
            db.run(
                "INSERT INTO task_plans (task, slug) VALUES (?, ?) ON CONFLICT DO NOTHING",
                (task, slug),
            )


def _submitted(db: "Db", event: "kinds.DeliverySubmission", task: int) -> None:
    db.run(
        "INSERT INTO submitted_tasks (task, first_event) VALUES (?, ?) ON CONFLICT DO NOTHING",
        (task, event.id),
    )


def _claimed(db: "Db", event: "kinds.TaskClaimed", task: int) -> None:
    db.run(
        "UPDATE tasks SET session = ?, claim_event = ?, returned_from = NULL WHERE id = ?",
        (event.session, event.id, task),
    )


def _moved(db: "Db", event: "kinds.TaskStatus", task: int) -> None:
    db.run(
        "UPDATE tasks SET status = ?, returned_from = ? WHERE id = ?",
        (event.data["to"], event.data.get("returned_from"), task),
    )
    if event.data["to"] == "backlog":  # The only move that reopens a task.
        db.run("UPDATE task_sources SET closed_elsewhere = 0 WHERE task = ?", (task,))
    if event.data["to"] in ("ready", "backlog", "cancelled"):
        db.run(
            "UPDATE tasks SET session = NULL, claim_event = NULL, holder_wrote_at = NULL "
            "WHERE id = ?",
            (task,),
        )


def _bound(db: "Db", event: "kinds.TaskBound", task: int) -> None:
    db.run("UPDATE tasks SET worktree = ? WHERE id = ?", (event.data["worktree"], task))


def _shelved(db: "Db", event: "kinds.TaskArchived | kinds.TaskRestored", task: int) -> None:
    db.run("UPDATE tasks SET archived = ? WHERE id = ?", (event.kind == "task.archived", task))


def _ticked(db: "Db", event: "kinds.ChecklistDone | kinds.ChecklistUndone", task: int) -> None:
    db.run(
        "UPDATE checklist SET done = ? WHERE task = ? AND n = ?",
        (event.kind == "checklist.done", task, event.data["n"]),
    )


def _noted(db: "Db", event: "kinds.Note", task: int) -> None:
    search.add(db, task, "note", event.data["text"])


def _logged(db: "Db", event: "kinds.ProofRun | kinds.TaskReview", task: int) -> None:
    """Do nothing. These events are read from the log, and need no projection."""


def _handed_off(db: "Db", event: "kinds.Handoff", task: int) -> None:
    db.run(
        "UPDATE tasks SET handoff_at = ?, handoff = ? WHERE id = ?",
        (event.at, event.data["text"], task),
    )
    search.add(db, task, "handoff", event.data["text"])


def _started(db: "Db", event: "kinds.SessionStarted") -> None:
    db.run(
        "INSERT INTO sessions "
        "(id, repo, started_at, signal_at, start_event, prompt_event, refusal_event) "
        "VALUES (?, ?, ?, ?, ?, 0, 0) "
        "ON CONFLICT (id) DO UPDATE SET ended_at = NULL, start_event = excluded.start_event",
        (event.session, event.repo, event.at, event.at, event.id),
    )
    _signalled(db, event)


def _signalled(
    db: "Db", event: "kinds.SessionStarted | kinds.SessionSignal | kinds.SessionPrompt"
) -> None:
    """Update the facts that a session's event carries, which are those that have changed."""
    changed = [name for name in sessions.FACTS if name in event.data]
    if changed:
        db.run(
            f"UPDATE sessions SET {', '.join(f'{name} = ?' for name in changed)} WHERE id = ?",
            [*(event.data.get(name) for name in changed), event.session],
        )


def _prompted(db: "Db", event: "kinds.SessionPrompt") -> None:
    db.run("UPDATE sessions SET ended_at = NULL WHERE id = ?", (event.session,))
    if event.data["by_person"]:
        db.run("UPDATE sessions SET prompt_event = ? WHERE id = ?", (event.id, event.session))
    _signalled(db, event)


def _stop_refused(db: "Db", event: "kinds.SessionStopRefused") -> None:
    db.run("UPDATE sessions SET refusal_event = ? WHERE id = ?", (event.id, event.session))


def _ended(db: "Db", event: "kinds.SessionEnded") -> None:
    db.run("UPDATE sessions SET ended_at = ? WHERE id = ?", (event.at, event.session))


def _subagent_seen(db: "Db", event: "kinds.SubagentStarted | kinds.SubagentStopped") -> None:
    """Record a subagent. A resumed one starts more than once, and a start may have been missed."""
    task = _number_if_any(event.data["task"])
    stopped_at = event.at if event.kind == "subagent.stopped" else None
    role = event.data["role"]
    transcript = event.data.get("transcript")
    db.run(
        "INSERT INTO subagents (session, id, role, task, transcript, started_at, stopped_at) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (session, id) DO UPDATE SET "
        "task = excluded.task, stopped_at = excluded.stopped_at, "
        "transcript = coalesce(excluded.transcript, transcript)",
        (event.session, event.agent, role, task, transcript, event.at, stopped_at),
    )


# Each step declares the kinds that it takes, and a test holds these tables to that.
_TASK_STEPS: "dict[str, Callable[[Db, Any, int], None]]" = {
    "task.created": _created,
    "task.edited": _edited,
    "task.claimed": _claimed,
    "task.status": _moved,
    "task.bound": _bound,
    "task.archived": _shelved,
    "task.restored": _shelved,
    "checklist.done": _ticked,
    "checklist.undone": _ticked,
    "note": _noted,
    "handoff": _handed_off,
    "delivery.submission": _submitted,
    "proof.run": _logged,
    "task.review": _logged,
}
_SESSION_STEPS: "dict[str, Callable[[Db, Any], None]]" = {
    "session.started": _started,
    "session.signal": _signalled,
    "session.prompt": _prompted,
    "session.stop_refused": _stop_refused,
    "session.ended": _ended,
    "subagent.started": _subagent_seen,
    "subagent.stopped": _subagent_seen,
}
