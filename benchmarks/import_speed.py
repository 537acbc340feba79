"""How long `task import` takes in each format, the first time and the second.

python -m benchmarks.import_speed

The budget is that time grows in step with the number of tasks.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import Job, report, scratch

ROOT = Path(__file__).resolve().parents[1]
SMALL, LARGE = 1_000, 10_000
MAX_GROWTH = 1.5 * LARGE / SMALL
TEXT = "The parser drops a trailing comment when the file has no final newline."
BOXES = "- [x] The comment is kept\n- [ ] The tests pass\n"


def beads(path: Path, size: int) -> None:
    issues = [
        {
            "id": f"app-{n}",
            "title": f"Task {n}",
            "description": TEXT,
            "status": "closed" if n % 4 else "open",
            "acceptance_criteria": BOXES,
            "dependencies": [{"depends_on_id": f"app-{n + 1}", "type": "blocks"}],
            "comments": [{"author": "dev", "text": TEXT}],
        }
        for n in range(size)
    ]
    path.write_text("\n".join(map(json.dumps, issues)))


def backlog_md(path: Path, size: int) -> None:
    (path / "tasks").mkdir(parents=True)
    for n in range(size):
        header = f"id: task-{n}\ntitle: Task {n}\nstatus: To Do\ndependencies: [task-{n + 1}]"
        criteria = f"## Acceptance Criteria\n<!-- AC:BEGIN -->\n{BOXES}<!-- AC:END -->"
        (path / "tasks" / f"task-{n}.md").write_text(f"---\n{header}\n---\n{TEXT}\n\n{criteria}\n")


def taskmaster(path: Path, size: int) -> None:
    tasks = [
        {"id": n, "title": f"Task {n}", "details": TEXT, "dependencies": [n + 1]}
        for n in range(size)
    ]
    path.write_text(json.dumps({"master": {"tasks": tasks}}))


def markdown(path: Path, size: int) -> None:
    path.write_text("".join(f"## Task {n}\n\n{TEXT}\n\n{BOXES}\n" for n in range(size)))


def github(path: Path, size: int) -> None:
    issues = [{"number": n + 1, "title": f"Task {n}", "body": BOXES} for n in range(size)]
    path.write_text(json.dumps(issues))


WRITERS = {
    "beads": beads,
    "backlog-md": backlog_md,
    "taskmaster": taskmaster,
    "markdown": markdown,
    "github": github,
}


def measure(name: str, write: Callable[[Path, int], None], size: int) -> tuple[float, float]:
    """Return the seconds of a first and of a second import."""
    with scratch() as root:
        repo = root / "repo"
        Job(["git", "init", repo]).seconds()
        ratchet = [sys.executable, "-m", "ratchet"]
        env = {"PYTHONPATH": str(ROOT)}
        Job([*ratchet, "db", "migrate"], cwd=repo, env=env).seconds()
        write(root / "source", size)
        command = [*ratchet, "task", "import", root / "source", "--from", name, "--json"]
        job = Job(command, cwd=repo, env=env)
        times = job.seconds(), job.seconds()
        listing = Job([*ratchet, "task", "list", "--json"], cwd=repo, env=env).run().stdout
        if len(json.loads(listing)) != size:
            raise SystemExit(f"Two imports from {name} did not leave {size} tasks")
        return times


def main() -> int:
    rows = []
    worst = 0.0
    for name, write in WRITERS.items():
        small, large = measure(name, write, SMALL), measure(name, write, LARGE)
        growth = max(large[0] / small[0], large[1] / small[1])
        worst = max(worst, growth)
        rows.append([name, f"{large[0]:.1f}", f"{large[1]:.1f}", f"{growth:.1f}"])
    report(["format", f"{LARGE:,} tasks, s", "again, s", f"over {SMALL:,} tasks"], rows)
    return worst > MAX_GROWTH


if __name__ == "__main__":
    sys.exit(main())
