"""The chores of each poll: verdicts, sweeps, old logs and merged worktrees."""

from collections.abc import Container

from ratchet.delivery import outcome, sweep, upkeep, worktrees
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.agents import logs
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.reports.console import Console
from ratchet.delivery.herd.settings import HerdSettings
from ratchet.delivery.model import Item


class Housekeeper:
    def __init__(
        self, backend: Backend, settings: HerdSettings, journal: HerdJournal, console: Console
    ) -> None:
        self._backend = backend
        self._settings = settings
        self._journal = journal
        self._console = console
        self.neglected: set[int] = set()
        """What the last poll found that the herd does not look after, and so may be swept."""
        self._tidied: set[int] = set()
        self._had_history = bool(journal.tracks)
        self._has_tidied = False

    def keep_up(self, items: list[Item]) -> bool:
        """Apply verdicts and free what is abandoned. Return whether any item may have changed."""
        backend = self._backend
        tracks = self._journal.tracks
        ours = {n for n, track in tracks.items() if not track.given_up} - self.neglected
        with self._console.surviving("The upkeep"):
            if backend.name != "local":
                return bool(ours - self._tidied) and self._apply_verdicts(ours)
            # The board has no workflows to do this.
            outcomes = upkeep.verdict(backend)
            outcomes += upkeep.unblock(backend, items)
            outcomes += sweep.sweep(backend, spare=ours, items=items)
            return bool(outcomes)
        return True

    def _apply_verdicts(self, numbers: set[int]) -> bool:
        """Say what could not be read, since a red check that nobody sees would wait for ever."""
        results = upkeep.verdict(self._backend, only=numbers)
        for result in results:
            if result.result in (outcome.SKIPPED, outcome.UNCHECKED):
                self._console.say_once(f"#{result.issue} could not be checked: {result.reason}")
        return bool(results)

    def tidy(self, still_open: Container[int]) -> None:
        """Remove old logs, and the worktrees of items that have closed."""
        tracks = self._journal.tracks.values()
        in_use = [track.worker.log for track in tracks if track.is_running]
        in_use += [review.log for track in tracks for review in track.reviews if not review.ending]
        folder = logs.folder_of(self._backend.caller.repo, self._settings)
        logs.prune(folder, self._settings.log_retention_days, in_use)
        closed = [track for track in tracks if track.number not in still_open]
        numbers = {track.number for track in closed}
        # Items that closed before this run are not loaded, so the first poll tidies for them.
        is_due = numbers - self._tidied or (self._had_history and not self._has_tidied)
        if is_due and not any(track.is_running for track in closed):
            for warning in worktrees.tidy(self._backend).warnings:
                self._console.say_once(warning)
            self._tidied = numbers
            self._has_tidied = True
