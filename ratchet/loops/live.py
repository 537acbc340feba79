"""Tracks what a run has not yet recorded in an event: its open calls' spend, and any wait.

These are small files in the state folder, so that `status` sees them and they outlast a kill.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ratchet import fast_startup, home
from ratchet.usage.spend import Spend

_FOLDER = "running"
_WAIT = "wait"


class OpenCall(NamedTuple):
    """A call of an agent whose spend is in no event yet. `key` names its run."""

    key: str
    purpose: str
    name: str

    def note(self, spent: Spend) -> None:
        """Save what the call has spent so far."""
        data = fast_startup.dumps([self.purpose, spent.tokens, spent.cost])
        home.write(_FOLDER, f"{self.key}-{self.name}.json", data=data.encode())

    def close(self) -> None:
        """Forget the call, once an event holds its spend."""
        home.remove(_FOLDER, f"{self.key}-{self.name}.json")


def new_call(key: str, purpose: str) -> OpenCall:
    return OpenCall(key, purpose, os.urandom(8).hex())


def open_calls(key: str) -> dict[OpenCall, Spend]:
    """Return a run's open calls, with what each has spent."""
    found = {}
    for file in home.names(_FOLDER):
        if not (file.startswith(f"{key}-") and file.endswith(".json")):
            continue
        try:
            purpose, tokens, cost = fast_startup.loads(home.read(_FOLDER, file).decode())
        except ValueError:
            continue  # It was closed a moment ago, or a power cut emptied it.
        name = file.removeprefix(f"{key}-").removesuffix(".json")
        found[OpenCall(key, purpose, name)] = Spend(tokens, cost)
    return found


@contextmanager
def waiting(key: str, why: str) -> Iterator[None]:
    """Show the run as waiting while the block lasts."""
    home.write(_FOLDER, f"{key}-{_WAIT}", data=why.encode())
    try:
        yield
    finally:
        end_wait(key)


def end_wait(key: str) -> None:
    home.remove(_FOLDER, f"{key}-{_WAIT}")


def wait_of(key: str) -> str | None:
    """Return what a run is waiting for, if anything."""
    return home.read(_FOLDER, f"{key}-{_WAIT}").decode(errors="replace") or None
