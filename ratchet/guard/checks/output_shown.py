"""Checks whether what the program prints reaches the agent."""

from ratchet.guard import exposure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine


def holds(command: "CommandLine") -> bool:
    return exposure.shows_output(command.run)
