"""Whether what the program prints reaches the agent."""

from ratchet.guard import exposure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import Command


def holds(command: "Command") -> bool:
    return exposure.shows_output(command.run)
