"""Where a program's output ends up: in front of the agent, in a file, or in another program."""

from ratchet.guard import filters
from ratchet.shell import READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ratchet.guard.call import Call
    from ratchet.shell import ProgramRun, Touch
    from ratchet.shell.walker import Walker

    # Whether a program passes on the part of its input that is being followed.
    Passes = Callable[[ProgramRun], bool]

_MAX_FOLLOWED = 200
_connections: "_Connections | None" = None


def shows_output(run: "ProgramRun", passes: "Passes" = filters.prints_input) -> bool:
    """Return whether the run's output reaches the agent, through any pipes and substitutions."""
    return any(_prints_to_agent(carrier) for carrier in carriers(run, passes))


def shown_by_tool(call: "Call") -> "list[Touch]":
    """Return the files whose content a Read or Grep call would show."""
    if call.tool == "Grep" and call.input.get("output_mode") in ("count", "files_with_matches"):
        return []
    if call.tool in ("Read", "Grep"):
        return call.touches
    return []


def variables_printed(run: "ProgramRun") -> list[str]:
    """Return the names of the environment variables whose values the run itself would print."""
    listed = filters.variables_listed(run)
    if listed is not None:
        return [name for name in listed if name != "*"]
    if not _prints_its_words(run):
        return []
    return [origin for origin in run.origins if isinstance(origin, str)]


def carriers(run: "ProgramRun", passes: "Passes") -> "list[ProgramRun]":
    """Return the run, and every later one whose output would hold what this one printed."""
    found = [run]
    for carrier in found:
        if len(found) > _MAX_FOLLOWED:
            break
        for reader in readers(carrier):
            if reader not in found and passes(reader):
                found.append(reader)
        for quoter in _quoters(carrier):
            if quoter not in found and _prints_its_words(quoter):
                found.append(quoter)
    return found


def readers(run: "ProgramRun") -> "Iterator[ProgramRun]":
    """Yield the runs that read this one's output, from a pipe or from a file that it wrote."""
    connections = _connections_of(run.walker)
    if not run.argv:  # The shell itself has opened a file for a command's standard input.
        yield from connections.by_first_feeder.get(id(run), [])
        return
    yield from connections.by_pipe.get(id(run.streams.stdout), [])
    for path in files_written(run):
        yield from connections.by_file.get(path, [])


def files_written(run: "ProgramRun") -> list[str]:
    """Return the files that the run's output is redirected to."""
    return _connections_of(run.walker).files.get(id(run.streams.stdout), [])


def _quoters(run: "ProgramRun") -> "list[ProgramRun]":
    """Return the runs that get this one's output in their words, through `$(…)` or `read`."""
    by_origin = _connections_of(run.walker).by_origin
    if run.argv or run.source.startswith("<"):  # `$(<file)` prints the file.
        return by_origin.get(id(run.streams.stdout), [])
    return by_origin.get(id(run), [])


def _prints_its_words(run: "ProgramRun") -> bool:
    """Return whether the run prints what the shell expanded in its arguments or a heredoc."""
    if run.name in ("echo", "print") or (run.name == "printf" and "-v" not in run.argv[:2]):
        return True
    stdin = run.streams.stdin
    has_heredoc = isinstance(stdin, str) and "<<" in run.source
    return has_heredoc and filters.prints_input(run)


def _prints_to_agent(run: "ProgramRun") -> bool:
    return bool(run.argv) and run.streams.stdout is None


def _connections_of(walker: "Walker") -> "_Connections":
    global _connections
    if _connections is None or _connections.walker is not walker:
        _connections = _Connections(walker)
    return _connections


class _Connections:
    """An index of who reads what in one command, so that following a pipe takes no search.

    A pipe is the list of the runs that feed it, and is known here by that list's identity.
    """

    def __init__(self, walker: "Walker") -> None:
        self.walker = walker
        self.by_pipe: dict[int, list[ProgramRun]] = {}
        self.by_first_feeder: dict[int, list[ProgramRun]] = {}
        self.by_file: dict[str, list[ProgramRun]] = {}
        self.by_origin: dict[int, list[ProgramRun]] = {}
        self.files: dict[int, list[str]] = {}
        for path, pipe in walker.written.items():
            self.files.setdefault(id(pipe), []).append(path)
        for run in walker.runs:
            stdin = run.streams.stdin
            if run.argv and isinstance(stdin, list) and stdin:
                self.by_pipe.setdefault(id(stdin), []).append(run)
                self.by_first_feeder.setdefault(id(stdin[0]), []).append(run)
            for origin in run.origins:
                self.by_origin.setdefault(id(origin), []).append(run)
                if isinstance(origin, list) and origin and not origin[0].argv:
                    self.by_origin.setdefault(id(origin[0]), []).append(run)
            for touch in run.touches:
                if touch.verb == READ and touch.path in walker.written:
                    self.by_file.setdefault(touch.path, []).append(run)
