"""Whether the program is fed its input, as when `yes |` answers its questions."""

from ratchet.shell import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import Command


def holds(command: "Command") -> bool:
    return command.run.streams.stdin != UNKNOWN
