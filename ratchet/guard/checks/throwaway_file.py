"""Checks whether the database that the first operand names is in memory or in a temp folder."""

from ratchet.guard import places
from ratchet.shell import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine


def holds(command: "CommandLine") -> bool:
    name = "".join(command.operands[:1])
    if not name or ":memory:" in name or "mode=memory" in name or "mode=ro" in name:
        return True
    path = paths.absolute(command.run.cwd, name.removeprefix("file:"))
    return places.is_scratch(command.call, paths.real(path))
