"""Holding all of a run's agents to one spend limit and one end time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from ratchet import clock
from ratchet.delivery.herd.agents.log_meter import LogMeter, Usage
from ratchet.worker import prices, program
from ratchet.worker.metering import HostSession

Limit = Literal["spend-limit", "time-limit"]

_CHECK_SECONDS = 0.05
# Hosts are given their budget to six decimals, so less than this is nothing.
_ROUNDING = 1e-5


@dataclass(eq=False)
class WatchedAgent:
    running: program.Running
    meter: LogMeter
    budget: float | None
    """What was left when it started."""
    cost: float = 0.0
    stopped_by: Limit | None = None


class RunLimits:
    """Every agent that is given to `watch` counts, whether it works or reviews."""

    def __init__(self, max_spend: float | None, until: float | None) -> None:
        self.max_spend = max_spend
        self.until = until
        self.settled = 0.0
        """The cost of the agents that have ended, with what earlier runs carried over."""
        self.reached: Limit | None = None
        self._agents: list[WatchedAgent] = []
        self._lock = threading.RLock()

    @property
    def is_set(self) -> bool:
        return self.max_spend is not None or self.until is not None

    @property
    def spent(self) -> float:
        with self._lock:
            return self.settled + sum(agent.cost for agent in self._agents)

    @property
    def left(self) -> float | None:
        if self.max_spend is None:
            return None
        return max(_ROUNDING, self.max_spend - self.spent)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Check the limits from a thread, because one poll of GitHub can outlast many responses."""
        if not self.is_set:
            yield
            return
        is_over = threading.Event()

        def keep_checking() -> None:
            if self.max_spend is not None:
                prices.load()
            while not is_over.wait(_CHECK_SECONDS):
                self.check()

        thread = threading.Thread(target=keep_checking, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def watch(self, agent: WatchedAgent) -> None:
        with self._lock:
            self._agents.append(agent)

    def check(self) -> Limit | None:
        """Return the limit that is reached, if one is, and tell every agent to stop."""
        with self._lock:
            if self.max_spend is not None:
                for agent in self._agents:
                    agent.cost = agent.meter.so_far().get("costUsd", 0.0)
            if not self.reached:
                self.reached = self._find_reached()
            for agent in self._agents:
                if self.reached and not agent.stopped_by:
                    agent.stopped_by = self.reached
                    agent.running.ask_to_stop()
            return self.reached

    def _find_reached(self) -> Limit | None:
        if self.max_spend is not None and self.spent >= self.max_spend - _ROUNDING:
            return "spend-limit"
        if self.until is not None and clock.now() >= self.until:
            return "time-limit"
        return None

    def host_session(self, agent: WatchedAgent) -> HostSession | None:
        """Ask an agent's meter for its host's session. The checking thread reads that meter too."""
        with self._lock:
            return agent.meter.host_session()

    def settle(self, agent: WatchedAgent) -> Usage:
        """Count an agent that has ended, and return its usage. A second call adds nothing."""
        with self._lock:
            usage = agent.meter.in_all()
            agent.cost = usage.get("costUsd", 0.0)
            if agent in self._agents:
                self._agents.remove(agent)
                self.settled += agent.cost
            if agent.budget is not None and agent.cost >= agent.budget - _ROUNDING:
                agent.stopped_by = agent.stopped_by or "spend-limit"  # It stopped itself.
            return usage
