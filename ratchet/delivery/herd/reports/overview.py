"""What `herd status` shows."""

from typing import Any

from ratchet import clock
from ratchet.board import herd_lock, host_process
from ratchet.board.caller import Caller
from ratchet.delivery import backends
from ratchet.delivery.herd.journal import HerdJournal, TrackedItem
from ratchet.delivery.herd.limits import spend_count
from ratchet.errors import RatchetError
from ratchet.store import kinds
from ratchet.worker import leftovers


def read(caller: Caller) -> dict[str, Any]:
    """Return the herd's status. Closed items are left out, if the backend can be reached."""
    journal = HerdJournal(caller)
    is_running = herd_lock.is_running(caller.checkout)
    states: dict[int, str | None] = {}
    warning = None
    if journal.tracks or journal.escalations:
        try:
            states = {item.number: item.state for item in backends.for_caller(caller).items()}
        except RatchetError as error:
            states = dict.fromkeys(journal.tracks)
            warning = str(error)
    counted = None
    if journal.count and (is_running or spend_count.carried_until(journal)):
        counted = round(journal.counted_cost(), 6)
    return {
        "running": is_running,
        "costUsd": round(journal.cost, 6),
        "countedUsd": counted,
        "waits": [
            {"adapter": name, "until": clock.stamp(until)}
            for name, until in journal.waits.items()
            if until > clock.now()
        ],
        "items": [
            _row(track, states[number], is_running)
            for number, track in sorted(journal.tracks.items())
            if number in states
        ],
        "escalations": [
            _escalation(event)
            for (number, _), event in journal.escalations.items()
            if number is None or number in states
        ],
        "warning": warning,
    }


def _escalation(event: "kinds.HerdEscalation") -> dict[str, Any]:
    data = event.data
    return {
        "at": event.at,
        "issue": data["issue"],
        "ref": data["ref"],
        "what": data["what"],
        "log": data["log"],
        "action": data["action"],
    }


def _row(track: TrackedItem, state: str | None, has_herd: bool) -> dict[str, Any]:
    worker = track.worker
    is_alive = has_herd or leftovers.is_alive(worker)
    worker_state = "running" if is_alive else "interrupted"
    if has_herd and host_process.is_gone(worker.process):
        worker_state = "exited"  # The herd is busy, and will record how it ended.
    return {
        "issue": track.number,
        "ref": track.ref,
        "state": state,
        "worker": worker.ending or worker_state,
        "givenUp": track.given_up,
        "adapter": worker.adapter,
        "owner": track.owner,
        "startedAt": clock.stamp(worker.started_at),
        "retries": track.retries,
        "usage": track.usage,
        "log": worker.log,
    }
