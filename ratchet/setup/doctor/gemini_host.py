"""Ratchet in Gemini CLI."""

from collections.abc import Iterator

from ratchet.setup import gemini, host_settings
from ratchet.setup.doctor import probe
from ratchet.setup.doctor.finding import Diagnostic, failed
from ratchet.setup.host_settings import table


def hooks() -> Iterator[Diagnostic]:
    path = gemini.settings_file()
    settings = host_settings.read(path)
    if not (wired := host_settings.our_hooks(settings)):
        return
    yield probe.settings("gemini", path, wired, gemini.settings_hooks())
    switches = table(settings, "hooksConfig")
    disabled = switches.get("disabled")
    if switches.get("enabled") is False or (isinstance(disabled, list) and "ratchet" in disabled):
        yield failed("gemini", "The hooks are turned off.", f'Change "hooksConfig" in {path}.')
