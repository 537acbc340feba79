"""The herd's loop."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ratchet import clock, process
from ratchet.board.herd_lock import alone
from ratchet.delivery import machine, model, sweep, upkeep, worktrees
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd import logs, scope, wording
from ratchet.delivery.herd.dispatching import Dispatcher
from ratchet.delivery.herd.escalations import Trouble
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.judging import Start
from ratchet.delivery.herd.monitor import ItemMonitor
from ratchet.delivery.herd.settings import FILE, HerdSettings, Orders
from ratchet.delivery.herd.workers import Workers
from ratchet.delivery.model import Item
from ratchet.errors import RatchetError
from ratchet.store.events import Event
from ratchet.worker import leftovers


def run(
    backend: Backend, settings: HerdSettings, orders: Orders, say: Callable[[str], None]
) -> None:
    if orders.dry_run:
        _Herd(backend, settings, orders, say).run()
        return
    # The wait is for a `herd status` that is trying the lock.
    with process.terminable(), alone(backend.caller.checkout, wait=0.5):
        machine.hide_folder(backend.caller)
        _Herd(backend, settings, orders, say).run()


class _Herd:
    def __init__(
        self, backend: Backend, settings: HerdSettings, orders: Orders, say: Callable[[str], None]
    ) -> None:
        self._backend = backend
        self._settings = settings
        self._orders = orders
        self._say = say
        self._journal = HerdJournal(backend.caller, self._announce, on_demand=True)
        self._workers = Workers(backend, settings, self._journal)
        self._dispatcher = Dispatcher(
            backend, settings, self._journal, self._workers, say, dry_run=orders.dry_run
        )
        self._monitor = ItemMonitor(
            backend, settings, self._journal, self._workers, self._dispatcher, orders
        )
        self._failure: RatchetError | None = None
        self._neglected: set[int] = set()
        """What the last poll found that the herd does not look after, and so may be swept."""
        self._cost_before = self._journal.cost
        self._started_at = clock.stamp()
        self._open: dict[int, Item] = {}
        self._tidied: set[int] = set()
        self._had_history = bool(self._journal.tracks)
        self._has_tidied = False

    def _announce(self, event: Event) -> None:
        line = wording.of_event(event)
        if line:
            self._say(line)

    def run(self) -> None:
        orders, workers = self._orders, self._workers
        try:
            if orders.dry_run:
                self._journal.presume_ended(lambda worker: not leftovers.is_alive(worker))
            else:
                self._journal.prepare()
                workers.recover()
            self._load_history(orders.scope)
            for number in orders.scope & self._journal.tracks.keys():
                if self._journal.tracks[number].given_up:
                    self._journal.forgive(number)
            unfinished = self._poll(launching=True)
            self._report_start(unfinished)
            while len(workers) or self._has_more(unfinished):
                workers.wait(self._settings.poll_seconds)
                try:
                    unfinished = self._poll(launching=not orders.once)
                except RatchetError as error:
                    if orders.once and not len(workers):
                        raise
                    self._dispatcher.say_once(f"A poll failed, and will be tried again: {error}")
        finally:
            workers.stop_all()
        self._require_an_adapter()
        if self._failure and (orders.once or orders.dry_run) and not self._dispatcher.launches:
            raise self._failure
        if orders.once:
            self._require_a_claim()

    def _report_start(self, unfinished: set[int]) -> None:
        if not len(self._workers):
            self._require_an_adapter()
        left_out = sorted(self._orders.scope - unfinished)
        reasons = "; ".join(scope.why_not(number, self._open.get(number)) for number in left_out)
        if left_out and not unfinished:
            raise scope.NothingEligible(f"Nothing to do: {reasons}. See `ratchet status`.")
        if left_out:
            self._say(f"Left out: {reasons}.")
        for number, track in self._journal.tracks.items():
            if track.given_up and number in self._open and not self._orders.scope:
                retry = f"`ratchet herd run --issue {number}` tries again"
                self._say(f"skipped {track.ref}: it was given up. {retry}.")
        if not self._dispatcher.launches:
            self._say("Nothing to start now. `ratchet status` says why.")

    def _require_an_adapter(self) -> None:
        obstacles = self._dispatcher.router.exhausted()
        if obstacles:
            raise RatchetError(f"No adapter can run: {obstacles}. Fix that, or edit {FILE}.")

    def _require_a_claim(self) -> None:
        """One round is too short to drop an adapter, and a wrong key must not look like success."""
        finished = [self._journal.tracks[number].worker for number in self._workers.launched]
        if finished and all(not s.claimed and s.ending in ("crash", "no-claim") for s in finished):
            raise RatchetError(
                f"No worker got as far as a claim. Try the command in {FILE} by hand.",
                detail=logs.last_lines(finished[0].log),
            )

    def _has_more(self, unfinished: set[int]) -> bool:
        orders = self._orders
        if orders.once or orders.dry_run or self._is_spent() or self._dispatcher.router.exhausted():
            return False
        return bool(unfinished) or not orders.scope

    def _is_spent(self) -> bool:
        spent, cap = self._journal.cost - self._cost_before, self._settings.max_cost_usd
        if cap is None or spent < cap:
            return False
        what = f"This run has reached its maxCostUsd of ${cap:g}, and starts no more workers."
        action = f"Start the herd again to spend as much again, or raise it in {FILE}."
        self._dispatcher.escalate(None, Trouble(f"cost:{self._started_at}", what, action))
        return True

    def _poll(self, *, launching: bool) -> set[int]:
        """Do one round. Return the items that can still get on without a person."""
        orders = self._orders
        self._read_open_items()
        if not orders.dry_run and self._keep_house():
            self._read_open_items()
        self._workers.stop_closed(self._open)
        items = [item for n, item in self._open.items() if n in orders.scope or not orders.scope]
        wanted, moving = self._check_items(items)
        if launching:
            moving -= self._fill(wanted)
            with self._surviving("Recording the skipped items"):
                self._dispatcher.record_skips()
        self._neglected = {item.number for item in items} - moving
        if not orders.dry_run:
            with self._surviving("The tidying"):
                self._tidy()
        return scope.unfinished(orders.scope, self._open, moving)

    def _read_open_items(self) -> None:
        self._open = {item.number: item for item in self._backend.items()}
        self._load_history(self._open)

    def _load_history(self, numbers: Iterable[int]) -> None:
        """Read what earlier runs did with these items. What they spent is not this run's."""
        cost = self._journal.cost
        self._journal.load(numbers)
        self._cost_before += self._journal.cost - cost

    def _check_items(self, items: list[Item]) -> tuple[dict[int, Start], set[int]]:
        """Return the workers that are wanted, and the items that need no person to move on."""
        tracks = self._journal.tracks
        fresh = [item for item in model.ready_items(items) if item.number not in tracks]
        wanted = {item.number: Start("dispatch") for item in fresh}
        moving = set(wanted)
        for item in items:
            track = tracks.get(item.number)
            if track is None or track.given_up:
                continue
            moving.add(item.number)
            with self._surviving(item.ref):
                step = self._monitor.check(item, track)
                if step.start:
                    wanted[item.number] = step.start
                if not (step.is_moving or track.is_running):
                    moving.discard(item.number)
        return wanted, moving

    def _fill(self, wanted: dict[int, Start]) -> set[int]:
        """Give the free places first to work that has begun. Return what cannot be started."""
        dispatcher = self._dispatcher
        running = sum(track.is_running for track in self._journal.tracks.values())
        places = (self._orders.max_workers or self._settings.max_workers) - running
        full = dispatcher.launches + places
        items = [self._open[number] for number in wanted]
        items.sort(key=lambda item: (wanted[item.number].kind == "dispatch", item.rank))
        stuck = set()
        objections: dict[int, str] | None = None
        for position, item in enumerate(items):
            if dispatcher.launches >= full or self._is_spent():
                break
            if item.state == "ready" and self._open.keys() & item.blocked_by:
                dispatcher.say_once(f"skipped {item.ref}: it has an open blocker.")
                stuck.add(item.number)
                continue
            with self._surviving(item.ref):
                if objections and item.number in objections:
                    dispatcher.skip(item, objections[item.number])
                    stuck.add(item.number)
                    continue
                if dispatcher.offer(item, wanted[item.number]):
                    continue
                stuck.add(item.number)
                if dispatcher.router.exhausted():
                    break
                # Where one item is refused, many may be, so judge the rest together. An offer
                # still judges its item afresh just before the launch.
                if objections is None:
                    objections = dispatcher.objections(items[position + 1 :])
        return stuck

    @contextmanager
    def _surviving(self, what: str) -> Iterator[None]:
        """One item's failure must not hold up the rest, nor end the workers."""
        try:
            yield
        except RatchetError as error:
            self._failure = error
            self._dispatcher.say_once(f"{what} failed: {error}")

    def _keep_house(self) -> bool:
        """Apply verdicts and free what is abandoned. Return whether any item may have changed."""
        backend, tracks = self._backend, self._journal.tracks
        ours = {n for n, track in tracks.items() if not track.given_up} - self._neglected
        with self._surviving("The upkeep"):
            if backend.name != "local":
                return bool(ours - self._tidied and upkeep.verdict(backend, only=ours))
            # The board has no workflows to do this.
            items = list(self._open.values())
            outcomes = upkeep.verdict(backend)
            outcomes += upkeep.unblock(backend, items)
            outcomes += sweep.sweep(backend, spare=ours, items=items)
            return bool(outcomes)
        return True

    def _tidy(self) -> None:
        tracks = self._journal.tracks.values()
        in_use = [track.worker.log for track in tracks if track.is_running]
        folder = logs.folder_of(self._backend.caller.repo, self._settings)
        logs.prune(folder, self._settings.log_retention_days, in_use)
        closed = [track for track in tracks if track.number not in self._open]
        numbers = {track.number for track in closed}
        # Items that closed before this run are not loaded, so the first poll tidies for them.
        is_due = numbers - self._tidied or (self._had_history and not self._has_tidied)
        if is_due and not any(track.is_running for track in closed):
            for warning in worktrees.tidy(self._backend).warnings:
                self._dispatcher.say_once(warning)
            self._tidied = numbers
            self._has_tidied = True
