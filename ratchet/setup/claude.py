"""Wire an installed package into Claude Code.

The hooks go into `settings.json`. Skills, commands, agents and the meter go into `skills/ratchet/`,
which the host loads as a plugin named `ratchet`, and passes over if the real plugin is installed.
"""

import json
from pathlib import Path
from typing import Any

from ratchet import bundle, hosts
from ratchet.setup import host_settings, own_folders, wiring
from ratchet.setup.change import SetupChange
from ratchet.vcs import checkout

_PARTS = (
    ".claude-plugin/plugin.json",
    "agents/**/*",
    "bin/ratchet-*",
    "commands/**/*",
    "hooks/meter/*.js",
    "skills/**/*",
)


def config_folder() -> Path:
    return Path(hosts.named("claude").config_folder())


def settings_file() -> Path:
    return config_folder() / "settings.json"


def plugins_file() -> Path:
    return config_folder() / "plugins" / "installed_plugins.json"


def is_installed() -> bool:
    """Return whether `ratchet install claude` has been run, and not undone."""
    return own_folders.is_ours(_plugin_folder())


def settings_files(project: str) -> list[Path]:
    """Return the user's, the project's and the local settings file, in that order."""
    folder = Path(project, ".claude")
    return [settings_file(), folder / "settings.json", folder / "settings.local.json"]


def settings_in_force(folder: str = ".") -> list[tuple[Path, dict[str, Any]]]:
    """Return the settings files that apply in a folder. A later one overrides an earlier one."""
    repo = checkout.find(folder)
    paths = [settings_file()]
    if repo:
        paths = settings_files(repo.root)
    return [(path, host_settings.read(path)) for path in paths]


def sandbox_blocks_board(folder: str = ".") -> bool:
    """Return whether the settings turn the sandbox on and leave the state folder read-only."""
    is_on = False
    opened = []
    for _, settings in settings_in_force(folder):
        sandbox = host_settings.table(settings, "sandbox")
        is_on = bool(sandbox.get("enabled", is_on))
        allowed = host_settings.table(sandbox, "filesystem").get("allowWrite")
        if isinstance(allowed, list):
            opened += [str(path).removesuffix("/**") for path in allowed]
    return is_on and not host_settings.opens_state_folder(opened)


def plan_install() -> list[SetupChange]:
    parts = own_folders.plan_fill(_plugin_folder(), _plugin_files(), "the skills and commands")
    return host_settings.plan_hooks(settings_file(), wiring.settings_hooks()) + parts


def plan_removal() -> list[SetupChange]:
    hooks = host_settings.plan_hooks(settings_file(), {})
    return hooks + own_folders.plan_removal(_plugin_folder())


def _plugin_folder() -> Path:
    return config_folder() / "skills" / "ratchet"


def _plugin_files() -> dict[str, bytes]:
    note = "# Written by `ratchet install claude`, which replaces this whole folder."
    # Only a plugin can declare a module. The command hooks are in the settings already.
    modules = json.loads(Path(bundle.path("hooks", "hooks.json")).read_bytes())["modules"]
    return {
        "bin/ratchet": wiring.command_script(note, wiring.this_command()),
        "hooks/hooks.json": json.dumps({"modules": modules}).encode() + b"\n",
        **own_folders.read(Path(bundle.path()), *_PARTS),
    }
