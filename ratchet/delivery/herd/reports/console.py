"""Prints a running herd's output, without repeating at each poll what it has already said."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ratchet.delivery.herd.agents import endings
from ratchet.errors import RatchetError
from ratchet.store.events import Event


class Console:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.failure: RatchetError | None = None
        """The latest error that `surviving` caught."""
        self._said: set[str] = set()

    def has_said(self, line: str) -> bool:
        return line in self._said

    def say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self.say(line)

    def announce(self, event: Event) -> None:
        line = _line_of(event)
        if line:
            self.say(line)

    def forget(self, start: str) -> None:
        """Let the lines that start like this be said again."""
        self._said = {line for line in self._said if not line.startswith(start)}

    @contextmanager
    def surviving(self, what: str) -> Iterator[None]:
        """Report an error and go on: one item's failure must not hold up the rest."""
        try:
            yield
        except RatchetError as error:
            self.failure = error
            self.say_once(f"{what} failed: {error}")


def _line_of(event: Event) -> str | None:
    """Return an event's line. An escalation has none, since each run that meets it says it."""
    if event.kind in ("herd.dispatch", "herd.resume", "herd.rework", "herd.review"):
        detail = f"{event.data['adapter']}, log {event.data['log']}"
    elif event.kind == "herd.review-exit":
        detail = event.data["verdict"] or f"no verdict, because {event.data['text']}"
        if "costUsd" in event.data["usage"]:
            detail += f", ${event.data['usage']['costUsd']:.2f}"
    elif event.kind == "herd.landed":
        detail = event.data["head"][:12]
    elif event.kind == "herd.claim-detected":
        detail = event.data["owner"]
    elif event.kind == "herd.pr-detected":
        detail = event.data["url"] or event.data["head"][:12]
    elif event.kind == "herd.worker-kill":
        detail = endings.why_stopped(event.data["reason"])
    elif event.kind == "herd.worker-exit":
        code = event.data["exitCode"]
        cost = event.data["usage"].get("costUsd")
        detail = f"exit code {code}"
        if code is None:
            detail = endings.why_stopped("interrupted")
        if cost is not None:
            detail += f", ${cost:.2f}"
    else:
        return None
    return f"{event.kind.removeprefix('herd.')} {event.data['ref']}: {detail}"
