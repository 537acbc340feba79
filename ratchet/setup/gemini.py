"""Wire an installed package into Gemini CLI."""

import os
import platform
from pathlib import Path

from ratchet.setup import host_settings, own_folders, wiring
from ratchet.setup.change import SetupChange

# Gemini's events, each with Claude Code's name for it and a timeout in milliseconds. PreCompress
# is left out: it fires before every step of the model, whether or not anything is compressed.
_EVENTS = {
    "BeforeTool": ("PreToolUse", 20_000),
    "AfterTool": ("PostToolUse", 20_000),
    "SessionStart": ("SessionStart", 60_000),
    "BeforeAgent": ("UserPromptSubmit", 20_000),
    "AfterAgent": ("Stop", 20_000),
    "SessionEnd": ("SessionEnd", 20_000),
}


def config_folder() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser().absolute() / ".gemini"


def settings_file() -> Path:
    return config_folder() / "settings.json"


def settings_hooks() -> wiring.Hooks:
    # An entry has one command, which Gemini gives to PowerShell on Windows and to bash elsewhere.
    command = wiring.shell_command
    if platform.system() == "Windows":
        command = wiring.powershell_command
    hooks: wiring.Hooks = {}
    for name, (event, timeout) in _EVENTS.items():
        entry = {"name": "ratchet", "type": "command", "timeout": timeout}
        hooks[name] = [{"hooks": [entry | {"command": command("gemini", event)}]}]
    return hooks


def plan_install() -> list[SetupChange]:
    wiring.refuse_plugin_copy()
    hooks = host_settings.plan_hooks(settings_file(), settings_hooks())
    return hooks + own_folders.plan_skills(config_folder() / "skills")


def plan_removal() -> list[SetupChange]:
    hooks = host_settings.plan_hooks(settings_file(), {})
    return hooks + own_folders.plan_skills_removal(config_folder() / "skills")
