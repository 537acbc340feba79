"""Starting the notifier, after something that may have put an item in the inbox."""

import os

from ratchet import home
from ratchet.errors import RatchetError


def command() -> str:
    """Return `[notify] command`, or "". With no machine config, this costs one failed `stat`."""
    if not os.path.exists(home.path("config.toml")):
        return ""
    from ratchet import config

    return config.load(None).notify.command


def start() -> None:
    """Start the notifier in the background, if a command is set. This never waits or raises."""
    if not command():
        return
    from ratchet import process

    try:
        process.start_detached(process.own_program("ratchet.notifier"))
    except (OSError, RatchetError):
        pass  # What brought us here has succeeded. The next notifier will find the item.
