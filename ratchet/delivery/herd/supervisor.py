"""The herd's loop."""

from collections.abc import Callable
from contextlib import ExitStack

from ratchet import clock, process
from ratchet.board.herd_lock import alone
from ratchet.delivery import gates, machine, model
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.herd import retries, scope
from ratchet.delivery.herd.agents import logs
from ratchet.delivery.herd.agents.launcher import Agents
from ratchet.delivery.herd.housekeeping import Housekeeper
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.limits import spend_count
from ratchet.delivery.herd.limits.run_limits import RunLimits
from ratchet.delivery.herd.limits.waits import AdapterWaits
from ratchet.delivery.herd.reports import summary
from ratchet.delivery.herd.reports.console import Console
from ratchet.delivery.herd.review.reviewers import Reviewers
from ratchet.delivery.herd.review.stage import ReviewStage
from ratchet.delivery.herd.settings import FILE, HerdSettings, Orders
from ratchet.delivery.herd.work.dispatching import Dispatcher
from ratchet.delivery.herd.work.judging import NextStep, WorkerStart
from ratchet.delivery.herd.work.monitor import ItemMonitor
from ratchet.delivery.herd.work.workers import Workers
from ratchet.delivery.model import Item
from ratchet.delivery.plans import adopting
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.worker import leftovers, rate_limits


def run(
    backend: Backend,
    settings: HerdSettings,
    orders: Orders,
    say: Callable[[str], None],
    summarise: Callable[[list[str]], None] = lambda _: None,
) -> None:
    """Run a herd. `say` gets a line for each thing that happens, and `summarise` the summary."""
    if orders.dry_run:
        _Herd(backend, settings, orders, say).run()
        return
    if retries.hand_over(backend.caller, orders, say):
        return
    # The wait is for a `herd status` that is trying the lock.
    with process.terminable(), alone(backend.caller.checkout, wait=0.5):
        machine.hide_folder(backend.caller)
        herd = _Herd(backend, settings, orders, say)
        try:
            herd.run()
        except BaseException as ending:
            herd.sum_up(summarise, ending)
            raise
        herd.sum_up(summarise, None)


