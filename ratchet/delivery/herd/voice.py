"""What a running herd prints. Each poll meets the same facts, and says most of them only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ratchet.errors import RatchetError


class Voice:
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
