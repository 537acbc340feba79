"""Keeping up with an item that the herd has started: noting what has happened, and acting on it."""

from ratchet.delivery import claims
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import HerdJournal, TrackedItem
from ratchet.delivery.herd.settings import HerdSettings, Orders
from ratchet.delivery.herd.work import judging
from ratchet.delivery.herd.work.dispatching import Dispatcher
from ratchet.delivery.herd.work.judging import ItemJudge, NextStep
from ratchet.delivery.herd.work.workers import Workers
from ratchet.delivery.model import AT_WORK, Item, Record


class ItemMonitor:
    def __init__(
        self,
        backend: Backend,
        settings: HerdSettings,
        journal: HerdJournal,
        workers: Workers,
        dispatcher: Dispatcher,
        orders: Orders,
    ) -> None:
        self._backend = backend
        self._settings = settings
        self._journal = journal
        self._workers = workers
        self._dispatcher = dispatcher
        self._orders = orders

    def check(self, item: Item, track: TrackedItem) -> NextStep:
        """Do all that the item needs but start a worker."""
        if track.is_running and not self._stop_if_idle(track):
            return NextStep()
        just_ended = item.number in self._workers.just_ended
        if just_ended or item.state in AT_WORK:
            item = self._backend.item(item.number)  # A list can lag behind a submission.
        records = self._read_records(track)
        judge = ItemJudge(self._backend, item, track, records, self._settings.rework_cap)
        step = judge.step(just_ended=just_ended)
        if not self._orders.dry_run:
            self._act(item, track, step, just_ended)
        is_adapters_fault = not (track.worker.claimed or track.worker.is_blameless)
        if just_ended and is_adapters_fault and not judge.is_taken:
            what = f"its last worker {judging.ending_of(track)}, with nothing claimed."
            self._dispatcher.blame(track.worker.adapter, item, what)
        if step.escalation:
            self._dispatcher.escalate(item, step.escalation)
        self._workers.just_ended.discard(item.number)
        return step

    def _stop_if_idle(self, track: TrackedItem) -> bool:
        if track.worker.claimed or self._orders.dry_run:
            return False
        is_late = self._workers.age(track.number) > self._settings.claim_timeout_seconds
        self._read_records(track)
        if track.worker.claimed or not is_late:
            return False
        self._workers.stop(track.number, "no-claim")
        return True

    def _read_records(self, track: TrackedItem) -> list[Record]:
        records = self._backend.records(track.number)
        worker = track.worker
        has_claimed = judging.claims_by(track.owner, records) > worker.claims_before
        if has_claimed and not worker.claimed and not self._orders.dry_run:
            self._journal.add("claim-detected", track.number, owner=track.owner)
            self._dispatcher.router.launched(worker.adapter)
        return records

    def _act(self, item: Item, track: TrackedItem, step: NextStep, just_ended: bool) -> None:
        change = step.change
        if change and change.head != track.submitted:
            self._journal.add(
                "pr-detected", item.number, pr=change.number, url=change.url, head=change.head
            )
        # After a single round there may be no herd to resume it: a CI runner is thrown away.
        is_last_word = self._orders.once and just_ended and step.start is not None
        if track.worker.ending == "rate-limit" and not self._dispatcher.router.wait_for(item):
            is_last_word = False  # Another adapter takes it over in this round.
        if step.requeue or (is_last_word and item.state == "in-progress"):
            reason = f"The herd's worker {judging.ending_of(track)}."
            done = claims.requeue(self._backend, item.number, reason=reason, owner=track.owner)
            self._dispatcher.say(" ".join([f"requeued {item.ref}: {reason}", *done["warnings"]]))
