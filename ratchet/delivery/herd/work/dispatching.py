"""The last checks before a launch, and the launch."""

from collections.abc import Sequence

from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.agents.routing import Router
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.limits import task_budgets
from ratchet.delivery.herd.limits.waits import AdapterWaits
from ratchet.delivery.herd.reports import escalations
from ratchet.delivery.herd.reports.console import Console
from ratchet.delivery.herd.reports.escalations import Escalation
from ratchet.delivery.herd.settings import FILE, HerdSettings
from ratchet.delivery.herd.work import briefing
from ratchet.delivery.herd.work.judging import WorkerStart
from ratchet.delivery.herd.work.workers import LaunchFailed, Workers
from ratchet.delivery.model import Item
from ratchet.delivery.plans import trust

# A running herd keeps the settings and the environment that it started with.
_RESTART = "Then stop the herd, if it is still running, and start it again."


class Dispatcher:
    def __init__(
        self,
        backend: Backend,
        settings: HerdSettings,
        journal: HerdJournal,
        workers: Workers,
        waits: AdapterWaits,
        console: Console,
        *,
        dry_run: bool,
    ) -> None:
        self._backend = backend
        self._journal = journal
        self._workers = workers
        self._console = console
        self.say = console.say
        self.say_once = console.say_once
        self._dry_run = dry_run
        self._unrecorded: dict[int, str] = {}
        self.skipped: dict[int, str] = {}
        """Why each item was last passed over, until it is given a worker."""
        self._locked: set[int] = set()
        self.router = Router(settings, backend.caller.repo, journal.last_turns, waits)
        self.launches = 0

    def offer(self, listed: Item, start: WorkerStart) -> bool:
        """Start a worker if all is well. False if the item cannot go on without a person."""
        if self.router.wait_for(listed):
            return True
        item = self._backend.item(listed.number)
        if item.state != listed.state:
            return True
        objection = self.objections([item]).get(item.number)
        if objection:
            self.skip(item, objection)
            return False
        over_budget = task_budgets.used_up(self._backend, item.number)
        if over_budget:
            self.escalate(item, over_budget)
            return False
        if item.state == "ready" and self._backend.locked([item]):
            return self._wait_for_lock(item)
        self._locked.discard(item.number)
        track = self._journal.tracks.get(item.number)
        former = None
        if track and start.kind != "dispatch":
            former = track.worked_by
        while True:
            name = self.router.choose(item, former)
            if not name:
                break
            if self._launch(item, start, name):
                self.launches += 1
                self.skipped.pop(item.number, None)
                return True
        if self.router.wait_for(item):
            return True
        what = f"No adapter can take it: {self.router.obstacles(item)}."
        self.escalate(
            item, Escalation(what, what, f"Fix that, or the routing in {FILE}. {_RESTART}")
        )
        return False

    def blame(self, name: str, item: Item, what: str) -> None:
        if self.router.failed(name):
            said = f"The adapter {name} keeps failing, and is dropped for this run: {what}"
            action = f"Try its command from {FILE} by hand. {_RESTART}"
            self.escalate(item, Escalation(f"adapter:{name}", said, action))

    def escalate(self, item: Item | None, escalation: Escalation) -> None:
        """Tell a person of a problem. It is printed in each run, and written down only once."""
        number = None
        ref = "the herd"
        if item:
            number = item.number
            ref = item.ref
        self.say_once(f"escalation {ref}: {escalation.what} {escalation.action}")
        if not self._dry_run:
            escalations.write(self._backend.caller, self._journal, number, ref, escalation)

    def objections(self, items: Sequence[Item]) -> dict[int, str]:
        """Return the reason for each of these items that no unattended agent may be given."""
        too_long = {
            item.number: f"{item.ref} is too long to pass to an agent. Shorten its plan."
            for item in items
            if briefing.is_too_long(item)
        }
        rest = [item for item in items if item.number not in too_long]
        return too_long | trust.objections(self._backend, rest)

    def skip(self, item: Item, reason: str) -> None:
        """Say why an item is passed over. `record_skips` then puts that on the item."""
        line = f"skipped {item.ref}: {reason}"
        self.skipped[item.number] = reason
        if not self._dry_run and not self._console.has_said(line):
            self._unrecorded[item.number] = reason
        self.say_once(line)

    def record_skips(self) -> None:
        """Record the reason on each item that was skipped, unless an earlier run did."""
        if not self._unrecorded:
            return
        for number, records in self._backend.records_of(list(self._unrecorded)).items():
            reason = self._unrecorded[number]
            if not any(r.kind == "skipped" and r.data.get("reason") == reason for r in records):
                said = f"No unattended agent was started. {reason}"
                self._backend.record(number, "skipped", said, reason=reason)
            del self._unrecorded[number]

    def _wait_for_lock(self, item: Item) -> bool:
        """Give a locked item one more poll, since someone may be in the middle of claiming it."""
        if item.number not in self._locked:
            self._locked.add(item.number)
            self.say(f"skipped {item.ref}: it is ready, but its lock is taken.")
            return True
        what = "It is ready, but its lock is taken, and no claim explains that."
        self.escalate(item, Escalation("lock", what, "Run `ratchet deliver sweep` to free it."))
        return False

    def _launch(self, item: Item, start: WorkerStart, name: str) -> bool:
        if self._dry_run:
            self.say(f"would {start.kind} {item.ref} with {name}")
            return True
        try:
            self._workers.launch(item, start, name)
        except LaunchFailed as error:
            self.blame(name, item, str(error))
            return False
        return True
