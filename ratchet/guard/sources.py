"""Traces where a run's input and its unknown arguments come from."""

from ratchet.shell import UNKNOWN, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Call
    from ratchet.shell import ProgramRun

# Only so many runs are looked at, so that time stays linear in the command's size.
_REACH = 32
_positions: "dict[ProgramRun, int]" = {}


def of_input(call: "Call", run: "ProgramRun") -> "list[ProgramRun]":
    """Return the runs of every stage that is piped into this one."""
    if isinstance(run.streams.stdin, list):
        return with_earlier_stages(run.streams.stdin)
    # A shell has used up its input by now, so only the text still shows the pipe.
    text = command_text(call, run)
    at = text.find(run.source)
    if f"| {run.source}" in text or f"|{run.source}" in text or _ends_in_pipe(text[:at]):
        return _piped_from_previous(run)
    for other in reversed(_earlier(run)):
        if other.name in run.wrappers and isinstance(other.streams.stdin, list):
            return with_earlier_stages(other.streams.stdin)
    return []


def of_arguments(run: "ProgramRun") -> "list[ProgramRun]":
    """Return the runs whose output becomes arguments, by substitution, variable or `xargs`."""
    if not any(UNKNOWN in arg for arg in run.argv):
        return []
    captured = [origin for origin in [*run.origins, run.streams.stdin] if isinstance(origin, list)]
    return with_earlier_stages([feeder for runs in captured[:_REACH] for feeder in runs[:_REACH]])


def _piped_from_previous(run: "ProgramRun") -> "list[ProgramRun]":
    before = [other for other in _earlier(run) if other.argv and other.source != run.source]
    if not before:
        return []
    return with_earlier_stages(before[-1].streams.stdout or [])


def command_text(call: "Call", run: "ProgramRun") -> str:
    """Return the whole command. Searching it counts as work, so that time stays linear."""
    text = call.field("command")
    run.walker.spend(len(text) // 32)
    return text


def _ends_in_pipe(text: str) -> bool:
    return text.rstrip(" \t\n\\(&").endswith("|")


def of_file(run: "ProgramRun", name: str) -> "list[ProgramRun]":
    """Return the runs whose output the command itself has put in a file."""
    return run.walker.written.get(paths.real(paths.absolute(run.cwd, name)), [])


def with_earlier_stages(runs: "list[ProgramRun]") -> "list[ProgramRun]":
    found = runs[:_REACH]
    for run in found:
        if isinstance(run.streams.stdin, list) and len(found) < _REACH:
            found += [other for other in run.streams.stdin[:_REACH] if other not in found]
    return found


def scripts(run: "ProgramRun", args: list[str]) -> list[str]:
    """Return each text that a client may take for a script: arguments, input and new files."""
    from ratchet.shell.programs import outputs

    texts = [outputs.text_of(run.streams.stdin)]
    for arg in args:
        if arg.startswith("--") and "=" in arg.partition(" ")[0]:
            arg = arg.partition("=")[2]
        elif arg.startswith("-") and not arg.startswith("--"):
            arg = arg[2:]
        texts.append(arg)
        if run.walker.written and arg:
            texts.append(outputs.printed(of_file(run, arg)))
    return texts


def variables_in(source: str) -> list[str]:
    """Return the names of the variables that a command's text uses."""
    names = []
    for piece in source.split("$")[1:_REACH]:
        piece = piece.lstrip("{").removeprefix("env:")
        length = 0
        while length < len(piece) and (piece[length].isalnum() or piece[length] == "_"):
            length += 1
        if length:
            names.append(piece[:length])
    return names


def _earlier(run: "ProgramRun") -> "list[ProgramRun]":
    at = _position(run)
    return run.walker.runs[max(0, at - _REACH) : at]


def following(run: "ProgramRun") -> "list[ProgramRun]":
    """Return the next runs of the command."""
    at = _position(run) + 1
    return run.walker.runs[at : at + _REACH]


def _position(run: "ProgramRun") -> int:
    if run not in _positions:
        _positions.clear()
        _positions.update((other, at) for at, other in enumerate(run.walker.runs))
    return _positions[run]
