"""The guard on recorded sessions: how often each profile stops a call, and how long it takes.

    python -m benchmarks.guard_sessions CALLS.jsonl [--stops]

Each line of the file is a call: `session`, `tool`, `input`, and perhaps `cwd`, `lines` (the length
of the file that it read) and `topic` (true if it was made off the default branch). Paths begin with
`{main}`, `{home}` or `{tmp}`. A line whose `sample` is not `random` is left out. No call is run.
"""

import json
import random
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.guard_speed import BUDGET_FLOORS, add_user_rules
from benchmarks.harness import Job, floors, report, scratch
from ratchet import config, guard
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.vcs import checkout
from tests.support.run import hook_argv, payload
from tests.support.world import World

BUDGET_95TH_PERCENTILE = 2.0
BUDGET_CALLS_STOPPED = 0.006
BUDGET_SESSIONS_STOPPED = 0.1
_TRACKED = ("README.md", ".gitignore", ".env.example")
_CALLS_TIMED = 200

Recorded = dict[str, Any]


def prepare(world: World, recorded: Recorded) -> Path:
    """Make the call's folder, its branch and the file that it read. Returns the folder."""
    folder = Path(recorded.get("cwd", world.main))
    if folder.is_relative_to(world.home.parent):
        folder.mkdir(parents=True, exist_ok=True)
    read = Path(recorded["input"].get("file_path", ""))
    # Rewriting one of the world's tracked files would look like uncommitted work.
    is_free = read.is_relative_to(world.home.parent) and read.name not in _TRACKED
    if "lines" in recorded and is_free and not read.is_dir():
        read.parent.mkdir(parents=True, exist_ok=True)
        read.write_text("line\n" * recorded["lines"])
    branch = "topic" if recorded.get("topic") else "main"
    (world.main / ".git" / "HEAD").write_text(f"ref: refs/heads/{branch}\n")
    return folder


def stopping_rule(world: World, recorded: Recorded, profile: str) -> str | None:
    folder = prepare(world, recorded)
    settings = config.load(str(world.main)).with_profile(profile)
    repo = checkout.governing(str(folder)) or checkout.find(str(world.main))
    verdict = guard.judge(Call(recorded["tool"], recorded["input"], str(folder), repo, settings))
    return verdict.rule if verdict and verdict.action in (BLOCK, ASK) else None


def count_stops(world: World, calls: list[Recorded], profile: str) -> tuple[float, float]:
    """Print a profile's stops. Returns the share of the calls, and of the sessions, stopped."""
    stops = [(call, stopping_rule(world, call, profile)) for call in calls]
    stops = [(call, rule) for call, rule in stops if rule]
    sessions = {call["session"] for call in calls}
    stopped = {call["session"] for call, _ in stops}
    rows = []
    for name, number in Counter(rule for _, rule in stops).most_common():
        affected = {call["session"] for call, rule in stops if rule == name}
        rows.append([name, str(number), str(len(affected))])
    rows.append(["all", f"{len(stops)} of {len(calls)}", f"{len(stopped)} of {len(sessions)}"])
    report([profile, "calls stopped", "sessions stopped"], rows)
    if "--stops" in sys.argv and profile == "standard":
        for call, rule in stops:
            print(f"    {call['session']} {rule}: {json.dumps(call['input'])[:200]}")
    return len(stops) / len(calls), len(stopped) / len(sessions)


def time_hook(world: World, calls: list[Recorded]) -> tuple[float, float]:
    """Return the median and the 95th percentile of a sample of the calls, in floors."""
    jobs = {}
    for number, call in enumerate(random.Random(0).sample(calls, min(len(calls), _CALLS_TIMED))):
        folder = prepare(world, call)
        sent = payload("PreToolUse.Bash", folder, tool_name=call["tool"], tool_input=call["input"])
        env = {"CLAUDE_PROJECT_DIR": str(world.main)}
        jobs[str(number)] = Job(hook_argv("PreToolUse"), json.dumps(sent).encode(), folder, env)
    ratios = list(floors(jobs, rounds=7).values())
    return statistics.median(ratios), statistics.quantiles(ratios, n=20)[-1]


def main() -> int:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    with scratch() as root:
        world = World(root)
        world.repo.git("branch", "topic")
        world.repo.git("update-ref", "refs/remotes/origin/main", "main")
        calls = [world.fill(json.loads(line)) for line in lines]
        calls = [call for call in calls if call.get("sample", "random") == "random"]
        count_stops(world, calls, "strict")
        call_share, session_share = count_stops(world, calls, "standard")
        add_user_rules(world, profile="standard")
        median, slow = time_hook(world, calls)
    figures = [
        ("calls stopped", call_share, BUDGET_CALLS_STOPPED, "{:.2%}"),
        ("sessions stopped", session_share, BUDGET_SESSIONS_STOPPED, "{:.1%}"),
        ("median, floors", median, BUDGET_FLOORS, "{:.2f}"),
        ("95th percentile, floors", slow, BUDGET_95TH_PERCENTILE, "{:.2f}"),
    ]
    rows = [[name, form.format(got), form.format(budget)] for name, got, budget, form in figures]
    report(["standard", "measured", "budget"], rows)
    return any(got > budget for _, got, budget, _ in figures)


if __name__ == "__main__":
    sys.exit(main())
