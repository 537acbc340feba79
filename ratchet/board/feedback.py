"""What a task's holder has been told to fix, and has not dealt with yet."""

from ratchet import store
from ratchet.store import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store import Db
    from ratchet.store.events import Event
    from ratchet.store.tasks import Task

ANSWER = "answer"
LANDING = "landing"
NOTE = "note"
REVIEW = "review"
# Moving a task to one of these says that its holder has finished with it.
_HANDED_IN = ("review", "done")


class Feedback:
    """A failed landing, a request for changes, or the owner's answer or note.

    `event` is its place in the log.
    """

    __slots__ = ("at", "event", "output", "source", "text")

    def __init__(self, event: "Event", source: str, text: str, output: str = "") -> None:
        self.event = event.id
        self.at = event.at
        self.source = source
        self.text = text
        self.output = output

    @property
    def heading(self) -> str:
        if self.source == LANDING:
            return "landing failed"
        if self.source == ANSWER:
            return "the owner answered"
        if self.source == NOTE:
            return "the owner wrote"
        return "changes requested"

    def as_json(self) -> dict[str, str]:
        return {"source": self.source, "at": self.at, "text": self.text, "output": self.output}


def outstanding(db: "Db", task: "Task") -> list[Feedback]:
    """Return the feedback that a task has had since it was last handed in, oldest first.

    An approval that counts also settles what came before it. Of several failed landings, only
    the last is kept.
    """
    history = events.about(db, task.repo, task.id)
    found: list[Feedback] = []
    for event in history:
        if event.kind == "task.status" and event.data["to"] in _HANDED_IN:
            found = []
        elif event.kind == "task.landing_failed":
            found = [each for each in found if each.source != LANDING]
            found.append(Feedback(event, LANDING, event.data["text"], event.data["output"]))
        elif event.kind == "note" and event.data.get("by_owner"):
            found.append(Feedback(event, NOTE, event.data["text"]))
        elif event.kind == "task.answered":
            asked = f"The question was: {event.data['question']}"
            found.append(Feedback(event, ANSWER, event.data["text"], asked))
        elif event.kind == "task.review" and event.data["verdict"] != "approve":
            found.append(Feedback(event, REVIEW, event.data["text"]))
        elif event.kind == "task.review" and found:
            # Imported late, because the session hooks load this module and seldom get here.
            from ratchet.board import approval

            if approval.why_void(event, history) is None:
                found = []
    return found


def json_field(found: list[Feedback]) -> dict[str, object]:
    """Return what a claim adds to a task's JSON, which is nothing if there is no feedback."""
    if not found:
        return {}
    return {"feedback": [each.as_json() for each in found]}


def of_task(task: "Task") -> list[Feedback]:
    """Return `outstanding` for a caller that has no transaction open."""
    with store.reading() as db:
        return outstanding(db, task)
