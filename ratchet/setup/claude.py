"""Wire an installed package into Claude Code.

The hooks go into `settings.json`. Skills, commands and agents go into `skills/ratchet/`, which the
host loads as a plugin named `ratchet`, and passes over if the real plugin is installed.
"""

import os
import shutil
from pathlib import Path

from ratchet import bundle
from ratchet.errors import RatchetError
from ratchet.setup import host_settings, user_files, wiring
from ratchet.setup.change import Change

_PARTS = (".claude-plugin/plugin.json", "agents/**/*", "commands/**/*", "skills/**/*")
# Marks the folder as ours, and tells hooks/stand-down.sh which launcher the settings run.
_RECEIPT = ".launcher"


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute()


def cached_plugin() -> Path | None:
    """The folder of this copy, if it is `plugins/cache/<marketplace>/<plugin>/<version>`."""
    root = Path(bundle.path())
    return root if root.parts[-5:-3] == ("plugins", "cache") else None


def plan_install() -> list[Change]:
    if cached_plugin():
        raise RatchetError(
            "This ratchet is the Claude Code plugin, which needs no wiring. "
            "Run `ratchet init` in a repo."
        )
    folder, files = _plugin_folder(), _plugin_files()
    if os.path.lexists(folder) and not (folder / _RECEIPT).is_file():
        raise RatchetError(f"{folder} is not ratchet's. Move it away and run the command again.")
    changes = host_settings.plan_hooks(config_folder() / "settings.json", wiring.settings_hooks())
    if _read(folder, "**/*") != files:
        what = f"the skills and commands in {folder}"
        changes.append(Change("write", what, lambda: _fill(folder, files)))
    return changes


def plan_removal() -> list[Change]:
    changes = host_settings.plan_hooks(config_folder() / "settings.json", {})
    folder = _plugin_folder()
    if (folder / _RECEIPT).is_file():
        changes.append(Change("remove", str(folder), lambda: shutil.rmtree(folder)))
    return changes


def _plugin_folder() -> Path:
    return config_folder() / "skills" / "ratchet"


def _plugin_files() -> dict[str, bytes]:
    note = "# Written by `ratchet install claude`, which replaces this whole folder."
    return {
        _RECEIPT: os.fsencode(wiring.launcher()) + b"\n",
        "bin/ratchet": wiring.command_script(note, wiring.this_command()),
        **_read(Path(bundle.path()), *_PARTS),
    }


def _read(folder: Path, *patterns: str) -> dict[str, bytes]:
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def _fill(folder: Path, files: dict[str, bytes]) -> None:
    """The receipt is written first, so an interrupted run can be repeated."""
    for name, data in files.items():
        user_files.replace(folder / name, data, executable=name.startswith("bin/"))
    for stale in _read(folder, "**/*").keys() - files.keys():
        (folder / stale).unlink()
