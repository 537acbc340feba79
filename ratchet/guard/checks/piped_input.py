"""Checks whether the program is fed its input, as when `yes |` answers its questions."""

from ratchet.shell import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine


def holds(command: "CommandLine") -> bool:
    return command.run.streams.stdin != UNKNOWN
