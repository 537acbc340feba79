"""Everyday commands and session hooks on boards of three sizes. Exits 1 if a budget is missed."""

import json
import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import EVERY_FEATURE, Job, floors, report, scratch
from ratchet import store
from ratchet.board import holding, tasks
from ratchet.board.caller import Caller
from ratchet.vcs import checkout
from tests.support.repo import Repo
from tests.support.run import ROOT, hook_argv, payload

SIZES = (100, 10_000, 100_000)
TASKWARRIOR_SIZES = SIZES[:2]
ROUNDS = 17  # Each uses up a ready task, of which the smallest board has 45.
EVERYDAY = ("task show", "task new", "task claim", "task check", "task list --ready --limit 20")
BUDGETS = dict.fromkeys(EVERYDAY, 8.0) | {
    "prompt hook": 3.5,
    "stop hook": 3.5,
    "session start": 6.0,
    "status": 12.0,
}
MAX_GROWTH = 1.3

Jobs = dict[str, Job | Callable[[], Job]]


def title(number: int) -> str:
    return f"Port module {number} to the new parser"


def ready_numbers() -> Iterator[int]:
    """Of every ten tasks one is done, five are ready, and one of those waits for another."""
    return (number for number in range(3, SIZES[0], 2) if number % 10 != 9)


def grow_board(repo: Repo, numbers: range) -> None:
    caller = Caller(checkout.find(str(repo.path)), "earlier")
    drafts = [
        tasks.Draft(
            title(number),
            body="Keep the error messages as they are.",
            checklist=("tests green", "docs"),
            priority=number // 10 % 4 + 1,
            tags=(f"area-{number % 20}",),
            after=(str(number - 1),) if number % 10 == 9 else (),
            ready=number % 2 == 1,
        )
        for number in numbers
    ]
    created = tasks.create(caller, drafts)
    with store.writing() as db:
        for task in created[9::10]:
            holding.take(db, caller, task)
            holding.set_status(db, caller, task, "in_progress")
            for item in task.checklist:
                caller.record(db, "checklist.done", task, n=item.n, text=item.text)
            caller.record(db, "handoff", task, text="Ported, and the tests pass.")
            holding.set_status(db, caller, task, "done")


def ratchet_jobs(repo: Repo, home: Path, *, shown: int, held: int, ready: Sequence[int]) -> Jobs:
    """Return the jobs for one board. A session takes `held`, and each round one of `ready`."""
    env = {"RATCHET_HOME": str(home)}

    def command(*args: object, session: str = "worker") -> Job:
        argv = [ROOT / "bin" / "ratchet", *map(str, args)]
        return Job(argv, cwd=repo.path, env=env | {"RATCHET_SESSION_ID": session})

    def hook(name: str, session: str) -> Job:
        sent = json.dumps(payload(name, repo.path, session_id=session)).encode()
        return Job(hook_argv(name.partition(".")[0]), sent, repo.path, env)

    for session in ("worker", "holder"):
        hook("SessionStart.startup", session).seconds()
    command("task", "claim", held, session="holder").seconds()
    # A hook exits 0 even when it fails, and a failure is quick.
    for name in ("SessionStart.startup", "UserPromptSubmit"):
        if f"T-{held:04d}".encode() not in hook(name, "holder").run().stdout:
            raise SystemExit(f"{name} did not name the held task")
    unclaimed, unchecked = iter(ready), iter(ready)
    return {
        "task show": command("task", "show", shown),
        "task new": command("task", "new", title(0), "-c", "tests green", "--ready"),
        "task claim": lambda: command("task", "claim", next(unclaimed)),
        "task check": lambda: command("task", "check", next(unchecked), 1),
        EVERYDAY[-1]: command(*EVERYDAY[-1].split()),
        "prompt hook": hook("UserPromptSubmit", "holder"),
        "stop hook": hook("Stop", "holder"),
        "session start": lambda: hook("SessionStart.startup", str(uuid.uuid4())),
        "status": command("status"),
    }


