"""Landings that the page has started. Each runs in a thread, as its checks may take minutes."""

import threading
from dataclasses import dataclass, field

from ratchet.board.caller import Caller
from ratchet.board.landing import tasks as landing
from ratchet.board.landing.results import Landed
from ratchet.errors import RatchetError


@dataclass
class LandingRun:
    """`state` is running, landed or failed. `message` and `detail` say how it ended."""

    task_id: str
    state: str = "running"
    steps: list[str] = field(default_factory=list)
    message: str = ""
    detail: str = ""


_latest: dict[tuple[str, str], LandingRun] = {}
_starting = threading.Lock()


def latest(repo: object, task_id: str) -> LandingRun | None:
    """Return a task's latest landing since the server started."""
    return _latest.get((str(repo), task_id))


def unfinished() -> dict[tuple[str, str], LandingRun]:
    """Return the landings that are running or have failed, by repo and task."""
    with _starting:
        return {key: run for key, run in _latest.items() if run.state != "landed"}


def require_idle(repo: str, task_id: str) -> None:
    """Refuse a task that is being landed."""
    run = latest(repo, task_id)
    if run and run.state == "running":
        raise RatchetError(f"{task_id} is being landed. Wait for that to end.")


def forget(repo: str, task_id: str) -> None:
    """Drop the report of a landing that has ended."""
    with _starting:
        require_idle(repo, task_id)
        _latest.pop((repo, task_id), None)


def start(caller: Caller, task_id: str, *, why: str | None = None) -> None:
    """Begin to land a task, and return at once."""
    run = LandingRun(task_id)
    with _starting:
        require_idle(caller.repo, task_id)
        _latest[caller.repo, task_id] = run
    # It is no daemon, so a server that is told to stop lets the landing finish first.
    threading.Thread(target=_land, args=(caller, run, why), daemon=False).start()


def _land(caller: Caller, run: LandingRun, why: str | None) -> None:
    state = "failed"
    run.message = f"The landing stopped. Run `ratchet task land {run.task_id}` to see why."
    try:
        [ended] = landing.land(caller, [run.task_id], why=why, progress=run.steps.append)
        if ended.error:
            raise ended.error
        assert isinstance(ended.result, Landed)
        run.steps += ended.notes
        run.steps += [f"unblocked {task.id}" for task in ended.unblocked]
        run.message = f"Landed on {ended.result.base} at {ended.result.commit[:12]}."
        state = "landed"
    except RatchetError as error:
        run.message = str(error)
        run.detail = error.detail
    finally:
        run.state = state
