"""The loops' settings: the repo's `[loop]`, over `.ratchet.yml`, over the machine's `[loop]`."""

from ratchet.loops.settings.reader import faults, load
from ratchet.loops.settings.schema import AGENTS, Boundary, Defaults, NamedTarget, Settings

__all__ = ["AGENTS", "Boundary", "Defaults", "NamedTarget", "Settings", "faults", "load"]
