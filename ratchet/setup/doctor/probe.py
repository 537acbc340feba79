"""Start a hook as its host would, and send it a call that it must block."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ratchet import bundle, home, hosts, process
from ratchet.files.text import one_line
from ratchet.setup import wiring
from ratchet.setup.doctor.finding import Diagnostic, failed, passed, warned
from ratchet.vcs import checkout

_SECONDS = 30
# An install by an older release lacks these events, and is still sound.
_ADDED_LATER = ("ConfigChange", "Notification", "PostToolUse", "PostToolUseFailure")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')


def own_launcher() -> Iterator[Diagnostic]:
    found = plugin("claude", Path(bundle.path()), wiring.plugin_hooks, "Install ratchet again.")
    yield found._replace(check="launcher")


def plugin(host: str, root: Path, read: Callable[[Path], wiring.Hooks], fix: str) -> Diagnostic:
    try:
        hooks = read(root)
    except (OSError, ValueError, LookupError, TypeError):
        return failed(host, f"The hooks file of {root} is missing or damaged.", fix)
    return _try_hook(host, hooks, root, fix)


def settings(host: str, path: Path, found: wiring.Hooks, wanted: wiring.Hooks) -> Diagnostic:
    fix = f"Run `ratchet install {host}`."
    missing = [event for event in wanted if event not in (*found, *_ADDED_LATER)]
    if missing:
        return failed(host, f"{path} lacks ratchet's hooks for {', '.join(missing)}.", fix)
    return _try_hook(host, found, path, fix)


def own_file(host: str, path: Path, present: str, wanted: str) -> Diagnostic:
    """Try a file that is ratchet's alone. In any format, it has its commands as JSON strings."""
    fix = f"Run `ratchet install {host}`."
    try:
        strings = [json.loads(found) for found in _JSON_STRING.findall(present)]
        command = next(text for text in strings if wiring.MARK in text and "PreToolUse" in text)
    except (ValueError, StopIteration):
        return failed(host, f"{path} lacks ratchet's guard.", fix)
    entries = [{"hooks": [{"command": command}]}]
    finding = _try_hook(host, {hosts.named(host).guard_event: entries}, path, fix)
    if finding.status == "ok" and present != wanted:
        problem = f"{path} was edited, or written by another copy of ratchet, and may not load."
        return warned(host, problem, fix)
    return finding


def _try_hook(host: str, hooks: wiring.Hooks, source: Path, fix: str) -> Diagnostic:
    adapter = hosts.named(host)
    event = adapter.guard_event
    ran = _send(hooks[event][0]["hooks"][0], event, adapter.shell_tool, source)
    if ran.ok and "[ratchet guardrail:env-files]" in ran.text:
        return passed(host, f"the hook from {source} blocked a test call")
    said = one_line((ran.stdout + ran.stderr).decode(errors="replace").strip(), 300)
    problem = f"The hook from {source} did not block a test call"
    if said:
        return failed(host, f"{problem}: {said}", fix)
    return failed(host, f"{problem}.", fix)


def _send(entry: dict[str, Any], event: str, tool: str, source: Path) -> process.Result:
    """Send a hook a call that it must block.

    It runs in a repo and a state folder of its own, so no user's rule applies and no user's log
    grows.
    """
    argv = wiring.entry_argv(entry)
    with tempfile.TemporaryDirectory(prefix="ratchet-doctor-") as scratch:
        repo = Path(scratch, "repo")
        state = Path(scratch, "state")
        for path, data in {
            repo / ".git" / "HEAD": b"ref: refs/heads/main\n",
            repo / checkout.CONFIG_NAME: b"",
            state / "runtime" / "interpreters": home.read("runtime", "interpreters"),
        }.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        payload = {
            "session_id": "doctor",
            "cwd": str(repo),
            "hook_event_name": event,
            "tool_name": tool,
            "tool_input": {"command": "cat .env"},
        }
        # Without its data folder, the plugin's hook does not give way to the one in the settings.
        env = {"RATCHET_HOME": str(state), "PLUGIN_ROOT": str(source), "CLAUDE_PLUGIN_DATA": ""}
        sent = json.dumps(payload).encode()
        return process.run(argv, cwd=str(repo), env=os.environ | env, stdin=sent, timeout=_SECONDS)
