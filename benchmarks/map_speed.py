"""`ratchet map` on 50,000 files, and what a stale map adds to session start.

Run: python -m benchmarks.map_speed
"""

import json
import statistics
from pathlib import Path

from benchmarks.harness import Job, floors, report, scratch
from tests.support.repo import Repo
from tests.support.run import ROOT, hook_argv, payload

FILES = 50_000
RATCHET = ROOT / "bin" / "ratchet"


def big_repo(path: Path) -> Repo:
    """Half of the files have no header, which makes the map look further for those that do."""
    repo = Repo.create(path)
    for n in range(FILES):
        header = f'"""Handles case {n}."""\n' if n % 2 else ""
        source = f"# Copyright 2020 Example\n{header}" + "x = 1\n" * 50
        repo.write(f"packages/p{n % 50}/part{n % 1000}/file{n}.py", source)
    repo.commit({"ratchet.toml": '[map]\nexclude = ["*.snap", "packages/p7"]\n'})
    return repo


def session_start(path: Path, *, stale_map: bool) -> Job:
    repo = Repo.create(path)
    if stale_map:
        Job([RATCHET, "map"], cwd=path).seconds()
        repo.commit()
    sent = payload("SessionStart.startup", path, session_id=path.name)
    return Job(hook_argv("SessionStart"), json.dumps(sent).encode(), path)


def main() -> None:
    with scratch() as root:
        repo = big_repo(root / "big")
        jobs = {
            "map": Job([RATCHET, "map"], cwd=repo.path),
            "map --missing": Job([RATCHET, "map", "--missing"], cwd=repo.path),
            "map note": Job([RATCHET, "map", "note", "README.md", "Greets."], cwd=repo.path),
            "git status": Job(["git", "status"], cwd=repo.path),
        }
        seconds = {
            name: statistics.median(job.seconds() for _ in range(3)) for name, job in jobs.items()
        }
        rows = [
            (name, f"{taken:.2f}", f"{taken / seconds['git status']:.1f}")
            for name, taken in seconds.items()
        ]
        report((f"{FILES:,} files", "seconds", "times git status"), rows)
        starts = {
            "no map": session_start(root / "plain", stale_map=False),
            "stale map": session_start(root / "stale", stale_map=True),
        }
        ratios = floors(starts, rounds=40)
        report(("session start", "floors"), [(name, f"{n:.2f}") for name, n in ratios.items()])


if __name__ == "__main__":
    main()
