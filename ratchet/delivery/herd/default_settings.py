"""The `herd.json` that `herd init` writes."""

import json
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from ratchet import home
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.board.checks.lines import MalformedGates
from ratchet.delivery import gates, machine
from ratchet.delivery.herd.settings import FILE, HerdLimits
from ratchet.worker import claude, codex

# Submitting pushes, and the rest is for reviewers.
_NOT_FOR_WORKERS = ("git push", "ratchet deliver merge", "ratchet task review")


def write(caller: Caller, *, unattended: bool) -> tuple[Path, bool]:
    """Write the file unless it exists. Return its path, and whether it is new."""
    machine.hide_folder(caller)
    path = Path(caller.repo, FILE)
    if os.path.lexists(path):
        return path, False
    adapters = {"claude": _claude(caller, unattended), "codex": _codex(caller, unattended)}
    routing = {"default": list(adapters), "labels": {}}
    content = msgspec.to_builtins(HerdLimits()) | {"adapters": adapters, "routing": routing}
    path = machine.file(caller, FILE)
    os.makedirs(_worktrees(caller), exist_ok=True)  # A host opens only folders that exist.
    path.touch(0o600, exist_ok=False)  # Its `env` may come to hold keys.
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
    return path, True


def _claude(caller: Caller, unattended: bool) -> dict[str, list[str]]:
    launch = claude.herd_command(
        allowed=_gate_commands(caller),
        denied=_NOT_FOR_WORKERS,
        folder=_worktrees(caller),
        unattended=unattended,
    )
    return {"launch": launch}


def _codex(caller: Caller, unattended: bool) -> dict[str, list[str]]:
    launch = codex.herd_command(
        writable=[home.path(), caller.checkout.common_dir, _worktrees(caller)],
        needs_network=caller.config.delivery.backend == "github",
        unattended=unattended,
    )
    return {"launch": launch}


def _worktrees(caller: Caller) -> str:
    return worktrees.path_for(caller, "")


def _gate_commands(caller: Caller) -> list[str]:
    """Return the gates' commands, which a worker may run directly, such as for a single test."""
    with suppress(OSError, MalformedGates):
        listed, _ = gates.of_checkout(caller.repo)
        return [gate.command for gate in listed if not gate.is_todo and "{" not in gate.command]
    return []
