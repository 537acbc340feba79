"""Follows a command on another machine or in a container, where nothing of this one's is known."""

from ratchet.shell import UNKNOWN
from ratchet.shell.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.state import Value

# Stands for the home folder there, wherever it is.
HOME = "/~"
# A record in the state of a new container: the folders that are mounted into it, and so outlive it.
MOUNTS = "/mounts"


class RemoteState(State):
    """A shell elsewhere. It inherits nothing from the hook's environment."""

    __slots__ = ()

    def get(self, name: str) -> "Value":
        if name in self.variables:
            return self.variables[name]
        return {"PWD": self.cwd, "HOME": HOME}.get(name, UNKNOWN)

    def home_of(self, user: str) -> str:
        return HOME + user


def start(
    run: "ProgramRun",
    place: str,
    argv: list[str],
    *,
    cwd: str = "",
    variables: "dict[str, Value] | None" = None,
) -> None:
    """Follow the command that the run starts in a place, with the run's input and output."""
    walker = run.walker
    walker.spend(len(walker.written))
    here = walker.remote, walker.functions, walker.written, walker.branches, walker.activated_venv
    walker.remote = place or UNKNOWN
    walker.functions, walker.written, walker.branches = {}, dict(walker.written), {}
    if not cwd.startswith("/"):
        cwd = UNKNOWN
    state = RemoteState(cwd, {})
    walker.start(run, argv, state.assign(variables or {}, export=True))
    walker.remote, walker.functions, walker.written, walker.branches, walker.activated_venv = here


def start_line(run: "ProgramRun", place: str, words: list[str]) -> None:
    """Follow words that a shell there gets as one line. With none, it reads standard input."""
    if words:
        start(run, place, ["sh", "-c", " ".join(words)])
    elif run.streams.stdin != UNKNOWN:
        start(run, place, ["sh"])
