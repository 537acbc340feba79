"""What differs between agent hosts. Each has one module in `adapters/`, which is found by name."""

import os

from ratchet.hosts.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.adapter import Adapter

_FILES = sorted(os.listdir(os.path.join(os.path.dirname(__file__), "adapters")))
NAMES = tuple(file[:-3] for file in _FILES if file.endswith(".py") and file[0].isalpha())


def named(name: str) -> "Adapter":
    module = __import__(f"{__name__}.adapters.{name}", fromlist=["ADAPTER"])
    adapter: Adapter = module.ADAPTER()
    return adapter


def every() -> "list[Adapter]":
    return [named(name) for name in NAMES]


def mentioned_in(text: str) -> "list[Adapter]":
    """Return the hosts whose names occur in a text. The others are not imported."""
    lower = text.lower()
    return [named(name) for name in NAMES if name in lower]


def of_shell() -> "list[Adapter]":
    """Return the hosts whose shell this process runs in. One host may have started another."""
    candidates = mentioned_in(" ".join(os.environ))
    return [host for host in candidates if any(map(os.environ.get, host.shell_variables))]


def of_hook(entry_name: str, payload: "dict[str, Any]") -> Host:
    """Return the host that ran a hook entry. Some hosts also run Claude Code's entries."""
    if entry_name != "claude" and entry_name in NAMES:
        return named(entry_name)
    if "cursor_version" in payload:
        host = named("cursor")
    elif "COPILOT_PROJECT_DIR" in os.environ:  # It is set for hooks, and not in the shell.
        host = named("copilot")
    else:
        return Host()  # Claude Code's calls are spared the import of an adapter.
    host.runs_claudes_entry = True
    return host
