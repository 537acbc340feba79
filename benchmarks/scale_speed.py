"""Commands, hooks and the herd's poll with 1,000,000 events. Exits 1 if a budget is missed.

Two stores are measured: one whose repos have equal shares of the log, and one where the measured
repo has most of it.
"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

from benchmarks import big_log, board_speed
from benchmarks.board_speed import Jobs
from benchmarks.harness import Job, floors, report, scratch
from ratchet.board.caller import TERMINAL, Caller
from ratchet.delivery import backends
from ratchet.delivery.herd import settings, supervisor
from ratchet.vcs import checkout
from tests.support.repo import Repo
from tests.support.run import ROOT

SHARES = {"even": 1 / big_log.REPOS, "one big repo": 0.8}
ROUNDS = 7
POLL = "one herd poll"
HERD_PROCESS = "herd run --once"  # Most of it is imports, which a running herd pays once.
OVERVIEWS = ("status", "inbox", "receipt", "deliver next", POLL, HERD_PROCESS)
BUDGETS = board_speed.BUDGETS | dict.fromkeys(OVERVIEWS, 15.0) | {HERD_PROCESS: None}
# What each must print, because a command that gives up early is quick.
_EXPECTED = {
    "status": b" in-review",
    "inbox": b"task review",
    "receipt": b"tasks landed",
    "deliver next": b'"result": "ready"',
    HERD_PROCESS: b"differs from",
}


class HerdPoll(Job):
    """A new herd's first poll, which is its dearest, in this process."""

    def seconds(self) -> float:
        with mock.patch.dict(os.environ, self.env):
            caller = Caller(checkout.find(str(self.cwd)), TERMINAL)
            loaded = settings.load(caller.repo)
            started = time.perf_counter()
            supervisor.run(
                backends.for_caller(caller), loaded, settings.Orders(once=True), lambda _: None
            )
            return time.perf_counter() - started


def jobs_in(folder: Path) -> Jobs:
    """Return the jobs that measure the store that `big_log.build` made in this folder."""
    repo, env = Repo(folder / "project"), {"RATCHET_HOME": str(folder / "state")}
    overviews: Jobs = {POLL: HerdPoll([], cwd=repo.path, env=env)}
    for name, expected in _EXPECTED.items():
        job = Job([ROOT / "bin" / "ratchet", *name.split()], cwd=repo.path, env=env)
        ran = job.run()
        if expected not in ran.stdout:
            raise SystemExit(f"`{name}` did not do its work: {ran.stdout + ran.stderr!r}")
        overviews[name] = job
    ready = range(big_log.TASKS - big_log.SPARE_TASKS + 1, big_log.TASKS + 1)
    in_review = big_log.TASKS - big_log.OPEN_TASKS + big_log.IN_PROGRESS + 1
    everyday = board_speed.ratchet_jobs(
        repo, folder / "state", shown=in_review, held=ready[0], ready=ready[1:]
    )
    return everyday | overviews


def measure(folders: dict[str, Path]) -> int:
    stores = {case: jobs_in(folder) for case, folder in folders.items()}
    os.sync()  # Or the first commits would wait for the stores to reach the disk.
    # Claims add work in flight, so the overviews are measured before them.
    ratios = {}
    for names in (OVERVIEWS, [name for name in BUDGETS if name not in OVERVIEWS]):
        jobs = {f"{name} @ {case}": stores[case][name] for case in stores for name in names}
        ratios |= floors(jobs, ROUNDS)
    for folder in folders.values():
        for log in folder.glob("state/logs/errors.log"):
            raise SystemExit(f"A hook failed:\n{log.read_text()}")
    rows = []
    for name, budget in BUDGETS.items():
        costs = [ratios[f"{name} @ {case}"] for case in stores]
        figures = [f"{cost:.2f}" for cost in costs]
        if budget is None:
            rows.append([name, *figures, "", ""])
        else:
            verdict = "holds" if max(costs) <= budget else "MISSED"
            rows.append([name, *figures, f"{budget:g}", verdict])
    report(["floors", *stores, "budget", ""], rows)
    return any(row[-1] == "MISSED" for row in rows)


def main() -> int:
    with scratch() as root:
        folders = {case: root / f"store-{n}" for n, case in enumerate(SHARES)}
        with ProcessPoolExecutor(len(SHARES)) as pool:
            list(pool.map(big_log.build, folders.values(), SHARES.values()))
        return measure(folders)


if __name__ == "__main__":
    sys.exit(main())
