"""The state and totals of a run of any loop, as JSON."""

from ratchet.loops.runs import Record, Run
from ratchet.loops.torque import progress


def overview(run: Run) -> Record:
    """Return a run's state and totals as JSON."""
    if run.loop == "torque":
        return progress.overview(run)
    return run.overview()
