"""A proof is a command that ratchet ran itself, recorded with the content that it saw.

`board.runner` makes them.
"""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ratchet.store.catalogue.board import CommandRun

TAIL_LINES = 40
# The exit code of a shell that cannot find the program.
NOT_FOUND = 127


class Proof(NamedTuple):
    command: str
    exit_code: int
    timed_out: bool
    tail: str
    content: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.exit_code == 0 and not self.timed_out

    @property
    def ending(self) -> str:
        if self.timed_out:
            return f"timed out after {self.seconds:.0f} s"
        return f"exited {self.exit_code}"

    def as_json(self) -> "CommandRun":
        return {
            "command": self.command,
            "exit_code": self.exit_code,
            "timed_out": self.timed_out,
            "tail": self.tail,
            "content": self.content,
            "seconds": self.seconds,
        }
