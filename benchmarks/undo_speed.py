"""What checkpoints add to a tool call, by the size of the checkout. Exits 1 if a budget is missed.

python -m benchmarks.undo_speed [FILES ...]
"""

import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Job, floors, report, scratch
from ratchet.undo import markers, model, saving, settling
from tests.support.run import hook_argv, payload

BUDGET_FLOORS = 0.3
SIZES = (1_000, 20_000, 100_000)
_SESSION_BUDGETS = {"SessionStart.startup": 6, "UserPromptSubmit": 3.5, "Stop": 3.5}
_ROUNDS = 80
_PACED_CALLS = 5
_CONFIG = '[guardrails]\nprofile = "standard"\noff = ["main-tree"]\n[undo]\nenabled = {}\n'
_SCRIPT = ("Bash", {"command": "./scripts/generate"})
_EDIT = ("Edit", {"file_path": "src/0/0.txt", "old_string": "a", "new_string": "b"})
_READ = ("Bash", {"command": "git status --short | head"})


def make_repo(root: Path, files: int, *, enabled: bool) -> Path:
    for number in range(files):
        folder = root / "src" / str(number // 100)
        if number % 100 == 0:
            folder.mkdir(parents=True)
        (folder / f"{number}.txt").write_text(f"This is file {number}.\n" * 10)
    (root / "ratchet.toml").write_text(_CONFIG.format(json.dumps(enabled)))
    subprocess.run(["git", "init", "--quiet", root], check=True)
    # Only the index matters to a save, so git is spared writing the objects.
    names = "\n".join(str(path.relative_to(root)) for path in root.glob("src/*/*"))
    add = ["git", "-C", str(root), "update-index", "--add", "--info-only", "--stdin"]
    subprocess.run(add, input=names.encode(), check=True)
    return root


def hook(event: str, repo: Path, call: tuple[str, dict[str, str]], call_id: str = "1") -> Job:
    fields = {"tool_name": call[0], "tool_input": call[1], "tool_use_id": call_id}
    sent = payload(f"{event}.Bash", repo, **fields)
    return Job(hook_argv(event), json.dumps(sent).encode(), repo)


def settled(job: Job) -> Job:
    """Leave things as they are once the last call's save has ended, and return the hook's job."""
    for marker in markers.every():
        marker.remove()
    markers.note_saved(str(job.cwd), time.time())
    return job


def settled_hook(event: str, repo: Path, call: tuple[str, dict[str, str]]) -> Job:
    return settled(hook(event, repo, call))


def compare_with_undo_off(root: Path) -> bool:
    """Report the hooks that save nothing, which do not depend on the checkout's size."""
    repos = {on: make_repo(root / f"undo-{on}", 100, enabled=on) for on in (False, True)}
    saving.save(str(repos[True]), model.Reason(model.MANUAL))
    calls = {
        "before a command that reads": ("PreToolUse", _READ),
        "before a script": ("PreToolUse", _SCRIPT),
        "before an Edit": ("PreToolUse", _EDIT),
        "after a command that reads": ("PostToolUse", _READ),
    }
    jobs = {
        f"{name} {on}": lambda e=event, r=repo, c=call: settled_hook(e, r, c)
        for name, (event, call) in calls.items()
        for on, repo in repos.items()
    }
    ratios = floors(jobs, rounds=_ROUNDS)
    added = {name: ratios[f"{name} True"] - ratios[f"{name} False"] for name in calls}
    rows = [[name, f"{ratios[f'{name} False']:.2f}", f"{added[name]:+.2f}"] for name in calls]
    report(["hook", "floors, undo off", f"added (budget {BUDGET_FLOORS})"], rows)
    return max(added.values()) <= BUDGET_FLOORS


class SessionHook(Job):
    """A hook that leaves a save running. That must end before the next job is timed."""

    def seconds(self) -> float:
        elapsed = super().seconds()
        settling.settle(str(self.cwd))
        return elapsed


def measure_session_hooks(root: Path) -> bool:
    repo = make_repo(root / "sessions", 100, enabled=True)
    jobs = {}
    for name in _SESSION_BUDGETS:
        sent = json.dumps(payload(name, repo)).encode()
        jobs[name] = SessionHook(hook_argv(name.partition(".")[0]), sent, repo)
    ratios = floors(jobs, rounds=_ROUNDS // 4)
    rows = [[name, f"{ratios[name]:.1f}", str(most)] for name, most in _SESSION_BUDGETS.items()]
    report(["hook, undo on", "floors", "budget"], rows)
    return all(ratios[name] <= most for name, most in _SESSION_BUDGETS.items())


def median_wait(repo: Path, call: tuple[str, dict[str, str]], pause: float) -> float:
    """Play calls that each change a file, as a host does. Returns the time of PreToolUse."""
    waits = []
    with ThreadPoolExecutor(_PACED_CALLS + 1) as background:
        for _ in range(_PACED_CALLS + 1):
            call_id = os.urandom(4).hex()
            waits.append(hook("PreToolUse", repo, call, call_id).seconds())
            (repo / _EDIT[1]["file_path"]).write_text(call_id)
            background.submit(hook("PostToolUse", repo, call, call_id).seconds)
            time.sleep(pause)
    settling.settle(str(repo))
    return statistics.median(waits[1:])


def measure_size(root: Path, files: int) -> list[str]:
    repo = make_repo(root / str(files), files, enabled=True)
    started = time.perf_counter()
    saving.save(str(repo), model.Reason(model.MANUAL))
    first_save = time.perf_counter() - started
    waits = [median_wait(repo, call, pause) for call in (_SCRIPT, _EDIT) for pause in (1, 0)]
    waits.append(settled_hook("PreToolUse", repo, _READ).seconds())
    script, _, edit, _, reading = waits
    # A few calls cannot resolve 0.3 floors, but they do show a wait for the last call's save.
    verdict = "MISSED" if max(script, edit) > 2 * reading else "holds"
    times = [f"{seconds * 1000:,.0f}" for seconds in (first_save, *waits)]
    return [f"{files:,}", *times, verdict]


def main() -> int:
    sizes = [int(size) for size in sys.argv[1:]] or SIZES
    with scratch() as root:
        os.environ["RATCHET_UPKEEP"] = "off"
        holds = compare_with_undo_off(root)
        holds &= measure_session_hooks(root)
        rows = [measure_size(root, files) for files in sizes]
    paces = ["script, 1 s apart", "back to back", "Edit, 1 s apart", "back to back", "reading"]
    print("Milliseconds of the first save, and of PreToolUse:")
    report(["files", "first save", *paces, "no wait 1 s apart"], rows)
    return not holds or any(row[-1] == "MISSED" for row in rows)


if __name__ == "__main__":
    sys.exit(main())
