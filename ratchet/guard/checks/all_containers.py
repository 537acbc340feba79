"""Checks whether the operands list all containers, as in `docker rm $(docker ps -aq)`."""

from ratchet.guard import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine
    from ratchet.shell import ProgramRun

_FILTERS = ("grep", "egrep", "rg", "head", "where-object")
_NARROWING = ("-f", "--filter", "-l", "--latest", "-n", "--last", "-lq", "-ql", "-qf", "-aqf")


def holds(command: "CommandLine") -> bool:
    feeders = sources.of_arguments(command.run)
    if any(run.name in _FILTERS and "-v" not in run.argv for run in feeders):
        return False
    return any(run.name == command.run.name and _lists_all(run) for run in feeders)


def _lists_all(run: "ProgramRun") -> bool:
    if "compose" in run.argv or {"ps", "ls", "list"}.isdisjoint(run.argv):
        return False
    return not any(arg.partition("=")[0] in _NARROWING for arg in run.argv)
