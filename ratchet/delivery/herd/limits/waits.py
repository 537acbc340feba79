"""Which adapters must wait for a rate limit to lift. A wait outlasts its run."""

from collections import defaultdict
from collections.abc import Callable

from ratchet import clock
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.worker import rate_limits
from ratchet.worker.rate_limits import Backoff, RateLimit


class AdapterWaits:
    def __init__(self, journal: HerdJournal, say: Callable[[str], None]) -> None:
        self._journal = journal
        self._say = say
        self._backoffs: defaultdict[str, Backoff] = defaultdict(Backoff)
        self.hopeless: set[str] = set()
        """The adapters whose limit will not lift soon enough to wait for it."""

    def seconds_left(self, name: str) -> float:
        return max(0.0, self._journal.waits.get(name, 0.0) - clock.now())

    def current(self) -> dict[str, float]:
        """Return the seconds left for each adapter that is waiting."""
        left = {name: self.seconds_left(name) for name in self._journal.waits}
        return {name: seconds for name, seconds in left.items() if seconds}

    def note_limit(self, name: str, limit: RateLimit) -> None:
        # Workers that ran side by side meet the same limit, which must not multiply the wait.
        if self.seconds_left(name) and (limit.resets_at or 0) <= self._journal.waits[name]:
            return
        what = rate_limits.describe(name, limit)
        seconds = self._backoffs[name].seconds(limit)
        if seconds is None:
            self.hopeless.add(name)
            self._say(f"{what}, and that will not lift soon. This run does not use it again.")
            return
        until = clock.stamp(clock.now() + seconds)
        self._journal.add("adapter-wait", None, adapter=name, until=until)
        wait = rate_limits.describe_wait(seconds)
        self._say(f"{what}. It waits {wait}, and no item is charged an attempt for that.")

    def note_no_limit(self, name: str) -> None:
        if not self.seconds_left(name):
            self._backoffs[name].clear()

    def lift_all(self, *, dry_run: bool) -> None:
        if not dry_run:
            for name in self.current():
                self._journal.add("adapter-wait", None, adapter=name, until=None)
        self._journal.waits.clear()
