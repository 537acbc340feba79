"""What `--review` does with a submission: review it, then send it back, hold it or land it."""

from collections.abc import Mapping

from ratchet import clock
from ratchet.delivery import upkeep
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import HerdJournal, TrackedItem
from ratchet.delivery.herd.landing import merging
from ratchet.delivery.herd.landing.scheduler import LandingScheduler, LandingTry
from ratchet.delivery.herd.limits.run_limits import RunLimits
from ratchet.delivery.herd.reports.escalations import Escalation
from ratchet.delivery.herd.review import reviewers, verdicts
from ratchet.delivery.herd.review.reviewers import Reviewers
from ratchet.delivery.herd.settings import FILE, HerdSettings, Orders
from ratchet.delivery.herd.work.dispatching import Dispatcher
from ratchet.delivery.herd.work.judging import NextStep
from ratchet.delivery.model import Change, Item
from ratchet.errors import RatchetError
from ratchet.files.text import count


class ReviewStage:
    def __init__(
        self,
        backend: Backend,
        settings: HerdSettings,
        orders: Orders,
        journal: HerdJournal,
        dispatcher: Dispatcher,
        limits: RunLimits,
        reviewer_pool: Reviewers,
    ) -> None:
        self._backend = backend
        self._settings = settings
        self._orders = orders
        self._journal = journal
        self._dispatcher = dispatcher
        self._limits = limits
        self.reviewers = reviewer_pool
        self.landings = LandingScheduler(backend.caller, settings.poll_seconds)
        self.has_acted = False

    @property
    def is_busy(self) -> bool:
        """Return whether a run that would otherwise end should first wait for this stage."""
        if self.reviewers.live:
            return True
        number = self.landings.current
        # A change that needs a person is tried again and again, which must not keep a run going.
        return number is not None and (self._is_last_round or self.is_moving(number))

    @property
    def _is_last_round(self) -> bool:
        return self._orders.once or self._limits.reached is not None

    @property
    def _is_out_of_time(self) -> bool:
        return self._limits.until is not None and clock.now() >= self._limits.until

    def reap(self) -> bool:
        """Note the reviewers and the landing that have ended. Return whether any had."""
        has_news = self.reviewers.reap()
        number = self.landings.current
        if number is None:
            return has_news
        if self.landings.reap():
            tried = self.landings.tries[number]
            if tried.result == "merged":
                self._journal.add("landed", number, head=tried.head)
            return True
        if self._is_out_of_time:
            self.landings.stop()
            return True
        return has_news

    def stop_all(self) -> None:
        try:
            self.landings.stop()
        finally:
            self.reviewers.stop_all()

    def follow_closed(self, still_open: Mapping[int, Item]) -> bool:
        """Stop the reviewers of closed items, and free what they blocked. Return if any is free."""
        for number in self.reviewers.live.keys() - still_open.keys():
            # A list that is read in pages can miss an item.
            if self._backend.item(number).state != "in-review":
                self.reviewers.stop(number, "closed")
        for number in self.landings.tries.keys() - still_open.keys() - {self.landings.current}:
            self._note_if_merged(number)
        if self._backend.name == "local":
            return False  # The herd unblocks the board at each poll anyway.
        # No workflow may be there to do it, and the chain must not wait for a person.
        blocked = [item for item in still_open.values() if item.state == "blocked"]
        if all(item.parked or still_open.keys() & item.blocked_by for item in blocked):
            return False
        return bool(upkeep.unblock(self._backend, list(still_open.values())))

    def _note_if_merged(self, number: int) -> None:
        """Record that someone else merged a change that waited, which takes it out of the inbox."""
        if self.landings.tries.pop(number).result == "merged":
            return
        change = self._backend.latest_change(number)
        if change and change.status == "merged":
            self._journal.add("landed", number, head=change.head)

    def reasons(self) -> dict[int, str]:
        """Return why each change that was tried has not landed."""
        tries = self.landings.tries.items()
        return {number: tried.reason for number, tried in tries if tried.result != "merged"}

    def is_moving(self, number: int) -> bool:
        """Return whether an item whose landing is under way may get on without a person."""
        tried = self.landings.tries.get(number)
        return not (tried and self._needs_person(tried))

    def advance(self, item: Item, track: TrackedItem, step: NextStep, *, has_place: bool) -> bool:
        """Take an item's next step in review. Return False if it needs a person."""
        change = step.change
        is_offered = not (step.start or step.escalation or track.is_running)
        if not (is_offered and change and change.status == "open"):
            self.landings.tries.pop(item.number, None)
            if item.number in self.reviewers.live:
                self.reviewers.stop(item.number, "closed")
            return True
        if item.number in self.reviewers.live:
            return True
        review = track.review
        if not (
            review and review.verdict and merging.review_applies(self._backend, change, review.head)
        ):
            return self._get_reviewed(item, track, change, has_place)
        if review.verdict == "approve":
            return self._land(item, change)
        self._send_back(item, change, review.reviewer, review.text)
        return True

    def _get_reviewed(
        self, listed: Item, track: TrackedItem, change: Change, has_place: bool
    ) -> bool:
        failed = [review for review in track.reviews if review.has_failed]
        if len(failed) > self._settings.rework_cap:
            what = (
                f"It has no verdict after {count(len(failed), 'reviewer')}. "
                f"The last gave none because {failed[-1].text}."
            )
            action = (
                f"Review it yourself, or read {failed[-1].log}, remove the cause, "
                f"and run `ratchet herd run --review --issue {listed.number}`."
            )
            command = f"ratchet herd run --review --issue {listed.number}"
            escalation = Escalation(f"review:{failed[-1].log}", what, action, True, command)
            self._dispatcher.escalate(listed, escalation)
            return False
        if not has_place or self._limits.check() or self._dispatcher.router.wait_for(listed):
            return True
        item = self._backend.item(listed.number)
        if item.state != "in-review":
            return True
        if item.unchecked:
            ticking = f"ratchet task check {item.ref} {' '.join(map(str, item.unchecked))}"
            findings = f"Some criteria are not ticked. Meet them, then run `{ticking}`."
            self._send_back(item, change, reviewers.new_id(item.number), findings)
            return True
        return self._start_reviewer(item, change)

    def _start_reviewer(self, item: Item, change: Change) -> bool:
        dispatcher = self._dispatcher
        objection = dispatcher.objections([item]).get(item.number)
        if objection:
            dispatcher.skip(item, objection)
            return False
        name = dispatcher.router.choose(item)
        if name is None:
            return self._cannot_start(item, dispatcher.router.obstacles(item))
        self.has_acted = True
        if self._orders.dry_run:
            dispatcher.say(f"would review {item.ref} with {name}")
            return True
        try:
            self.reviewers.launch(item, change, name)
        except RatchetError as error:
            return self._cannot_start(item, str(error))
        return True

    def _cannot_start(self, item: Item, why: str) -> bool:
        what = f"No reviewer could be started: {why.removesuffix('.')}."
        action = f"Review it yourself, or check the adapter in {FILE} and start the herd again."
        self._dispatcher.escalate(item, Escalation(what, what, action))
        return False

    def _send_back(self, item: Item, change: Change, reviewer: str, findings: str) -> None:
        self.has_acted = True
        if self._orders.dry_run:
            self._dispatcher.say(f"would send {item.ref} back")
        elif self._backend.item(item.number).state == "in-review":  # A list can lag.
            verdicts.reject(self._backend, item, change, reviewer, findings)

    def _land(self, item: Item, change: Change) -> bool:
        if self._orders.dry_run:
            self.has_acted = True
            self._dispatcher.say(f"would try to land {item.ref}")
            return True
        tried = self.landings.last_try(item.number, change.head)
        if tried:
            self._report(item, change, tried)
        is_wanted = tried is None or not self._is_last_round
        is_free = self.landings.current is None and not self._is_out_of_time
        if is_wanted and is_free and self.landings.is_due(item.number, change.head):
            self.has_acted = True
            self.landings.start(item.number, change.head)
        return not (tried and self._needs_person(tried))

    def _needs_person(self, tried: LandingTry) -> bool:
        """Return whether waiting will not help. Only GitHub runs checks while a change waits."""
        if tried.result == merging.HELD:
            return True
        if self._backend.name == "local":
            return tried.repeats > 0
        return tried.seconds_unchanged > self._settings.worker_timeout_seconds

    def _report(self, item: Item, change: Change, tried: LandingTry) -> None:
        """Say why an approved change has not landed, and put it in the inbox if that is due."""
        if tried.result == "merged":
            return
        # The inbox already shows a task that waits for a person's review.
        is_in_inbox = tried.result == merging.HELD and self._backend.name == "local"
        if is_in_inbox or not self._needs_person(tried):
            self._dispatcher.say_once(f"waiting {item.ref}: {tried.reason}")
            return
        what = f"The herd's reviewer found no fault, but it has not landed. {tried.reason}"
        key = f"landing:{change.head}:{what}"
        escalation = Escalation(key, what, f"See {change.url}")
        if not change.url:
            command = f"ratchet task show {item.ref}"
            escalation = Escalation(key, what, f"See `{command}`.", command=command)
        self._dispatcher.escalate(item, escalation)
