"""How well the queue is flowing. It only reads."""

import statistics
from collections import Counter
from typing import Any, NamedTuple

from ratchet.delivery.backend import Backend
from ratchet.delivery.model import OPEN_STATES, State, attempts_in


class Metrics(NamedTuple):
    """The queue's figures. One with no data behind it is None."""

    open: dict[str, int]
    """The open items in each state. All figures but this and `total` are of the newest items."""
    total: int
    sampled: int
    completed: int
    lead_times: list[float]
    reworked: int
    sweeps: int | None

    @property
    def median_seconds(self) -> float | None:
        if not self.lead_times:
            return None
        return statistics.median(self.lead_times)

    @property
    def rework_share(self) -> float | None:
        if not self.completed:
            return None
        return self.reworked / self.completed

    def as_json(self) -> dict[str, Any]:
        named = {key: getattr(self, key) for key in ("open", "total", "sampled", "completed")}
        figures = {"medianSeconds": self.median_seconds, "reworkShare": self.rework_share}
        return named | figures | {"sweeps": self.sweeps}


def measure(backend: Backend, limit: int) -> Metrics:
    """Count the open items by state, and measure lead time and rework on the last `limit` items."""
    items = backend.items(closed=True)
    states: Counter[str] = Counter(dict.fromkeys(OPEN_STATES, 0))
    still_open = [item for item in items if item.state != "closed" and not item.cancelled]
    states.update(item.state or "unlabelled" for item in still_open)
    sample = items[-limit:]
    closed = (backend.history(item.number) for item in sample if item.state == "closed")
    completed = [history for history in closed if _times(history, "closed")]
    records = [record for item in sample for record in backend.records(item.number)]
    sweeps = None
    if any(record.kind in ("claim", "attempt") for record in records):
        sweeps = sum(bool(attempt.get("swept")) for attempt in attempts_in(records))
    lead_times = []
    for history in completed:
        ready = _times(history, "ready")
        if ready:
            lead_times.append(max(_times(history, "closed")) - min(ready))
    return Metrics(
        open=dict(states),
        total=len(items),
        sampled=len(sample),
        completed=len(completed),
        lead_times=lead_times,
        reworked=sum(bool(_times(history, "changes-requested")) for history in completed),
        sweeps=sweeps,
    )


def _times(history: list[tuple[float, State]], state: State) -> list[float]:
    return [at for at, entered in history if entered == state]
