"""Ratchet in Codex: its hooks, Codex's approval of them, and the sandbox."""

import json
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ratchet import __version__, process
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.hosts.adapters import codex
from ratchet.setup import host_settings, wiring
from ratchet.setup.doctor import probe
from ratchet.setup.doctor.finding import Diagnostic, failed, passed, warned
from ratchet.setup.host_settings import table

_CODEX = codex.Codex()
_SECONDS = 30
_ANSWER = '{"id":2,'
# The server leaves when its input ends, answered or not, so the input is held open until then.
_ASK_SERVER = """\
: >answers
{ cat; until [ -e ended ] || grep -qF "$1" answers; do sleep 0.1; done; } |
  { shift; "$0" "$@" app-server >>answers; : >ended; }
grep -F "$1" answers"""


def hooks() -> Iterator[Diagnostic]:
    """Check that ratchet's hooks work in Codex, are wired only once, and have been approved."""
    path = Path(_CODEX.path(_CODEX.hooks_file))
    config = read_config()
    wired = host_settings.our_hooks(host_settings.read(path))
    if wired:
        yield probe.settings(
            "codex", path, wired, _CODEX.hook_entries(wiring.EntryCommands(_CODEX))
        )
    known = table(config, "plugins")
    plugins = [n for n in known if n.startswith("ratchet@") and table(known, n).get("enabled")]
    yield from map(_plugin, plugins)
    if wired and plugins:
        problem = "Ratchet is both a plugin and in hooks.json, so each hook runs twice."
        yield failed("codex", problem, "Run `ratchet install codex --remove`.")
    if wired or plugins:
        yield _approval(config, (str(path), *plugins))
        yield _sandbox(config)


def listed_hooks(executable: str, *flags: str) -> list[dict[str, Any]] | None:
    """Return Ratchet's hooks as Codex sees them here, or None. No model is called."""
    client = {"name": "ratchet", "version": __version__}
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}},
    ]
    sent = "".join(f"{json.dumps(request)}\n" for request in requests).encode()
    argv = ["sh", "-c", _ASK_SERVER, os.path.abspath(executable), _ANSWER, *flags]
    with tempfile.TemporaryDirectory(prefix="ratchet-doctor-") as scratch:
        ran = process.run(argv, cwd=scratch, stdin=sent, timeout=_SECONDS)
    try:
        return [hook for hook in json.loads(ran.text)["result"]["data"][0]["hooks"] if _ours(hook)]
    except (ValueError, LookupError, TypeError):
        return None


def _ours(hook: dict[str, Any]) -> bool:
    return wiring.MARK in str(hook.get("command")) or hook["key"].startswith("ratchet@")


def read_config() -> dict[str, Any]:
    path = Path(_CODEX.path("config.toml"))
    try:
        if path.is_file():
            return tomllib.loads(text.decode(path.read_bytes()))
        return {}
    except tomllib.TOMLDecodeError as error:
        raise RatchetError(
            f"{path} is not valid TOML ({error}). Fix it, then run this again."
        ) from None


def _plugin(name: str) -> Diagnostic:
    fix = f"Run `codex plugin add {name}`."
    versions = Path(_CODEX.path("plugins/cache")) / name.partition("@")[2] / "ratchet"
    root = max(versions.glob("*/"), key=os.path.getmtime, default=None)
    if root:
        return probe.plugin("codex", root, codex.plugin_hooks, fix)
    return failed("codex", f"The plugin {name} is enabled but not installed.", fix)


def _approval(config: dict[str, Any], sources: tuple[str, ...]) -> Diagnostic:
    executable = shutil.which("codex")
    listed = listed_hooks(executable) if executable else None
    if listed is None:
        # Only Codex can tell whether a recorded approval still fits its hook.
        if any(key.startswith(sources) for key in table(table(config, "hooks"), "state")):
            problem = "An approval is recorded, but `codex` could not be asked if it still holds."
            return warned("approval", problem, "Put `codex` on PATH, or look under /hooks in it.")
        return failed("approval", "Codex has approved none of the hooks.", codex.HOW_TO_APPROVE)
    if not listed:
        fix = "Start Codex, and see under /hooks whether hooks are off or their file is refused."
        return failed("approval", "Codex loads none of ratchet's hooks.", fix)
    skipped = [hook for hook in listed if not _will_run(hook)]
    if skipped:
        problem = f"Codex skips {len(skipped)} of {len(listed)} hooks as new, changed or disabled."
        return failed("approval", problem, codex.HOW_TO_APPROVE)
    return passed("approval", f"Codex has approved all {len(listed)} hooks")


def _will_run(hook: dict[str, Any]) -> bool:
    return bool(hook.get("enabled")) and hook.get("trustStatus") not in ("untrusted", "modified")


def _sandbox(config: dict[str, Any]) -> Diagnostic:
    roots = table(config, "sandbox_workspace_write").get("writable_roots")
    opened = []
    if isinstance(roots, list):
        opened = [str(root) for root in roots]
    is_unconfined = config.get("sandbox_mode") == "danger-full-access"
    if is_unconfined or host_settings.opens_state_folder(opened):
        return passed("sandbox", "Codex's shell may write the board")
    return warned("sandbox", "Codex's shell cannot write the board.", _CODEX.how_to_open_sandbox())
