"""Ratchet in Claude Code: as a plugin, in the settings, or both."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ratchet import home
from ratchet.setup import claude, host_settings, wiring
from ratchet.setup.doctor import probe
from ratchet.setup.doctor.finding import Diagnostic, failed, passed, warned
from ratchet.setup.host_settings import table


def hooks() -> Iterator[Diagnostic]:
    """Check that ratchet's hooks work in Claude Code, and that its sandbox allows the board."""
    path = claude.settings_file()
    wired = host_settings.our_hooks(host_settings.read(path))
    if wired:
        yield probe.settings("claude", path, wired, wiring.settings_hooks())
        if not any("PlanApproved" in str(entry.get("command")) for entry in wiring.entries(wired)):
            problem = f"{path} lacks the hook that keeps an approved plan on its task."
            yield warned("plans", problem, "Run `ratchet install claude`.")
    plugins = [name for name in _enabled_plugins() if name.startswith("ratchet@")]
    for name in plugins:
        fix = f"Run `claude plugin uninstall {name}`, then `claude plugin install {name}`."
        root = _installed_folder(name)
        if root:
            yield probe.plugin("claude", root, wiring.plugin_hooks, fix)
        else:
            yield failed("claude", f"The plugin {name} is enabled but not installed.", fix)
    in_force = claude.settings_in_force()
    switches = [(at, s["disableAllHooks"]) for at, s in in_force if "disableAllHooks" in s]
    if (wired or plugins) and switches and switches[-1][1]:
        fix = f'Take "disableAllHooks" out of {switches[-1][0]}.'
        yield failed("claude", "All hooks are turned off.", fix)
    if claude.sandbox_blocks_board():
        problem = "Claude Code's shell cannot write the board."
        yield warned("sandbox", problem, home.sandbox_advice())


def openspec() -> Iterator[Diagnostic]:
    names = _enabled_plugins()
    others = [name for name in names if name.lower().startswith(("openspec", "opsx"))]
    for name in others:
        problem = f"The plugin {name} lists the OpenSpec workflows a second time."
        yield failed("openspec", problem, f"Run `claude plugin disable {name}`.")
    if not others:
        yield passed("openspec", "no separate OpenSpec plugin")


def _enabled_plugins() -> list[str]:
    switches: dict[str, Any] = {}
    for _, settings in claude.settings_in_force():
        switches |= table(settings, "enabledPlugins")
    return [name for name, is_on in switches.items() if is_on]


def _installed_folder(name: str) -> Path | None:
    listing = host_settings.read(claude.plugins_file())
    try:
        return Path(listing["plugins"][name][-1]["installPath"])
    except (LookupError, TypeError):
        return None
