"""The receipt and `status` over 10,000 evidence events. Exits 1 if a budget is missed."""

import os
import shutil
import sys

from benchmarks.harness import Job, floors, report, scratch
from ratchet import store
from ratchet.board.caller import Caller
from ratchet.evidence import artifacts, defects, qa, state, targets, verdicts
from ratchet.evidence import ledger as ledgers
from ratchet.vcs import checkout, content
from tests.support.evidence import EXACT
from tests.support.repo import Repo
from tests.support.run import ROOT

SIZES = (100, 10_000)
FILES = 500
ROUNDS = 25
BUDGET = 12.0
COMMANDS = ("receipt", "status")


def module(number: int) -> str:
    return f"src/area{number % 20}/module{number % FILES}.py"


def work_on(ledger: ledgers.Ledger, number: int) -> None:
    """About 25 events on one artifact. Of ten, seven close, one is retracted and two stay open."""
    path, is_left_open = module(number), number % 5 == 4
    holes = ["Large inputs are untested"] * is_left_open
    name = artifacts.add(ledger, {"kind": "code", "path": path, "holes": holes})["id"]
    state.set_value(ledger, "nextAction", f"Review module {number}")
    state.append(ledger, "decisions", {"choice": f"Stream module {number}", "rejected": "Load it"})
    state.append(ledger, "touchedFiles", {"path": path})
    assumption = state.append(ledger, "assumptions", {"text": f"Input {number} is sorted"})
    loop = state.append(ledger, "openLoops", {"text": f"Ask who calls module {number}"})
    feature = qa.update(ledger, "features", {"name": f"Feature {number}"})
    qa.update(ledger, "tests", {"name": f"Test {number}", "feature": feature["id"]})
    for severity in ("high", "medium", "low"):
        summary = f"Module {number} has a {severity} fault on empty input"
        defect = defects.add(ledger, {"summary": summary, "severity": severity, "artifact": name})
        if not is_left_open:
            defects.resolve_as_asserted(ledger, defect["id"], "The empty case is handled now")
    binding = targets.resolve(ledger, path, name).binding()
    for ruling in ("REVERT", "KEEP"):
        ran = {"command": "make test", "exitCode": 0, "timedOut": False, "tail": "passed\n" * 40}
        ran["dependsOnTarget"] = True
        for _ in range(2):
            run = ledger.add("runs", "run", "run", target=path, status="pass", **ran, **binding)
        verdict = {"target": path, "artifactId": name, "verdict": ruling, "seam": EXACT}
        verdicts.append(ledger, verdict | {"verification": {"runs": [run["id"]]}})
    if not is_left_open:
        state.close_assumption(ledger, assumption["id"], "tested", "Checked on a sample")
        state.close_loop(ledger, loop["id"], "Nobody does")
        if number % 10:
            artifacts.close(ledger, name)
        else:
            artifacts.retract(ledger, name, "A simpler way was found")


def make_repo(path) -> Repo:
    """A branch that is ahead of its tracking branch and of main."""
    repo = Repo.create(path)
    repo.commit({module(number): f"value = {number}\n" * 100 for number in range(FILES)})
    repo.git("init", "-q", "--bare", f"{path}.git")
    repo.git("remote", "add", "origin", f"{path}.git")
    repo.git("switch", "-q", "-c", "work")
    repo.commit({"pushed.txt": "pushed\n"})
    repo.git("push", "-q", "-u", "origin", "main", "work")
    repo.commit({"local.txt": "local\n"})
    # Git reads a file again for as long as it is no older than the index.
    for number in range(FILES):
        os.utime(repo.path / module(number), (1e9, 1e9))
    repo.git("status")
    return repo


def main() -> int:
    with scratch() as root:
        repo = make_repo(root / "home" / "project")
        caller = Caller(checkout.find(str(repo.path)), "earlier")
        jobs, number = {}, 0
        for size in SIZES:
            now = content.tree_hash(caller.checkout)
            with ledgers.writing(caller) as ledger:
                state.set_value(ledger, "objective", "Port every module to the new parser")
                while ledger.db.value("SELECT max(id) FROM events") < size:
                    work_on(ledger, number := number + 1)
                state.checkpoint(ledger, now)
            home = shutil.copytree(os.path.dirname(store.path()), root / f"ledger-{size}")
            for name in COMMANDS:
                argv, env = [ROOT / "bin" / "ratchet", name], {"RATCHET_HOME": str(home)}
                jobs[f"{name} {size}"] = Job(argv, cwd=repo.path, env=env)
        repo.write(module(1), "edited\n")
        repo.write("untracked.txt", "new\n")
        if b"untracked.txt" not in jobs[f"receipt {SIZES[-1]}"].run().stdout:
            raise SystemExit("The receipt did not name the touched file")
        os.sync()
        ratios = floors(jobs, ROUNDS)
    rows = []
    for name in COMMANDS:
        costs = [ratios[f"{name} {size}"] for size in SIZES]
        verdict = "holds" if max(costs) <= BUDGET else "MISSED"
        rows.append([name, *(f"{cost:.2f}" for cost in costs), f"{BUDGET:g}", verdict])
    report(["floors, by events", *(f"{size:,}" for size in SIZES), "budget", ""], rows)
    return any(row[-1] == "MISSED" for row in rows)


if __name__ == "__main__":
    sys.exit(main())
