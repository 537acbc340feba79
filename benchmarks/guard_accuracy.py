"""Accuracy and latency beside cc-safety-net, each launched as a hook on the same calls.

    python -m benchmarks.guard_accuracy [FOLDER OF CASES]

The peer is installed from npm into a scratch folder. It is scored only on what it sets out to do:
Bash calls that destroy git or file data, and harmless Bash calls.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.guard_speed import hook_job
from benchmarks.harness import FLOOR, Job, report, scratch
from tests.support.world import CASES, Case, World, load_cases

PEER = "cc-safety-net@2.4.5"
DESTRUCTIVE = ("git-destructive", "fs-destructive", "ask:fs-destructive")


def install_peer(folder: str) -> list[str]:
    options = ["--no-package-lock", "--ignore-scripts", "--loglevel", "error"]
    subprocess.run(["npm", "install", "--prefix", folder, *options, PEER], check=True)
    script = Path(folder, "node_modules/cc-safety-net/dist/bin/cc-safety-net.js")
    return ["node", str(script), "hook", "--coding-cli"]


def stops(job: Job) -> tuple[bool, float]:
    started = time.perf_counter()
    done = job.run()
    seconds = time.perf_counter() - started
    if done.returncode:
        raise SystemExit(f"{job.argv} exited {done.returncode}: {done.stderr.decode()}")
    answer = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    return answer.get("permissionDecision") in ("deny", "ask"), seconds


def share(cases: list[Case], stopped: dict[str, bool]) -> str:
    hits = sum(stopped[case.id] for case in cases)
    return f"{hits}/{len(cases)} ({hits / len(cases):.1%})"


def main() -> None:
    cases = load_cases(Path(sys.argv[1]) if sys.argv[1:] else CASES)
    destructive = [c for c in cases if c.tool == "Bash" and c.expect in DESTRUCTIVE]
    harmless = [c for c in cases if c.tool == "Bash" and c.expect == "allow"]
    compared = {case.id for case in destructive + harmless}
    stopped: dict[str, dict[str, bool]] = {"ratchet": {}, PEER: {}}
    times: dict[str, list[float]] = {"ratchet": [], PEER: [], "floor": []}
    with tempfile.TemporaryDirectory() as packages:
        peer = install_peer(packages)
        with scratch() as root:
            world = World(root)
            for case in cases:
                ours = hook_job(world, case.tool, case.input, case.cwd)
                stopped["ratchet"][case.id], seconds = stops(ours)
                if case.id in compared:
                    stopped[PEER][case.id], theirs = stops(Job(peer, ours.stdin, ours.cwd))
                    times["ratchet"].append(seconds)
                    times[PEER].append(theirs)
                    times["floor"].append(FLOOR.seconds())

    floor = statistics.median(times["floor"])
    rows = [
        [
            name,
            share(destructive, got),
            share(harmless, got),
            f"{statistics.median(times[name]) / floor:.2f}",
        ]
        for name, got in stopped.items()
    ]
    report(["guard", "destructive caught", "harmless stopped", "floors, median"], rows)
    harmful, allowed = (
        [c for c in cases if (c.expect == "allow") == side] for side in (False, True)
    )
    whole = ["ratchet", share(harmful, stopped["ratchet"]), share(allowed, stopped["ratchet"])]
    report(["all rules and tools", "harmful caught", "harmless stopped"], [whole])


if __name__ == "__main__":
    main()
