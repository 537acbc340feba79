"""Recognise a change to Claude Code's settings that would switch ratchet's hooks off.

The host says only which file changed, not what it held before. So each check compares the files
with something that shows how the session runs now. All the files are judged together, because the
host reads them all again after any change that it accepts, and so would pick up a refused one.
"""

import json
import os
from pathlib import Path
from typing import Any

from ratchet.errors import RatchetError
from ratchet.setup import claude, host_settings
from ratchet.setup.host_settings import table

Settings = dict[str, Any]

# The host's name for each settings file, and its scope. A later file overrides an earlier one.
SCOPES = {"user_settings": "user", "project_settings": "project", "local_settings": "local"}

_GUARD_EVENTS = ("PreToolUse", "ConfigChange")

# Besides RATCHET_*, these decide whether a hook starts, or where it looks for its rules.
_VARIABLES = (
    "HOME",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_SHELL_PREFIX",
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CODE_SAFE_MODE",
)


def find(source: str, changed_file: str, project: str) -> str | None:
    """Return how the settings on disk would switch the hooks off, or None if they would not."""
    paths = dict(zip(SCOPES, claude.settings_files(project), strict=True))
    paths[source] = Path(changed_file)  # For a change that awaits review, this is a copy.
    files = {path: _read(path) for path in paths.values()}
    return _disables_all(files) or _redirects(files) or _removes_ours(files)


def _disables_all(files: dict[Path, Settings]) -> str | None:
    for path, settings in reversed(files.items()):
        if settings.get("disableAllHooks"):
            return f"{path} sets disableAllHooks"
        if "disableAllHooks" in settings:
            break
    return None


def _redirects(files: dict[Path, Settings]) -> str | None:
    """Find a variable that would get another value than this hook was started with."""
    for name, (path, value) in _merged(files, "env").items():
        is_ours = name.upper().startswith("RATCHET_") or name in _VARIABLES
        text = value if isinstance(value, str) else json.dumps(value)
        if is_ours and text != os.environ.get(name, ""):
            return f"{path} sets {name} for the hooks"
    return None


def _removes_ours(files: dict[Path, Settings]) -> str | None:
    """Return how the settings drop Ratchet's hooks, if neither the plugin nor an entry is left."""
    if os.environ.get("CLAUDE_PLUGIN_DATA", "").endswith("-inline"):
        return None  # Loaded with --plugin-dir, which no settings file takes back.
    plugins = _merged(files, "enabledPlugins")
    switches = [switch for name, switch in plugins.items() if name.startswith("ratchet@")]
    if any(is_on for _, is_on in switches) or any(map(_is_wired, files.values())):
        return None
    if switches:
        return f"{switches[0][0]} disables the ratchet plugin"
    if claude.is_installed():
        return f"{claude.settings_file()} no longer runs ratchet's guard on every call"
    if any(scope in SCOPES.values() for scope in _plugin_scopes()):
        return "no settings file enables the ratchet plugin any more"
    return None


def _merged(files: dict[Path, Settings], key: str) -> dict[str, tuple[Path, Any]]:
    """Return the values of a table that apply, each with the file that it comes from."""
    merged = {}
    for path, settings in files.items():
        for name, value in table(settings, key).items():
            merged[name] = (path, value)
    return merged


def _read(path: Path) -> Settings:
    """Read a settings file. The host takes nothing from one that it cannot parse."""
    try:
        return host_settings.read(path)
    except (RatchetError, OSError, ValueError):
        return {}


def _is_wired(settings: Settings) -> bool:
    """Return whether the settings still run the guard, and this hook, on every occasion."""
    hooks = table(settings, "hooks")
    return all(any(map(_always_runs, hooks.get(event, []))) for event in _GUARD_EVENTS)


def _always_runs(group: object) -> bool:
    if not isinstance(group, dict) or group.get("matcher") not in (None, "", "*"):
        return False
    return any(
        isinstance(entry, dict) and not entry.get("async") and not entry.get("if")
        for entry in host_settings.our_entries(group)
    )


def _plugin_scopes() -> list[object]:
    """Return the scopes that the plugin was installed in, whose settings must enable it."""
    installs = table(_read(claude.plugins_file()), "plugins")
    scopes: list[object] = []
    for name, records in installs.items():
        if name.startswith("ratchet@") and isinstance(records, list):
            scopes += [record.get("scope") for record in records if isinstance(record, dict)]
    return scopes
