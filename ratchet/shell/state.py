"""What a shell would know at one point of a command."""

import os

from ratchet.shell import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

    # Text, an array, or None for a variable that the command unset.
    Value = str | list[str] | None
    # The states in which a command has succeeded, and those in which it has failed.
    Outcome = tuple[list["State"], list["State"]]

_MAX_VARIABLES = 64
_MAX_STATES = 8


class State:
    """The folder, and the variables that the command has set. A change makes a new State.

    The shell's own records are variables too: `@` holds the arguments, `-` the options of `set`,
    `DIRSTACK` the folders of `pushd`, and `*` is None once the environment has been cleared.
    """

    __slots__ = ("cwd", "exported", "variables")

    def __init__(
        self, cwd: str, variables: "dict[str, Value]", exported: frozenset[str] = frozenset()
    ) -> None:
        self.cwd = cwd
        self.variables = variables
        self.exported = exported

    def get(self, name: str) -> "Value":
        """Return a variable's value, from the hook's environment if the command did not set it.

        One that is in neither is unknown, not empty: the user's profile may set it.
        """
        if name in self.variables:
            return self.variables[name]
        if name == "PWD":
            return self.cwd
        return os.environ.get(name, UNKNOWN)

    def text(self, name: str) -> str:
        """Return a variable as a string. For an array, that is its first element."""
        value = self.get(name)
        if not value:
            return ""
        if isinstance(value, list):
            return value[0]
        return value

    def items(self, name: str) -> list[str]:
        """Return a variable as an array."""
        value = self.get(name)
        if value is None:
            return []
        if isinstance(value, list):
            return value
        return [value]

    def home_of(self, user: str) -> str:
        return os.path.expanduser(f"~{user}")

    def assign(self, values: "dict[str, Value]", *, export: bool = False) -> "State":
        variables = self.variables | values
        while len(variables) > _MAX_VARIABLES:  # Copying must stay cheap. The oldest go unknown.
            del variables[next(iter(variables))]
        exported = self.exported
        if export:
            exported = exported.union(values).intersection(variables)
        return type(self)(self.cwd, variables, exported)

    def moved(self, cwd: str) -> "State":
        return type(self)(cwd, self.variables | {"OLDPWD": self.cwd}, self.exported)

    def for_child(self, arguments: list[str]) -> "State":
        """Return the state that a new shell starts with. Its arguments begin at `$0`."""
        inherited = {
            name: value
            for name, value in self.variables.items()
            if value is None or name in self.exported or name in os.environ
        }
        script_name = arguments[0] if arguments else UNKNOWN
        own: dict[str, Value] = {"0": script_name, "@": arguments[1:]}
        return type(self)(self.cwd, inherited | own, self.exported)


class Streams:
    """Where a command's input comes from, and where its output goes.

    `stdin` is a heredoc's text, or the runs that are piped in. `stdout` collects the runs whose
    output something captures; it is None while the output reaches the agent.
    """

    __slots__ = ("source", "stdin", "stdout")

    def __init__(self, stdin: "str | list[ProgramRun]", stdout: "list[ProgramRun] | None") -> None:
        self.stdin = stdin
        # Where `stdin` is one line that a loop has taken from a pipe, this is still the pipe.
        self.source = stdin
        self.stdout = stdout


def join(*groups: list[State]) -> list[State]:
    """Return the distinct states. If there are too many, return one with what they share."""
    states: list[State] = []
    for group in groups:
        for state in group:
            if not any(state is seen or _same(state, seen) for seen in states):
                states.append(state)
    if len(states) <= _MAX_STATES:
        return states
    first = states[0]
    shared = dict(first.variables)
    for state in states[1:]:
        shared |= dict.fromkeys(_differing(first.variables, state.variables), UNKNOWN)
    cwd = first.cwd
    if any(state.cwd != cwd for state in states):
        cwd = UNKNOWN
    return [type(first)(cwd, {}, first.exported).assign(shared)]


def _differing(one: "dict[str, Value]", other: "dict[str, Value]") -> list[str]:
    return [name for name in one | other if one.get(name, UNKNOWN) != other.get(name, UNKNOWN)]


def _same(one: State, other: State) -> bool:
    return one.cwd == other.cwd and one.variables == other.variables
