"""Sharing what is left of a spend limit among agents that work at the same time."""

import threading
from dataclasses import replace

from ratchet.worker import Job, Outcome, Worker

LIMIT_REACHED = "the spend limit is reached"


class Allowance:
    """Shares `dollars` among some calls, of which `at_once` run together. None means no limit.

    A call's share is set aside when it starts, so that the shares never add up to more than is
    left. What a call does not use goes to those that start after it.
    """

    def __init__(self, dollars: float | None, *, calls: int = 1, at_once: int = 1) -> None:
        self._left = dollars
        self._calls = calls
        self._at_once = at_once
        self._shares: list[float] = []
        self._lock = threading.Lock()

    def run(self, worker: Worker, job: Job) -> Outcome:
        """Run a job within its share, or return an error if nothing is left."""
        if self._left is None:
            return worker.run(job)
        with self._lock:
            starting = min(self._at_once, self._calls) - len(self._shares)
            share = (self._left - sum(self._shares)) / max(1, starting)
            if share <= 0:
                self._calls -= 1
                return Outcome(error=LIMIT_REACHED)
            self._shares.append(share)
        outcome = worker.run(replace(job, max_spend=share))
        with self._lock:
            self._shares.remove(share)
            self._left -= outcome.spend.dollars
            if not outcome.rate_limit:  # Such a call is made again.
                self._calls -= 1
        return outcome
