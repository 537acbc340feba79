"""What a command would do, worked out from one parse. Nothing here ever executes it.

`parser` turns text into the tree of `syntax`. `walker` follows that tree as a shell would and asks
the table in `programs` what each program does. The results are `ProgramRun` and `Touch`, below.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.state import State, Streams
    from ratchet.shell.walker import Walker

# Stands in a value for a stretch that cannot be known without running something.
UNKNOWN = "\ufffc"
MAX_DEPTH = 64

READ = "read"
WRITE = "write"
DELETE = "delete"
MOVE = "move"  # The path goes away, but its content lives on elsewhere.
CHMOD = "chmod"


class TooComplex(Exception):
    """The command is nested too deeply, or expands too far, to judge quickly."""


class Match(str):
    """A path that was picked in bulk, by a glob or by `find`."""

    # The folder whose whole content the pattern takes, as `*` does.
    sweeps: str | None = None
    # Whether it also stands for every file below, as in what `find .` lists.
    is_deep = False


class Touch:
    """One thing done to one path.

    `path` is absolute and has its links resolved, `named` is the same path as the command spells
    it, and either may hold UNKNOWN. `lines` says how much of a read reaches the agent.
    `replaces` marks a write that loses the file's whole content, as `>` does and `>>` does not.
    """

    __slots__ = ("lines", "match", "named", "path", "recursive", "replaces", "verb")

    def __init__(
        self,
        verb: str,
        cwd: str,
        name: str,
        *,
        recursive: bool = False,
        follow: bool = True,
        is_remote: bool = False,
    ) -> None:
        from ratchet.shell import paths

        self.verb = verb
        self.named = paths.absolute(cwd, name)
        if is_remote:
            self.path = remote_path(self.named)
        else:
            self.path = paths.real(self.named, follow=follow and verb not in (DELETE, MOVE))
        self.recursive = recursive
        self.match = name if isinstance(name, Match) else None
        if self.match and self.match.is_deep and verb == DELETE:
            self.recursive = True
        self.lines: slice | None = None
        self.replaces = False


class ProgramRun:
    """One program that would start. A wrapper and the command that it wraps are a run each."""

    def __init__(
        self,
        walker: "Walker",
        argv: list[str],
        state: "State",
        streams: "Streams",
        source: str,
        wrappers: tuple[str, ...],
    ) -> None:
        self.walker = walker
        self.argv = argv
        self.name = program_name(argv[0]) if argv else ""
        self.state = state
        self.streams = streams
        self.source = source
        self.wrappers = wrappers
        self.touches: list[Touch] = []
        self.in_activated_venv = walker.activated_venv
        # The other machine or the container that it would run in; empty for this machine.
        self.remote = walker.remote
        # Where the text that the shell put in its words came from.
        self.origins = walker.origins

    @property
    def cwd(self) -> str:
        return self.state.cwd

    def touch(self, verb: str, *names: str, recursive: bool = False, follow: bool = True) -> None:
        """Record what it does to these files. `-` is a standard stream, and no file."""
        is_remote = bool(self.remote)
        self.touches += [
            Touch(verb, self.cwd, name, recursive=recursive, follow=follow, is_remote=is_remote)
            for name in names
            if name not in ("", "-")
        ]

    def write(self, *names: str, replaces: bool, follow: bool = True) -> None:
        """Record writes to these files, and whether each loses what the file held."""
        earlier = len(self.touches)
        self.touch(WRITE, *names, follow=follow)
        for touch in self.touches[earlier:]:
            touch.replaces = replaces

    def sees_folder(self, name: str) -> bool:
        """Return whether a folder of that name is known to exist where this runs."""
        from ratchet.shell import paths

        return not self.remote and os.path.isdir(paths.absolute(self.cwd, name))

    def prints_nothing(self) -> None:
        """Leave the output to the commands that it starts."""
        if self.streams.stdout and self.streams.stdout[-1] is self:
            self.streams.stdout.pop()


def remote_path(path: str) -> str:
    """Tidy another machine's path without a look at this one's files."""
    first, slash, rest = path.replace("\\", "/").partition("/")
    names: list[str] = []
    for name in rest.split("/"):
        if name == ".." and names:
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return first + slash + "/".join(names)


def program_name(word: str) -> str:
    """Return `git` for both `/usr/bin/git` and `Git.exe`: Windows and macOS ignore case."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name.removeprefix("=") or name  # In zsh, `=rm` is the path of `rm`.
    if name == "ratchet.ps1":  # Any other script of PowerShell's only shares a program's name.
        return "ratchet"
    stem, extension = os.path.splitext(name)
    if extension in (".exe", ".cmd", ".bat"):
        return stem
    return name


def clean(text: str) -> str:
    """Remove what no path can hold: NULs, which a shell drops, and lone surrogates."""
    return text.encode(errors="replace").decode().replace("\0", "").replace(UNKNOWN, "\ufffd")
