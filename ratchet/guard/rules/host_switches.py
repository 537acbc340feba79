"""For `owner-only`: the files and commands through which a host's hooks can be switched off."""

import os

from ratchet import hosts
from ratchet.guard import places
from ratchet.guard.call import Call
from ratchet.shell import UNKNOWN, WRITE, Touch, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.hosts.adapter import Adapter
    from ratchet.shell import ProgramRun

_REMOVING = {"disable", "uninstall", "remove", "rm"}
_HOST_PROGRAMS = (*hosts.NAMES, "claude-code")


def settings_changed(call: Call, touch: Touch) -> str | None:
    """Return the host's settings or hooks file that the touch would change, if any."""
    if touch.verb != WRITE and not os.path.lexists(touch.path):
        return None
    for path in _guarded_paths(call):
        if paths.within(touch.path, path):
            return touch.path
        if touch.recursive and paths.within(path, touch.path) and os.path.lexists(path):
            return path
    if places.is_scratch(call, touch.path):
        return None  # The agent may try settings out in a project of its own.
    for path in (os.path.normpath(touch.named), touch.path):
        if _is_named_like_settings(path):
            return path
    return None


def switches_hooks_off(run: "ProgramRun") -> bool:
    """Return whether the run would disable or uninstall ratchet, or all of a host's hooks."""
    words = [arg.lower() for arg in run.argv[1:]]
    if "--help" in words or "-h" in words:
        return False
    names_ratchet = any(word.partition("@")[0] in ("ratchet", "ratchet-board") for word in words)
    if run.name not in _HOST_PROGRAMS:
        return "uninstall" in words and "ratchet-board" in words
    if {"plugin", "plugins", "extensions"} & set(words) and _REMOVING & set(words):
        takes_any = "--all" in words or "-a" in words or UNKNOWN in words
        return names_ratchet or takes_any or words[-1] in _REMOVING
    if words[:2] == ["config", "set"]:
        return "disableallhooks" in words
    if words[:2] == ["features", "disable"]:
        return any("hooks" in word or "plugins" in word for word in words)
    return words[:1] == ["hooks"] and "".join(words[1:2]).startswith("disable")


def _is_named_like_settings(path: str) -> bool:
    spelt = path.replace(os.sep, "/").lower() + "/"
    return any(f"/{name}/" in spelt for host in hosts.every() for name in _usual_names(host))


def _usual_names(host: "Adapter") -> list[str]:
    """Return a host's switches as they are named in a home folder or in a project."""
    _, default, rest = host.home
    folder = f"{default}/{rest}".strip("~/")
    return [*(f"{folder}/{name}" for name in host.switches), *host.project_switches]


def _guarded_paths(call: Call) -> list[str]:
    """Return the real paths of the user's and this checkout's settings, wherever links lead."""
    guarded: list[str] = []
    for host in hosts.every():
        guarded += host.managed_switches
        if os.path.isdir(host.config_folder()):
            guarded += [os.path.realpath(host.path(name)) for name in host.switches]
        for name in _usual_names(host):
            if os.path.exists(os.path.join(call.repo.root, name.partition("/")[0])):
                guarded.append(os.path.realpath(os.path.join(call.repo.root, name)))
    return guarded
