"""What should happen next to an item whose worker has ended. Nothing here writes."""

from typing import NamedTuple

from ratchet.delivery import feedback, model
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import Launch, TrackedItem
from ratchet.delivery.herd.reports.escalations import Escalation
from ratchet.delivery.model import Change, Item, Record
from ratchet.files.text import count


class WorkerStart(NamedTuple):
    kind: Launch
    retries: int = 0
    """How many of the item's launches count toward the cap, with this one."""
    claims: int = 0
    """How many claims its owner has made so far."""
    answers: tuple[str, ...] = ()
    conflicted: bool = False


class NextStep(NamedTuple):
    start: WorkerStart | None = None
    escalation: Escalation | None = None
    requeue: bool = False
    change: Change | None = None
    """What the herd's worker has submitted."""

    @property
    def is_moving(self) -> bool:
        """Return whether the item needs only a worker, or its review and its merge."""
        return bool(self.start or self.change) and not (
            self.escalation and self.escalation.gives_up
        )


def claims_by(owner: str, records: list[Record]) -> int:
    return sum(record.kind == "claim" and record.data.get("owner") == owner for record in records)


def ending_of(track: TrackedItem) -> str:
    """Return how the latest worker ended, to follow the words "its worker"."""
    code = track.worker.exit_code or 0
    crash = f"exited {code}"
    if code < 0:
        crash = f"was killed by signal {-code}"
    return {
        "clean": "exited cleanly without submitting",
        "crash": crash,
        "no-claim": "made no claim in time",
        "overtime": "ran out of time",
        "closed": "was stopped when the item was closed",
        "spend-limit": "was stopped at a spend limit",
        "time-limit": "was stopped at the herd's time limit",
        "rate-limit": "met a rate limit",
    }.get(track.worker.ending or "", "was stopped with the herd")


class ItemJudge:
    def __init__(
        self, backend: Backend, item: Item, track: TrackedItem, records: list[Record], cap: int
    ) -> None:
        self._backend = backend
        self._item = item
        self._track = track
        self._cap = cap
        self._claims = claims_by(track.owner, records)
        self._holder = model.holder(records)
        self._attempts = model.attempts_in(records)
        self._was_held_meanwhile = any(
            record.kind == "claim" and record.at >= track.worker.started_at for record in records
        )
        self._retry = f"run `ratchet herd run --issue {item.number}`"

    @property
    def is_taken(self) -> bool:
        """Return whether the item went to someone else or left the queue."""
        return self._item.state != "ready" and self._holder != self._track.owner

    def step(self, *, just_ended: bool) -> NextStep:
        """Return what to do next with the item, going by its state and by who holds it."""
        state = self._item.state
        if state is None:
            return self._contradiction("has no state label, or several", "Leave it just one.")
        if state == "ready":
            return self._in_the_queue(just_ended)
        if state not in model.HELD:
            return NextStep()
        if self.is_taken and just_ended:
            return self._held_by_another()
        if self.is_taken:
            return NextStep()
        if state == "in-progress":
            return self._unfinished(requeue=True)
        return self._offered()

    def _in_the_queue(self, just_ended: bool) -> NextStep:
        worker = self._track.worker
        if worker.ending != "clean" and self._track.worked_by:
            return self._again("resume")
        if worker.ending != "clean":
            return self._again("dispatch")
        # The board takes back the task of a session that ends, which is not a worker's requeue.
        lost_by = self._attempts[-1].get("returned_from") if self._attempts else None
        if just_ended and (not worker.claimed or lost_by == self._track.owner):
            return self._unfinished(requeue=False)
        return self._again("dispatch")

    def _held_by_another(self) -> NextStep:
        """Escalate an item that someone else holds, unless another herd won the race for it."""
        if (self._holder or "").startswith(model.HERD_PREFIX):
            return NextStep()
        who = self._holder or "someone who left no claim"
        what = f"It is held by {who}, not by the herd's worker, {self._track.owner}."
        action = "Leave it if that is a colleague. Otherwise run `ratchet deliver requeue` on it."
        return NextStep(escalation=Escalation(f"claim:{who}", what, action))

    def _offered(self) -> NextStep:
        change = self._backend.latest_change(self._item.number)
        if change and change.status == "merged":
            return NextStep(change=change)
        if change is None or change.status != "open":
            said = f"is {self._item.state} but has no open pull request"
            return self._contradiction(said, "Run `ratchet deliver sweep` to requeue it.")
        is_rejected = self._item.state == "changes-requested"
        conflicted = bool(self._backend.is_conflicted(change))
        reasons = []
        if conflicted:
            reasons.append(f"conflict:{change.head}")
        if is_rejected:
            rejections = feedback.rejections(self._backend, change)
            reviews = [review.id for review in rejections if review.commit == change.head]
            # A push since the review, or a label set by hand, leaves no rejection of this head.
            reasons += [f"review:{each}" for each in reviews or [change.head]]
        new = tuple(reason for reason in reasons if reason not in self._track.answered)
        if new:
            step = self._counted(WorkerStart("rework", answers=new), requeue=False)
        elif is_rejected or conflicted:
            step = self._unfinished(requeue=False)
        else:
            return NextStep(change=change, escalation=self._bad_body(change))
        if step.start:
            step = step._replace(start=step.start._replace(conflicted=conflicted))
        return step._replace(change=change)

    def _bad_body(self, change: Change) -> Escalation | None:
        if feedback.closes(change.body, self._item.number):
            return None
        line = f"`Closes #{self._item.number}`"
        what = f"The description of its pull request, #{change.number}, does not begin with {line}."
        return Escalation(f"body:{change.number}", what, f"Make {line} its first line.")

    def _unfinished(self, *, requeue: bool) -> NextStep:
        if self._track.worker.ending != "clean":
            return self._again("resume", requeue=requeue)
        what = f"Its worker {ending_of(self._track)}."
        return self._give_up("clean-exit", what, requeue)

    def _again(self, kind: Launch, *, requeue: bool = False) -> NextStep:
        """Start another worker, and count it unless the last never claimed or was not to blame.

        One that never claimed counts against its adapter instead, but not if the item was claimed
        under another id. That must count here, or a worker that does so is started without end.
        """
        worker = self._track.worker
        if worker.is_blameless or not (worker.claimed or self._was_held_meanwhile):
            return NextStep(WorkerStart(kind, self._track.retries, self._claims))
        return self._counted(WorkerStart(kind), requeue=requeue)

    def _counted(self, start: WorkerStart, *, requeue: bool) -> NextStep:
        retries = self._track.retries
        if retries < self._cap:
            return NextStep(start._replace(retries=retries + 1, claims=self._claims))
        why = {
            "dispatch": "It was returned to the queue",
            "resume": f"Its worker {ending_of(self._track)}",
            "rework": "It needs rework",
        }[start.kind]
        what = f"{why}, and reworkCap is reached after {count(retries + 1, 'worker')}."
        return self._give_up("cap", what, requeue)

    def _give_up(self, name: str, what: str, requeue: bool) -> NextStep:
        action = f"Read the log and remove the cause, then {self._retry}."
        escalation = Escalation(f"{name}:{self._track.worker.log}", what, action, gives_up=True)
        return NextStep(escalation=escalation, requeue=requeue)

    def _contradiction(self, said: str, action: str) -> NextStep:
        return NextStep(
            escalation=Escalation(f"state:{said}:{self._claims}", f"It {said}.", action)
        )
