"""PreToolUse as hooks.json launches it, with 30 user rules. Exits 1 if a budget is missed."""

import json
import sys
from functools import partial

from benchmarks.harness import EVERY_FEATURE, Job, floors, report, scratch
from benchmarks.undo_speed import settled
from tests.support.run import hook_argv, payload
from tests.support.world import World

BUDGET_FLOORS = 1.6
BUDGET_WITH_CHECKPOINTS = 1.9
BUDGET_MEGABYTES = 15

_PROGRAMS = ("curl", "wget", "psql", "mysql", "kubectl", "terraform", "helm", "aws", "ssh", "scp")
_FOLDERS = ("secrets", "vendor", "infra", "keys", "certs", "dumps", "legacy", "prod", "gen", "ops")
_CALLS = ("purge_all", "drop_table", "truncate", "eval", "breakpoint", "flushall", "rmtree",
          "set_trace", "disable_ssl", "grant_all")  # fmt: skip
_EDIT = {"old_string": "return 1", "new_string": "return compute(2)"}

# The calls that the budget holds for: ordinary ones, which no rule stops.
ORDINARY = {
    "Bash: git status": ("Bash", {"command": "git status --short"}),
    "Bash: test pipeline": ("Bash", {"command": "cd src && uv run pytest -q 2>&1 | tail -20"}),
    "Bash: commit": ("Bash", {"command": 'git add -A && git commit -m "Add the cache layer"'}),
    "Bash: activate, log": ("Bash", {"command": ". .venv/bin/activate && pytest > build/log"}),
    "Bash: board write": ("Bash", {"command": "ratchet task note T-0001 'The lexer is done'"}),
    "Bash: rm -rf build": ("Bash", {"command": "rm -rf build && npm run build"}),
    "Bash: gh pr view": ("Bash", {"command": "gh pr view 7 --json title"}),
    "Edit in a worktree": ("Edit", {"file_path": "{worktree}/src/app.py", **_EDIT}),
    "Edit, ignored in main": ("Edit", {"file_path": "{main}/build/out", **_EDIT}),
    "Read": ("Read", {"file_path": "{main}/src/small.py"}),
}
OTHERS = {
    "Bash, blocked": ("Bash", {"command": "git reset --hard"}),
    "Edit, blocked": ("Edit", {"file_path": "{main}/src/app.py", **_EDIT}),
    "Bash, a user's pattern runs": ("Bash", {"command": "echo curl"}),
}


def add_user_rules(world: World, profile: str = "strict", settings: str = "") -> None:
    rules = [
        *(("command", ["Bash"], rf"^\s*{name}\b") for name in _PROGRAMS),
        *(("file_path", ["Read", "Edit", "Bash"], rf"(^|/){name}/") for name in _FOLDERS),
        *(("content", ["Bash", "Edit", "Write"], rf"\b{name}\s*\(") for name in _CALLS),
    ]
    tables = [
        f'[[rules]]\nid = "rule-{number}"\nkind = "{kind}"\ntools = {json.dumps(tools)}\n'
        f"pattern = '{pattern}'\nmessage = 'Not here.'\nalternative = 'Ask the owner.'\n"
        for number, (kind, tools, pattern) in enumerate(rules)
    ]
    world.repo.write("rules.toml", "\n".join(tables))
    guardrails = f'[guardrails]\nprofile = "{profile}"\nextra = "rules.toml"\n'
    world.repo.write("ratchet.toml", guardrails + settings)


def hook_job(world: World, tool: str, tool_input: dict[str, str], cwd: str = "worktree") -> Job:
    folder = getattr(world, cwd)
    sent = payload("PreToolUse.Bash", folder, tool_name=tool, tool_input=world.fill(tool_input))
    return Job(hook_argv("PreToolUse"), json.dumps(sent).encode(), folder)


def measure(profile: str, settings: str, budget: float, rounds: int) -> bool:
    """Report the calls' times under some settings. Returns whether the budgets hold."""
    with scratch() as root:
        world = World(root)
        add_user_rules(world, profile, settings)
        started = json.dumps(payload("SessionStart.startup", world.worktree)).encode()
        Job(hook_argv("SessionStart"), started, world.worktree).seconds()
        calls = ORDINARY | OTHERS if profile == "strict" else ORDINARY
        jobs = {name: hook_job(world, *call) for name, call in calls.items()}
        for name, job in jobs.items():
            if (b'"deny"' in job.run().stdout) != name.endswith("blocked"):
                raise SystemExit(f"{name}: the guard gave the wrong verdict")
        ratios = floors({name: partial(settled, job) for name, job in jobs.items()}, rounds)
        peaks = {name: job.peak_megabytes() for name, job in jobs.items()}
    missed = [n for n in ORDINARY if ratios[n] > budget or peaks[n] > BUDGET_MEGABYTES]
    budgets = dict.fromkeys(ORDINARY, "holds") | dict.fromkeys(missed, "MISSED")
    rows = [[n, f"{ratios[n]:.2f}", f"{peaks[n]:.1f}", budgets.get(n, "")] for n in jobs]
    report(["call", "floors", "MB", f"budget ({budget}, {BUDGET_MEGABYTES} MB)"], rows)
    return not missed


def main() -> int:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 150
    alone = measure("strict", "", BUDGET_FLOORS, rounds)
    print("With every feature on:")
    with_features = measure("standard", EVERY_FEATURE, BUDGET_WITH_CHECKPOINTS, rounds)
    return not (alone and with_features)


if __name__ == "__main__":
    sys.exit(main())
