"""Wire an installed package into Codex. Approving the hooks and opening the sandbox are left to
the user, since each is a grant of trust."""

import json
import os
import shlex
from pathlib import Path

from ratchet import bundle, home
from ratchet.setup import host_settings, own_folders, wiring
from ratchet.setup.change import SetupChange

HOW_TO_APPROVE = "Start Codex, type /hooks and approve ratchet's hooks."


def config_folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser().absolute()


def settings_file() -> Path:
    return config_folder() / "hooks.json"


def config_file() -> Path:
    return config_folder() / "config.toml"


def how_to_open_sandbox() -> str:
    root = json.dumps(home.path(), ensure_ascii=False)
    return (
        f"Add {root} to `writable_roots` under [sandbox_workspace_write] in "
        f"{config_file()}, or pass `--add-dir {shlex.quote(home.path())}`."
    )


def plugin_hooks(root: Path) -> wiring.Hooks:
    hooks: wiring.Hooks = json.loads((root / "hooks" / "codex.json").read_bytes())["hooks"]
    return hooks


def settings_hooks() -> wiring.Hooks:
    hooks = plugin_hooks(Path(bundle.path()))
    for event, (group,) in hooks.items():
        (entry,) = group["hooks"]
        entry["command"] = wiring.shell_command("codex", event)
        entry["commandWindows"] = wiring.powershell_command("codex", event)
    return hooks


def plan_install() -> list[SetupChange]:
    wiring.refuse_plugin_copy()
    hooks = host_settings.plan_hooks(settings_file(), settings_hooks())
    return hooks + own_folders.plan_skills(config_folder() / "skills")


def plan_removal() -> list[SetupChange]:
    hooks = host_settings.plan_hooks(settings_file(), {})
    return hooks + own_folders.plan_skills_removal(config_folder() / "skills")
