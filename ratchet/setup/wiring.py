"""How a host's settings, or a script outside the package, start this copy of ratchet."""

import json
import platform
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from ratchet import bundle, hosts, runtime
from ratchet.errors import RatchetError
from ratchet.hosts.host import Host

Hooks = dict[str, list[dict[str, Any]]]
"""Matcher groups by event, as hosts' settings hold them."""

# A shell assignment. It marks our entries in a settings file, and hooks/stand-down.sh reads it.
MARK = "ratchet_install=1"
_ROOT = '"${CLAUDE_PLUGIN_ROOT}"'

# Most hosts hand a command to the user's shell, which may be PowerShell. Version 5.1
# drops the double quotes inside an argument, so these scripts have none. They turn word splitting
# and patterns off instead.
_NEVER_FAIL = "leave() { exit 0; }; trap leave EXIT; IFS=; set -f"
# Git for Windows puts git on PATH, but not its sh.
_FIND_SH = "$env:PATH += [IO.Path]::PathSeparator + (git --exec-path) + '/../../../bin'"

# The events at which an entry says that its launcher is gone. A tool call would say it too often.
_TELLING_EVENTS = ("SessionStart", "UserPromptSubmit")
_EXIT_UNLESS_OPTED_IN = "until [ -e ratchet.toml ]; do [ . -ef .. ] && exit; cd .. || exit; done"


def launcher() -> str:
    return Path(bundle.path("hooks", "launch.sh")).as_posix()


def plugin_hooks(root: Path | None = None) -> Hooks:
    """Return the entries of `hooks.json` in `root`, or in this copy, with the folder filled in."""
    folder = (root or Path(bundle.path())).as_posix()
    hooks: Hooks = json.loads(Path(folder, "hooks", "hooks.json").read_bytes())["hooks"]
    for entry in entries(hooks):
        entry["command"] = entry["command"].replace(_ROOT, shlex.quote(folder))
        if "args" in entry:  # The copy is an older release.
            entry["args"] = [arg.replace(_ROOT.strip('"'), folder) for arg in entry["args"]]
    return hooks


def settings_hooks() -> Hooks:
    """Return the plugin's entries, marked as ours and tied to the Python with the dependencies."""
    hooks = plugin_hooks()
    for event, groups in hooks.items():
        for entry in entries({event: groups}):
            before, _, script = entry["command"].rpartition("; . ")
            notice = _notice_if_gone(script, "claude", event)
            entry["command"] = f"{before}; {MARK}; {_pinned_python()}{notice}. {script}"
    return hooks


def entry_argv(entry: dict[str, Any]) -> list[str]:
    """Return the process that a host starts for a hook entry."""
    command = str(entry.get("command"))
    if "args" in entry:
        return [command, *map(str, entry["args"])]
    if command.startswith(_FIND_SH):
        return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command", command]
    return ["sh", "-c", command]


class EntryCommands:
    """The command lines that an adapter puts in its host's entries."""

    def __init__(self, host: Host) -> None:
        self._host = host.name
        self.launcher = launcher()

    def shell(self, event: str) -> str:
        return shell_command(self._host, event)

    def powershell(self, event: str) -> str:
        return powershell_command(self._host, event)

    def native(self, event: str) -> str:
        """Return the command for PowerShell on Windows, and for sh elsewhere."""
        if platform.system() == "Windows":
            return self.powershell(event)
        return self.shell(event)


def shell_command(host: str, event: str) -> str:
    """Return a hook as one command line, for whichever shell the user has."""
    return shlex.join(["sh", "-c", *_sh_arguments(host, event)])


def powershell_command(host: str, event: str) -> str:
    """Return a hook as one command line for PowerShell on Windows."""
    # PowerShell also takes typographic apostrophes for quotes.
    escaped = [re.sub("(['\u2018-\u201b])", r"\1\1", word) for word in _sh_arguments(host, event)]
    words = " ".join(f"'{word}'" for word in escaped)
    return f"{_FIND_SH}; sh -c {words}; exit 0"


def _sh_arguments(host: str, event: str) -> list[str]:
    """Return a script for `sh -c` and its arguments. Paths are arguments, so it needs no quotes."""
    script = f"{MARK}; {_NEVER_FAIL}; "
    arguments = [launcher(), host, event]
    python = _own_python()
    if python:
        script += "export RATCHET_PYTHON=${RATCHET_PYTHON:-$3}; "
        arguments.append(python)
    return [f"{script}{_notice_if_gone('$0', host, event)}. $0", *arguments]


def _notice_if_gone(launcher_word: str, host: str, event: str) -> str:
    """Return shell code that tells the person if the launcher is no longer where it was.

    A package's path holds its Python version, so rebuilding its venv on another one moves it.
    """
    if event not in _TELLING_EVENTS:
        return ""
    message = (
        "[ratchet] The guard and the board are off: ratchet was removed, or moved to another "
        f"Python. To turn them on again, run: ratchet install {host}"
    )
    # The script may hold no quotes, so backslashes make this one word, and printf writes \042 as ".
    answer = json.dumps(hosts.named(host).notice(message)).replace('"', r"\042")
    word = re.sub(r"([\\ \[{}])", r"\\\1", answer)
    return f"[ -f {launcher_word} ] || {{ {_EXIT_UNLESS_OPTED_IN}; printf {word}; exit; }}; "


def cached_plugin() -> Path | None:
    """Return this copy's folder, if it is `plugins/cache/<marketplace>/<plugin>/<version>`."""
    root = Path(bundle.path())
    if root.parts[-5:-3] == ("plugins", "cache"):
        return root
    return None


def refuse_plugin_copy() -> None:
    """Refuse to wire a plugin's copy into any settings, since each update moves it."""
    if cached_plugin():
        raise RatchetError(
            "This ratchet is a plugin, which needs no wiring in its own host: run `ratchet init` "
            "in a repo. For another host, install ratchet with pipx or uv and use that copy."
        )


def command_script(preamble: str, target: str) -> bytes:
    """Return a shell script that runs the `bin/ratchet` which the shell word `target` names."""
    return f'#!/bin/sh\n{preamble}\n{_pinned_python()}exec sh {target} "$@"\n'.encode()


def this_command() -> str:
    """Return this copy's `bin/ratchet` as a shell word."""
    return shlex.quote(Path(bundle.path("bin", "ratchet")).as_posix())


def _own_python() -> str:
    """Return this Python's path; empty if it uses the built runtime, which launchers find."""
    if runtime.folder() in sys.path:
        return ""
    return Path(sys.executable).as_posix()


def _pinned_python() -> str:
    python = _own_python()
    if not python:
        return ""
    return f'[ -n "$RATCHET_PYTHON" ] || export RATCHET_PYTHON={shlex.quote(python)}; '


def entries(hooks: Hooks) -> list[dict[str, Any]]:
    return [entry for groups in hooks.values() for group in groups for entry in group["hooks"]]
