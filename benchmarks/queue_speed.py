"""`status` on boards of 10,000 tasks, with and without delivery. Exits 1 if a budget is missed."""

import os
import sys

from benchmarks.board_speed import grow_board
from benchmarks.harness import Job, floors, report, scratch
from ratchet import store
from ratchet.board import holding
from ratchet.board.caller import TERMINAL, Caller
from ratchet.delivery import backends
from ratchet.delivery.plans.sync import sync
from ratchet.store import tasks
from ratchet.vcs import checkout
from tests.support.delivery import GATES, plan_text
from tests.support.repo import Repo
from tests.support.run import ROOT

TASKS = 10_000
PLANS = 30
ROUNDS = 25
BUDGET = 12.0


def status_job(path, *, plans: int, left_open: int = TASKS) -> Job:
    repo = Repo.create(path)
    caller = Caller(checkout.find(str(path)), TERMINAL)
    os.environ["RATCHET_HOME"] = state = f"{path}-state"
    grow_board(repo, range(1, TASKS + 1))
    with store.writing() as db:
        for task in tasks.matching(db, caller.repo, statuses=("backlog", "ready"))[left_open:]:
            holding.set_status(db, caller, task, "done")
    if plans:
        files = {
            f"plan/{n:04}-step.md": plan_text(
                f"Step {n}", blocked_by=[f"{n - 1:04}-step"] * (n % 3)
            )
            for n in range(plans)
        }
        repo.commit(files | {"GATES.md": GATES})
        sync(backends.for_caller(caller))
    return Job([ROOT / "bin" / "ratchet", "status"], cwd=path, env={"RATCHET_HOME": state})


def main() -> int:
    with scratch() as root:
        jobs = {
            "no delivery": status_job(root / "plain", plans=0),
            "delivery, most tasks open": status_job(root / "open", plans=PLANS),
            "delivery, 900 open": status_job(root / "some", plans=PLANS, left_open=900),
        }
        if b" blocked" not in jobs["delivery, 900 open"].run().stdout.partition(b"\nqueue: ")[2]:
            raise SystemExit("The queue was not explained")
        os.sync()
        ratios = floors(jobs, ROUNDS)
    rows = [
        [name, f"{cost:.2f}", f"{BUDGET:g}", "holds" if cost <= BUDGET else "MISSED"]
        for name, cost in ratios.items()
    ]
    report(["status", "floors", "budget", ""], rows)
    return max(ratios.values()) > BUDGET


if __name__ == "__main__":
    sys.exit(main())
