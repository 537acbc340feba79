"""Wire an installed package into a host, as its adapter describes, or take it out again."""

from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.hosts.adapter import Adapter
from ratchet.setup import claude, host_settings, own_folders, wiring
from ratchet.setup.change import SetupChange


def plan_install(host: Adapter) -> list[SetupChange]:
    wiring.refuse_plugin_copy()
    if host.name == "claude":  # It takes the plugin's own entries and parts.
        return claude.plan_install()
    path = Path(host.path(host.hooks_file))
    commands = wiring.EntryCommands(host)
    own_file = host.own_hooks_file(commands)
    if own_file:
        hooks = _plan_own_file(path, own_file.encode())
    else:
        hooks = host_settings.plan_hooks(path, host.hook_entries(commands))
    return hooks + own_folders.plan_skills(Path(host.path("skills")))


def plan_removal(host: Adapter) -> list[SetupChange]:
    if host.name == "claude":
        return claude.plan_removal()
    path = Path(host.path(host.hooks_file))
    hooks = []
    if not host.own_hooks_file(wiring.EntryCommands(host)):
        hooks = host_settings.plan_hooks(path, {})
    elif user_files.mentions(path, wiring.MARK):
        hooks = [SetupChange("remove", str(path), path.unlink)]
    return hooks + own_folders.plan_skills_removal(Path(host.path("skills")))


def _plan_own_file(path: Path, data: bytes) -> list[SetupChange]:
    present = host_settings.source_of(path)
    if present.strip() and wiring.MARK not in present:
        raise RatchetError(f"{path} is not ratchet's. Rename it and run the command again.")
    if present == data.decode():
        return []
    user_files.require_writable(path)
    # No backup is kept: it holds nothing of the user's.
    what = f"ratchet's hooks in {path}"
    return [SetupChange("write", what, lambda: user_files.replace(path, data))]
