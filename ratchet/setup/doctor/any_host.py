"""The checks that every host gets: its installed hook blocks a call, and is not switched off."""

from collections.abc import Iterator
from pathlib import Path

from ratchet.hosts.adapter import Adapter
from ratchet.setup import host_settings, wiring
from ratchet.setup.doctor import probe
from ratchet.setup.doctor.finding import Diagnostic, failed


def hooks(host: Adapter) -> Iterator[Diagnostic]:
    finding = _installed_hook(host)
    if finding is None:
        return
    yield finding
    path = Path(host.path("settings.json"))
    key = host.off_switch(host_settings.read(path))
    if key:
        yield failed(host.name, "The hooks are turned off.", f'Change "{key}" in {path}.')


def _installed_hook(host: Adapter) -> Diagnostic | None:
    """Try the hook that `ratchet install` wrote. Returns None if it wrote none."""
    path = Path(host.path(host.hooks_file))
    commands = wiring.EntryCommands(host)
    own_file = host.own_hooks_file(commands)
    if own_file:
        present = host_settings.source_of(path)
        if wiring.MARK not in present:
            return None
        return probe.own_file(host.name, path, present, own_file)
    wired = host_settings.our_hooks(host_settings.read(path))
    if not wired:
        return None
    return probe.settings(host.name, path, wired, host.hook_entries(commands))
