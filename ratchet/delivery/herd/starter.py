"""The `herd.json` that `herd init` writes."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ratchet import home
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.delivery import gates, machine
from ratchet.delivery.gates.lines import Malformed
from ratchet.delivery.herd.settings import FILE, Limits
from ratchet.worker import claude

_NUMBER = r"([0-9.eE+-]+)"
# Submitting pushes, and the rest is for reviewers.
_NOT_FOR_WORKERS = ("git push", "ratchet deliver merge", "ratchet task review")


def write(caller: Caller, *, unattended: bool) -> tuple[Path, bool]:
    """The file, and whether it is new. One that exists is left as it is."""
    machine.hide_folder(caller)
    if os.path.lexists(path := Path(caller.repo, FILE)):
        return path, False
    adapters = {"claude": _claude(caller, unattended), "codex": _codex(caller, unattended)}
    routing = {"default": list(adapters), "labels": {}}
    content = msgspec.to_builtins(Limits()) | {"adapters": adapters, "routing": routing}
    path = machine.file(caller, FILE)
    os.makedirs(_worktrees(caller), exist_ok=True)  # A host opens only folders that exist.
    path.touch(0o600, exist_ok=False)  # Its `env` may come to hold keys.
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
    return path, True


def _claude(caller: Caller, unattended: bool) -> dict[str, Any]:
    allowed = ["Read", "Grep", "Glob", "Bash(ratchet *)", "Bash(git *)"]
    launch = [
        *("claude", "-p", "{prompt}", "--output-format", "stream-json", "--verbose"),
        *(["--dangerously-skip-permissions"] if unattended else ["--permission-mode=acceptEdits"]),
        *("--allowedTools", *allowed, *claude.allow_rules(_gate_commands(caller))),
        *("--disallowedTools", *claude.allow_rules(_NOT_FOR_WORKERS)),
        *("--add-dir", _worktrees(caller)),
    ]
    totals = r'"total_cost_usd":.*?"usage":\{.*?'
    usage = {
        "costUsd": f'"total_cost_usd":{_NUMBER}',
        "tokensIn": rf'{totals}"input_tokens":(\d+)',
        "tokensOut": rf'{totals}"output_tokens":(\d+)',
    }
    return {"launch": launch, "usage": usage}


def _codex(caller: Caller, unattended: bool) -> dict[str, Any]:
    writable = [home.path(), caller.checkout.common_dir, _worktrees(caller)]
    needs_network = caller.config.delivery.backend == "github"
    # Codex skips hooks that nobody has approved, the guard among them, and nobody is there to.
    bypass = ["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust"]
    launch = [
        *("codex", "exec", "--json"),
        *(bypass if unattended else ["--sandbox=workspace-write"]),
        *(["-c", "sandbox_workspace_write.network_access=true"] if needs_network else []),
        *(word for folder in writable for word in ("--add-dir", folder)),
        "{prompt}",
    ]
    usage = {"tokensIn": r'"input_tokens":(\d+)', "tokensOut": r'"output_tokens":(\d+)'}
    return {"launch": launch, "usage": usage}


def _worktrees(caller: Caller) -> str:
    return worktrees.place(caller, "")


def _gate_commands(caller: Caller) -> list[str]:
    """So that a worker can run one test at a time. `ratchet gates` needs none of them listed."""
    with suppress(OSError, Malformed):
        listed, _ = gates.of_checkout(caller.repo)
        return [gate.command for gate in listed if not gate.is_todo and "{" not in gate.command]
    return []
