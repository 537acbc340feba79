"""The one-line reminders about its tasks that a session gets as it works."""

from ratchet.board import names
from ratchet.files.text import one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.events import Event
    from ratchet.store.tasks import Task

UNCOMPILED = (
    "[ratchet] Evidence has changed since the last checkpoint. "
    "See `ratchet receipt`, then run `ratchet compile done`."
)


def progress(task: "Task", before: str = " ") -> str:
    """Return a count such as ` (1/2)`, or nothing for a task with no checklist."""
    counts = task.progress
    if not counts:
        return ""
    checked, total = counts
    return f"{before}({checked}/{total})"


def excerpt(text: str, width: int) -> str:
    """Return what `one_line` does, without cleaning a megabyte just to show its start."""
    return one_line(text.strip()[: 2 * width], width)


def ids(tasks: "list[Task]") -> str:
    return some([task.id for task in tasks])


def prompt_line(held: "list[Task]") -> str:
    task, *others = held
    parts = [f"[ratchet] {task.id} {task.status}{progress(task)}"]
    if task.handoff:
        parts.append(f'last handoff: "{excerpt(task.handoff, 160)}"')
    if others:
        parts.append(f"also held: {ids(others)}")
    return " · ".join(parts)


def lost_line(task: "Task") -> str:
    """Tell a session what became of a task that it held."""
    start = f"[ratchet] You no longer hold {task.id}"
    if task.session is None or task.status == "done":
        return f"{start}: it is now {task.status}. Read `ratchet task show {task.id}` first."
    return (
        f"{start}: {excerpt(names.short_name(task.session), 40)} has taken it. "
        "Stop work on it, and pass on what "
        f'you know with `ratchet task note {task.id} "…"`.'
    )


def stop_refusal(unrecorded: "list[Task]") -> str:
    return (
        f"[ratchet] You hold {ids(unrecorded)} and have recorded nothing there since the last "
        f'prompt. Run `ratchet task handoff {unrecorded[0].id} "<what is done, what is next, what '
        'to watch for>"`, then stop.'
    )


def subagent_line(task: "Task") -> str:
    return (
        f'[ratchet] Your session holds {task.id}{progress(task)}: "{excerpt(task.title, 120)}". '
        f"Read it with `ratchet task show {task.id}`; record findings with "
        f'`ratchet task note {task.id} "…"`.'
    )


def review_flags(history: "list[Event]") -> str:
    """Return what a reviewer is told of the flags that a task in review came with, if any."""
    for event in reversed(history):
        if event.kind != "task.status":
            continue
        lines = [excerpt(line, 300) for line in event.data.get("flags", [])]
        if event.data.get("pass_on_base"):
            lines.append("proof-passes-on-base: a proof also passes without the change")
        return "".join(f"\nReview flag {line}" for line in lines)
    return ""
