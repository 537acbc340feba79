"""How a host's settings, or a script outside the package, start this copy of ratchet."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from ratchet import bundle, runtime

Hooks = dict[str, list[dict[str, Any]]]
"""Matcher groups by event, as hosts' settings hold them."""

# A shell assignment. It marks our entries in a settings file, and hooks/stand-down.sh reads it.
MARK = "ratchet_install=1"


def launcher() -> str:
    return Path(bundle.path("hooks", "launch.sh")).as_posix()


def plugin_hooks() -> Hooks:
    """The entries of `hooks.json`, with the plugin's folder filled in."""
    hooks: Hooks = json.loads(Path(bundle.path("hooks", "hooks.json")).read_bytes())["hooks"]
    root = Path(bundle.path()).as_posix()
    for entry in _entries(hooks):
        entry["args"] = [arg.replace("${CLAUDE_PLUGIN_ROOT}", root) for arg in entry["args"]]
    return hooks


def settings_hooks() -> Hooks:
    """The plugin's entries, marked as ours and tied to the Python that has the dependencies."""
    hooks = plugin_hooks()
    for entry in _entries(hooks):
        script = entry["args"].index("-c") + 1
        entry["args"][script] = f"{MARK}; {_pinned_python()}{entry['args'][script]}"
    return hooks


def command_script(preamble: str, target: str) -> bytes:
    """A shell script that becomes the `bin/ratchet` that the shell word `target` names."""
    return f'#!/bin/sh\n{preamble}\n{_pinned_python()}exec sh {target} "$@"\n'.encode()


def this_command() -> str:
    """This copy's `bin/ratchet`, as a shell word."""
    return shlex.quote(Path(bundle.path("bin", "ratchet")).as_posix())


def _pinned_python() -> str:
    """Nothing if the dependencies came from the built runtime, which the launchers find alone."""
    if runtime.folder() in sys.path:
        return ""
    python = shlex.quote(Path(sys.executable).as_posix())
    return f'[ -n "$RATCHET_PYTHON" ] || export RATCHET_PYTHON={python}; '


def _entries(hooks: Hooks) -> list[dict[str, Any]]:
    return [entry for groups in hooks.values() for group in groups for entry in group["hooks"]]
