"""What an event in a task's history says, for `task show` and the task's page."""

from ratchet.board.reminders import excerpt
from ratchet.store.events import Event


def summary(event: Event) -> str:
    """Return what an event says beyond its kind. It may be empty, or have several lines."""
    if event.kind == "task.created" and "source" in event.data:
        source = event.data["source"]
        origin = f"imported from {source['format']}: {excerpt(source['id'], 100)}"
        if source["status"]:
            return f"{origin} ({source['status']})"
        return origin
    if event.kind == "task.status":
        move = f"{event.data['from']} → {event.data['to']}"
        if "why" in event.data:
            return f"{move}: {event.data['why']}"
        return move
    if event.kind == "proof.run":
        run = event.data
        return f"{run['n']}. exit {run['exit_code']}: {excerpt(run['command'], 100)}"
    if event.kind == "task.review":
        return f"{event.data['verdict']} ({event.data['by']}): {event.data['text']}"
    if event.kind in ("checklist.done", "checklist.undone"):
        return f"{event.data['n']}. {excerpt(event.data['text'], 100)}"
    # The latest of each is shown in full above the history.
    if event.kind == "handoff" or event.kind == "task.planned":
        return excerpt(event.data["text"], 100)
    if event.kind in ("subagent.started", "subagent.stopped"):
        return event.data["role"]
    if event.kind == "task.bound":
        return event.data["worktree"]
    return str(event.data.get("text", ""))