def has_taskwarrior() -> bool:
    """Go's task runner is called `task` too."""
    return bool(shutil.which("task")) and Job(["task", "--version"]).run().stdout[:1].isdigit()


def taskwarrior_jobs(folder: Path, size: int) -> Jobs:
    """Its nearest commands, on as many tasks. It has no checklists, so a note stands for a tick."""
    folder.mkdir()
    (folder / "rc").write_text(f"data.location={folder}\nconfirmation=off\nverbose=nothing\n")
    job = partial(Job, env={"TASKRC": str(folder / "rc")})
    rows = [
        {
            "uuid": str(uuid.UUID(int=number, version=4)),
            "description": title(number),
            "entry": "20260101T000000Z",
            "status": "pending" if number % 10 else "completed",
            "priority": "HMLL"[number // 10 % 4],
            "tags": [f"area{number % 20}"],
        }
        for number in range(1, size + 1)
    ]
    # Its own import takes quadratic time, which version 2 spares those who write its file.
    if job(["task", "--version"]).run().stdout.startswith(b"2."):
        (folder / "pending.data").write_text("".join(map(_version_2_line, rows)))
    else:
        job(["task", "import"], json.dumps(rows).encode()).seconds()
    job(["task", "list", "limit:1"]).seconds()  # Moves completed tasks out of its working set.
    if int(job(["task", "count"]).run().stdout) != size:
        raise SystemExit("Taskwarrior did not load its tasks")
    unclaimed = ready_numbers()
    return {
        "task show": job(["task", "10", "info"]),
        "task new": job(["task", "add", title(0)]),
        "task claim": lambda: job(["task", str(next(unclaimed)), "start"]),
        "task check": job(["task", "2", "annotate", "tests green"]),
        EVERYDAY[-1]: job(["task", "ready", "limit:20"]),
    }


def _version_2_line(row: dict) -> str:
    fields = row | {"entry": "1767225600", "tags": ",".join(row["tags"])}
    return "[" + " ".join(f'{name}:"{value}"' for name, value in fields.items()) + "]\n"


def main() -> int:
    with scratch() as root:
        repo = Repo.create(root / "home" / "project")
        repo.commit({"ratchet.toml": EVERY_FEATURE})
        boards: dict[str, Jobs] = {}
        for before, size in zip((0, *SIZES), SIZES, strict=False):
            grow_board(repo, range(before + 1, size + 1))
            home = shutil.copytree(os.path.dirname(store.path()), root / f"board-{size}")
            boards[f"{size:,}"] = ratchet_jobs(
                repo, home, shown=10, held=1, ready=list(ready_numbers())
            )
        ours = list(boards)
        for size in TASKWARRIOR_SIZES if has_taskwarrior() else ():
            boards[f"Taskwarrior {size:,}"] = taskwarrior_jobs(root / f"peer-{size}", size)
        os.sync()  # Or the first commits would wait for the copies to reach the disk.
        jobs = {f"{name} @ {at}": job for at, each in boards.items() for name, job in each.items()}
        ratios = floors(jobs, ROUNDS)
        for log in root.glob("board-*/logs/errors.log"):
            raise SystemExit(f"A hook failed:\n{log.read_text()}")
    rows = []
    for name, budget in BUDGETS.items():
        costs = [ratios[f"{name} @ {at}"] for at in ours]
        growth = max(costs[1:]) / costs[0]
        holds = max(costs) <= budget and (name not in EVERYDAY or growth <= MAX_GROWTH)
        cells = [ratios.get(f"{name} @ {at}") for at in boards]
        figures = [f"{cell:.2f}" if cell else "" for cell in (*cells, growth)]
        rows.append([name, *figures, f"{budget:g}", "holds" if holds else "MISSED"])
    report(["floors, by tasks", *boards, "growth", "budget", ""], rows)
    return any(row[-1] == "MISSED" for row in rows)


if __name__ == "__main__":
    sys.exit(main())