class _Herd:
    def __init__(
        self, backend: Backend, settings: HerdSettings, orders: Orders, say: Callable[[str], None]
    ) -> None:
        self._backend = backend
        self._settings = settings
        self._orders = orders
        self._say = say
        self._console = Console(say)
        self._journal = HerdJournal(backend.caller, self._console.announce, on_demand=True)
        self._limits = RunLimits(orders.max_spend or settings.max_cost_usd, orders.until)
        self._waits = AdapterWaits(self._journal, say)
        self._agents = Agents(settings, self._limits, self._waits, self._console.say_once)
        self._workers = Workers(backend, settings, self._journal, self._agents)
        self._dispatcher = Dispatcher(
            backend,
            settings,
            self._journal,
            self._workers,
            self._waits,
            self._console,
            dry_run=orders.dry_run,
        )
        self._monitor = ItemMonitor(
            backend, settings, self._journal, self._workers, self._dispatcher, orders
        )
        self._housekeeper = Housekeeper(backend, settings, self._journal, self._console)
        self._reviewers = Reviewers(backend, settings, self._journal, self._agents)
        self._review = ReviewStage(
            backend,
            settings,
            orders,
            self._journal,
            self._dispatcher,
            self._limits,
            self._reviewers,
        )
        self._open: dict[int, Item] = {}
        self._has_begun = False
        self._has_checked_gates = False

    def run(self) -> None:
        """Poll the queue until the run is over, and stop every agent however it ends."""
        orders = self._orders
        with self._limits.enforced(), ExitStack() as stack:
            stack.callback(self._review.stop_all)
            stack.callback(self._workers.stop_all)
            self._prepare()
            self._poll_until_done()
        self._report_limit()
        self._require_an_adapter()
        failure = self._console.failure
        if failure and (orders.once or orders.dry_run) and not self._dispatcher.launches:
            raise failure
        if orders.once:
            self._require_a_claim()
        if not orders.dry_run:
            spend_count.finish(self._journal, self._limits)

    def sum_up(self, summarise: Callable[[list[str]], None], ending: BaseException | None) -> None:
        """Give the summary, unless the run never began or ends in an error before any agent."""
        if not self._has_begun:
            return
        reasons = self._dispatcher.skipped | self._review.reasons()
        found = summary.HerdSummary(self._backend, self._journal, self._orders.scope, reasons)
        if not (isinstance(ending, Exception) and found.is_empty):
            summarise(found.lines())
        self._journal.end_run(is_finished=ending is None)

    def _prepare(self) -> None:
        """Take over from the last run, and say what will stop this one."""
        orders = self._orders
        journal = self._journal
        if orders.dry_run:
            journal.presume_ended(lambda worker: not leftovers.is_alive(worker))
        else:
            journal.prepare()
            self._workers.recover()
            self._reviewers.recover()
            self._backend.require_can_submit()
            carries_spend = spend_count.is_carried_on(journal, self._limits, orders)
            summary.begin(journal, fresh=orders.fresh, carries_spend=carries_spend)
            self._has_begun = True
        journal.load(orders.scope)
        for number in orders.scope:
            journal.forgive(number)
        spend_count.begin(journal, self._limits, orders)
        if self._limits.is_set or not orders.dry_run:
            for line in spend_count.opening_lines(journal, self._settings, self._limits):
                self._say(line)
        if orders.fresh:
            self._waits.lift_all(dry_run=orders.dry_run)
        for name, seconds in self._waits.current().items():
            wait = rate_limits.describe_wait(seconds)
            self._say(f"{name} still waits {wait}, for a rate limit. With --fresh it does not.")

    def _poll_until_done(self) -> None:
        workers = self._workers
        unfinished = self._poll(is_first=True)
        self._report_start(unfinished)
        while len(workers) or self._review.is_busy or self._has_more(unfinished):
            workers.wait(self._seconds_to_next_poll(), self._review.reap)
            try:
                unfinished = self._poll(is_first=False)
            except RatchetError as error:
                if self._orders.once and not len(workers):
                    raise
                self._console.say_once(f"A poll failed, and will be tried again: {error}")

    def _seconds_to_next_poll(self) -> float:
        """Return `pollSeconds`, or less if a wait or the run ends sooner."""
        pauses = [self._settings.poll_seconds, *self._waits.current().values()]
        if self._limits.until is not None and not self._limits.reached:
            pauses.append(self._limits.until - clock.now())
        return min(pauses)

    def _report_limit(self) -> None:
        reached = self._limits.check()
        if reached == "spend-limit":
            escalation = spend_count.at_the_limit(self._journal, self._limits, self._orders)
            self._dispatcher.escalate(None, escalation)
        elif reached == "time-limit":
            self._say("The time given with --until has come. The next run resumes unfinished work.")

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
        is_held_up = self._limits.reached or self._waits.current()
        if not (self._dispatcher.launches or self._review.has_acted or is_held_up):
            self._say(f"Nothing to start now. {self._idle_advice()}")

    def _idle_advice(self) -> str:
        planless = [item.ref for item in self._open.values() if adopting.can_adopt(item)]
        if planless and self._backend.name == "local":
            return (
                f"A herd works only from plan files, and there is none for {text.some(planless)}. "
                "Run `ratchet plan adopt` to write them, commit them, and run `ratchet plan sync`."
            )
        if not self._open:
            return "The queue is empty. Write a plan in plan/, then run `ratchet plan sync`."
        return "`ratchet status` says why."

    def _require_an_adapter(self) -> None:
        obstacles = self._dispatcher.router.exhausted()
        if obstacles:
            raise RatchetError(f"No adapter can run: {obstacles}. Fix that, or edit {FILE}.")

    def _check_gates(self) -> None:
        """Check once, before any worker is paid, that a change could be submitted.

        Without `[review] strict` this only warns, since a user's own workers may need no gates.
        """
        if self._has_checked_gates:
            return
        caller = self._backend.caller
        try:
            gates.require_passable(caller, fresh_main(self._backend))
        except RatchetError as error:
            if caller.config.review.strict:
                raise
            self._console.say_once(str(error))
        self._has_checked_gates = True

    def _require_a_claim(self) -> None:
        """Fail if no worker of a single round made a claim.

        One round is too short to drop an adapter, and a wrong key must not look like success.
        """
        finished = [self._journal.tracks[number].worker for number in self._workers.launched]
        if finished and all(not s.claimed and s.ending in ("crash", "no-claim") for s in finished):
            raise RatchetError(
                f"No worker got as far as a claim. Try the command in {FILE} by hand.",
                detail=logs.last_lines(finished[0].log),
            )

    def _has_more(self, unfinished: set[int]) -> bool:
        orders = self._orders
        if (
            orders.once
            or orders.dry_run
            or self._limits.check()
            or self._dispatcher.router.exhausted()
        ):
            return False
        return bool(unfinished) or not orders.scope

    def _poll(self, *, is_first: bool) -> set[int]:
        """Do one round. Return the items that can still get on without a person."""
        self._take_retries()
        orders = self._orders
        self._read_open_items()
        if not orders.dry_run and self._housekeeper.keep_up(list(self._open.values())):
            self._read_open_items()
        if orders.review and not orders.dry_run and self._review.follow_closed(self._open):
            self._read_open_items()
        self._workers.stop_closed(self._open)
        items = [item for n, item in self._open.items() if n in orders.scope or not orders.scope]
        wanted, moving = self._check_items(items)
        if orders.once and not is_first:
            wanted = {n: start for n, start in wanted.items() if self._needs_another_adapter(n)}
        if any(self._open[number].slug for number in wanted):
            self._check_gates()
        moving -= self._fill(wanted)
        with self._console.surviving("Recording the skipped items"):
            self._dispatcher.record_skips()
        self._housekeeper.neglected = {item.number for item in items} - moving
        if not orders.dry_run:
            with self._console.surviving("The tidying"):
                self._housekeeper.tidy(self._open)
        return scope.unfinished(orders.scope, self._open, moving)

    def _take_retries(self) -> None:
        """Take up what a person has passed to this run with `herd run --issue`."""
        for number in self._journal.take_retries():
            ref = self._journal.tracks[number].ref
            self._say(f"retry {ref}: a person asked for it.")
            self._console.forget(f"escalation {ref}:")
            if self._orders.scope:
                self._orders = self._orders._replace(scope=self._orders.scope | {number})

    def _needs_another_adapter(self, number: int) -> bool:
        """Return whether this run's worker on an item met a rate limit, and so had no real turn."""
        if number not in self._workers.launched:
            return False
        return self._journal.tracks[number].worker.ending == "rate-limit"

    def _read_open_items(self) -> None:
        self._open = {item.number: item for item in self._backend.items()}
        self._journal.load(self._open)

    def _check_items(self, items: list[Item]) -> tuple[dict[int, WorkerStart], set[int]]:
        """Return the workers that are wanted, and the items that need no person to move on."""
        tracks = self._journal.tracks
        fresh = [item for item in model.ready_items(items) if item.number not in tracks]
        wanted = {item.number: WorkerStart("dispatch") for item in fresh}
        moving = set(wanted)
        for item in items:
            track = tracks.get(item.number)
            if track is None or track.given_up:
                continue
            if item.number == self._review.landings.current:
                # A landing that sends its item back must finish before the rework starts.
                if self._review.is_moving(item.number):
                    moving.add(item.number)
                continue
            moving.add(item.number)
            with self._console.surviving(item.ref):
                step = self._monitor.check(item, track)
                if step.start:
                    wanted[item.number] = step.start
                if not (step.is_moving or track.is_running):
                    moving.discard(item.number)
                if not self._advance_review(item, step):
                    moving.discard(item.number)
        return wanted, moving

    def _advance_review(self, item: Item, step: NextStep) -> bool:
        """Take an item's next review step, under `--review`. Return False if it needs a person."""
        if not self._orders.review:
            return True
        track = self._journal.tracks[item.number]
        return self._review.advance(item, track, step, has_place=self._free_places() > 0)

    def _free_places(self) -> int:
        """Return how many more agents may start. A reviewer takes a place, as a worker does."""
        running = sum(track.is_running for track in self._journal.tracks.values())
        running += len(self._reviewers.live)
        return (self._orders.max_workers or self._settings.max_workers) - running

    def _fill(self, wanted: dict[int, WorkerStart]) -> set[int]:
        """Give the free places first to work that has begun. Return what cannot be started."""
        dispatcher = self._dispatcher
        full = dispatcher.launches + self._free_places()
        items = [self._open[number] for number in wanted]
        items.sort(key=lambda item: (wanted[item.number].kind == "dispatch", item.rank))
        stuck = set()
        objections: dict[int, str] | None = None
        for position, item in enumerate(items):
            if dispatcher.launches >= full or self._limits.check():
                break
            if item.state == "ready" and self._open.keys() & item.blocked_by:
                dispatcher.say_once(f"skipped {item.ref}: it has an open blocker.")
                stuck.add(item.number)
                continue
            with self._console.surviving(item.ref):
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
