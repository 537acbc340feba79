"""Records what an inline program does, as the touches and runs that a shell command would have."""

import os

from ratchet.shell import MOVE, READ, UNKNOWN, Match, paths
from ratchet.shell.inline.values import NOTHING, Value
from ratchet.shell.state import Streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.state import State

_TOUCH_COST = 10


class Effects:
    """What an inline program does. A path that cannot be worked out is passed over."""

    def __init__(self, run: "ProgramRun") -> None:
        self.run = run
        self.state = run.state
        # With a condition anywhere, it is not known what a loop over files or variables picks.
        self.has_conditions = False
        self._read: dict[str, None] = {}
        self._printed: dict[tuple[str, ...], None] = {}

    def path(self, value: Value) -> str:
        """Return the absolute path that a value names, or nothing if it is not known."""
        self.run.walker.spend(_TOUCH_COST + len(value.string) // 8)
        path = paths.absolute(self.state.cwd, value.string)
        if not value.string or UNKNOWN in value.string:
            return ""
        if UNKNOWN in path and not self.run.remote:
            return ""
        return path

    def variable(self, name: str) -> Value:
        """Return the value of an environment variable."""
        if UNKNOWN in name or not name:
            return NOTHING
        return Value(self.state.text(name), sources=(("printenv", name),))

    def content(self, file: Value) -> Value:
        """Read a file, and return what it holds."""
        path = self.path(file)
        if not path:
            return NOTHING
        self._read[path] = None
        return Value(sources=(("cat", path),))

    def touch(self, verb: str, file: Value, *, recursive: bool = False) -> None:
        path = self.path(file)
        if path and isinstance(file.text, Match):
            path = match = Match(path)
            match.sweeps, match.is_deep = file.text.sweeps, file.text.is_deep
        self.run.touch(verb, path, recursive=recursive)

    def glob(self, pattern: str) -> list[str]:
        """Return the files that a pattern picks, if the program takes them all."""
        from ratchet.shell import globs

        if self.has_conditions:
            return []
        found = globs.expand(pattern, self.state.cwd, self.run.walker)
        return [name for name in found if "*" not in name]

    def write(self, file: Value, *, replaces: bool) -> None:
        self.run.write(self.path(file), replaces=replaces)

    def transfer(self, source: Value, target: Value, *, moves: bool) -> None:
        if moves:
            self.touch(MOVE, source, recursive=True)
        else:
            self.content(source)
        path = self.path(target)
        if path and self.run.sees_folder(path):
            target = Value(os.path.join(path, os.path.basename(source.string)))
        self.write(target, replaces=True)

    def enter(self, folder: Value) -> None:
        self.state = self.state.moved(self.path(folder) or UNKNOWN)

    def show(self, value: Value) -> None:
        self._printed.update(dict.fromkeys(value.sources))

    def start(self, argv: list[str], options: Value, *, captures: bool) -> Value:
        """Follow a command, and return its output. The options may give its folder and input."""
        if not argv or argv[0] == UNKNOWN:
            return NOTHING
        state = self.state
        if options.option("cwd") is not NOTHING:
            state = state.moved(self.path(options.option("cwd")) or UNKNOWN)
        settings = options.option("env").named
        state = state.assign({name: settings[name].string for name in settings}, export=True)
        run = self.run
        outer = run.streams
        earlier = len(run.walker.runs)
        stdout = [] if captures else outer.stdout
        run.streams = Streams(options.option("input").string, stdout)
        self._start(argv, state)
        run.streams = outer
        if any(UNKNOWN in arg for arg in argv):
            for started in run.walker.runs[earlier:]:
                started.touches = [t for t in started.touches if UNKNOWN not in t.named]
            return NOTHING
        if captures and state.cwd == run.cwd:  # Starting it again would print the same.
            return Value(sources=(tuple(argv),))
        return NOTHING

    def finish(self) -> None:
        """Record the reads, and start a command in place of each value that is printed."""
        runs = self.run.walker.runs
        unprinted = [path for path in self._read if ("cat", path) not in self._printed]
        self.run.touch(READ, *unprinted)
        earlier = len(runs)
        for argv in self._printed:
            self._start(list(argv), self.run.state)
        for started in runs[earlier:]:
            for touch in started.touches:
                touch.lines = None  # How much of the file is printed is not known.

    def _start(self, argv: list[str], state: "State") -> None:
        run = self.run
        run.walker.spend_copying(argv)
        stdout = run.streams.stdout
        if stdout and stdout[-1] is run:  # Unlike a wrapper, it may print something of its own.
            stdout.append(run)
        run.walker.start(run, argv, state)
