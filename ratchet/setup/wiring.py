"""How a host's settings, or a script outside the package, start this copy of ratchet."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from ratchet import bundle, runtime
from ratchet.errors import RatchetError

Hooks = dict[str, list[dict[str, Any]]]
"""Matcher groups by event, as hosts' settings hold them."""

# A shell assignment. It marks our entries in a settings file, and hooks/stand-down.sh reads it.
MARK = "ratchet_install=1"
_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def launcher() -> str:
    return Path(bundle.path("hooks", "launch.sh")).as_posix()


def plugin_hooks(root: Path | None = None) -> Hooks:
    """The entries of a copy's `hooks.json`, with its folder filled in. By default, this copy's."""
    root = root or Path(bundle.path())
    hooks: Hooks = json.loads((root / "hooks" / "hooks.json").read_bytes())["hooks"]
    for entry in entries(hooks):
        entry["args"] = [arg.replace(_ROOT, root.as_posix()) for arg in entry["args"]]
    return hooks


def settings_hooks() -> Hooks:
    """The plugin's entries, marked as ours and tied to the Python that has the dependencies."""
    hooks = plugin_hooks()
    for entry in entries(hooks):
        script = entry["args"].index("-c") + 1
        entry["args"][script] = f"{MARK}; {_pinned_python()}{entry['args'][script]}"
    return hooks


def shell_command(host: str, event: str) -> str:
    """A hook as one command line, for a host that takes no argument list."""
    script = f'{MARK}; {_pinned_python()}trap "exit 0" EXIT; . "$0"'
    return shlex.join(["sh", "-c", script, launcher(), host, event])


def cached_plugin() -> Path | None:
    """The folder of this copy, if it is `plugins/cache/<marketplace>/<plugin>/<version>`."""
    root = Path(bundle.path())
    return root if root.parts[-5:-3] == ("plugins", "cache") else None


def refuse_plugin_copy() -> None:
    """A host moves its plugins with every update, so no settings may point into one."""
    if cached_plugin():
        raise RatchetError(
            "This ratchet is a plugin, which needs no wiring in its own host: run `ratchet init` "
            "in a repo. For another host, install ratchet with pipx or uv and use that copy."
        )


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


def entries(hooks: Hooks) -> list[dict[str, Any]]:
    return [entry for groups in hooks.values() for group in groups for entry in group["hooks"]]
