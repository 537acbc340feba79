"""`find` and `fd`: which files they would pick, by a bounded look at the real folders."""

import os

from ratchet.files import wildcard
from ratchet.shell import DELETE, MAX_DEPTH, UNKNOWN, WRITE, Match, TooComplex, globs, paths
from ratchet.shell.programs.wrappers import start_for_each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


_MAX_VISITS = 4000
_MAX_MATCHES = 200
_STARTERS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTERS = ("-print", "-print0", "-printf")
_ACTIONS = ("-delete", *_STARTERS, *_PRINTERS)
_NAME_TESTS = ("-name", "-iname")
_PATH_TESTS = ("-path", "-ipath", "-wholename")
_ALWAYS_TRUE = ("-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-true", "-follow", "-ls")
_FD = (
    "-e|--extension= -t|--type= -d|--max-depth|--maxdepth= -E|--exclude= -g|--glob -j|--threads= "
    "-c|--color= --min-depth= --ignore-file= --batch-size= --search-path|--base-directory= "
    "selects|-S|--size|--changed-within|--changed-before|--newer|--older|-o|--owner|--and"
    "|--max-results|--exact-depth="
)
_FD_STARTERS = ("-x", "-X", "--exec", "--exec-batch")
_FD_EVERYDAY_TYPES = ("f", "file", "d", "dir", "directory")
_NO_ARGUMENT = (
    *("-delete", "-print", "-print0", "-prune", "-depth", "-xdev", "-mount", "-true", "-false"),
    *("-follow", "-ls", "-empty", "-quit", "-readable", "-writable", "-executable", "-nouser"),
)


class _FindNode:
    """A test or an action with its arguments; or `-o`, `-a` or `!` with its operands."""

    def __init__(
        self, name: str, args: list[str], operands: "list[_FindNode] | None" = None
    ) -> None:
        self.name = name
        self.args = args
        self.operands = operands or []
        self.picked: list[str] = []


class _FindSearch:
    def __init__(self, run: "ProgramRun", args: list[str]) -> None:
        self._run = run
        self._waiting = args[::-1]
        while self._waiting and self._waiting[-1] in ("-H", "-L", "-P", "-E", "-x", "-s"):
            self._waiting.pop()
        self.starts = []
        while self._waiting and not self._waiting[-1].startswith(("-", "(", "!")):
            self.starts.append(self._waiting.pop())
        self.leaves: list[_FindNode] = []
        self._root = self._expression(0)
        self._selects = bool(self.named("-prune")) and not self.named(*_ACTIONS)
        self._selects |= self._is_selective(self._root)
        if not self.named(*_ACTIONS):
            self.leaves.append(_FindNode("-print", []))
            self._root = _FindNode("-a", [], [self._root, self.leaves[-1]])
        self._pruned = False

    def named(self, *names: str) -> list[_FindNode]:
        return [leaf for leaf in self.leaves if leaf.name in names]

    def pick(self) -> None:
        """Fill in what each action would be applied to."""
        for start in self.starts or ["."]:
            actions = self.named(*_ACTIONS)
            self._run.walker.spend(len(self.leaves))
            if self._selects:
                self._visit(start)
                # It stands for files that are not there yet, or that the look did not reach.
                stand_in = Match(f"{start.rstrip('/')}/{paths.FOUND}")
            else:
                stand_in = self._everything_in(start)
            for action in actions:
                action.picked.append(stand_in)

    def _everything_in(self, start: str) -> Match:
        is_deep = self._limit("-maxdepth", MAX_DEPTH) > 1
        if is_deep and isinstance(start, Match) and start.sweeps:  # `find *`
            start = os.path.dirname(start.rstrip("/")) or "."
        return globs.whole(start, self._run.cwd, self._run.walker, is_deep=is_deep)

    def _expression(self, depth: int) -> _FindNode:
        """Parse an expression up to its closing parenthesis, as alternatives joined by `-o`."""
        if depth > MAX_DEPTH:
            raise TooComplex
        choices = [_FindNode("-a", [])]
        negated = False
        while self._waiting:
            word = self._waiting.pop()
            if word == ")":
                break
            if word in ("-o", "-or", ","):
                choices.append(_FindNode("-a", []))
            elif word in ("!", "-not"):
                negated = not negated
            elif word not in ("-a", "-and"):
                node = self._expression(depth + 1) if word == "(" else self._leaf(word)
                if negated:
                    node = _FindNode("!", [], [node])
                choices[-1].operands.append(node)
                negated = False
        return _FindNode("-o", [], choices)

    def _leaf(self, name: str) -> _FindNode:
        args = []
        if name in _STARTERS:
            while self._waiting:
                word = self._waiting.pop()
                if word in (";", "+"):
                    break
                args.append(word)
        elif name not in _NO_ARGUMENT and self._waiting:
            args.append(self._waiting.pop())
        self.leaves.append(_FindNode(name, args or [""]))
        return self.leaves[-1]

    def _is_selective(self, node: _FindNode) -> bool:
        """Return whether a test picks files out. Type, depth and exceptions do not count."""
        if node.name == "!" or [operand.name for operand in node.operands[-1:]] == ["-prune"]:
            return False
        if node.name in ("-o", "-a"):
            return any(self._is_selective(operand) for operand in node.operands)
        if node.name == "-type":
            return node.args[0] not in ("f", "d")
        return node.name not in (*_ACTIONS, *_ALWAYS_TRUE, "-prune") and not _takes_any(node)

    def _visit(self, start: str) -> None:
        walker = self._run.walker
        deepest = self._limit("-maxdepth", MAX_DEPTH)
        shallowest = self._limit("-mindepth", 0)
        queue = [(start, 0)]
        for visits, (name, depth) in enumerate(queue):
            path = paths.absolute(self._run.cwd, name)
            if visits > _MAX_VISITS or not walker.has_time or UNKNOWN in path or self._run.remote:
                return
            walker.spend(len(self.leaves))
            is_folder = os.path.isdir(path) and not (depth and os.path.islink(path))
            self._pruned = False
            if depth >= shallowest and os.path.lexists(path):
                self._holds(self._root, name, is_folder, certain=True)
            if is_folder and depth < deepest and not self._pruned and not name.endswith("/.git"):
                entries = walker.list_folder(path)
                queue += [(os.path.join(name, entry), depth + 1) for entry in entries]

    def _limit(self, name: str, default: int) -> int:
        given = [leaf.args[0] for leaf in self.named(name) if leaf.args[0].isdecimal()]
        if not given:
            return default
        return int(given[-1][:6])

    def _holds(self, node: _FindNode, path: str, is_folder: bool, *, certain: bool) -> bool | None:
        """Return whether the node is true of the path, or None if only its details could tell."""
        if node.name in ("-o", "-a"):
            decisive = node.name == "-o"
            result: bool | None = not decisive
            for operand in node.operands:
                value = self._holds(
                    operand, path, is_folder, certain=certain and result is not None
                )
                if value is decisive:
                    return decisive
                if value is None:
                    result = None
            return result
        if node.name == "!":
            value = self._holds(node.operands[0], path, is_folder, certain=certain)
            if value is None:
                return None
            return not value
        if node.name in (*_NAME_TESTS, *_PATH_TESTS):
            subject = path
            if node.name in _NAME_TESTS:
                subject = os.path.basename(path)
            if node.name.startswith("-i"):
                return wildcard.matches(node.args[0][:256].lower(), subject.lower())
            return wildcard.matches(node.args[0][:256], subject)
        if node.name == "-type":
            kind = "d" if is_folder else "f"
            return node.args[0] == kind
        if node.name == "-prune":
            self._pruned = True
        elif node.name in _ACTIONS:
            # What only age or size would pick is left to the stand-in.
            if certain and len(node.picked) < _MAX_MATCHES:
                node.picked.append(Match(path))
        elif node.name not in _ALWAYS_TRUE:
            return None
        return True


def _takes_any(test: _FindNode) -> bool:
    return test.args == ["*"] or (test.name, test.args) in (("-name", ["*.*"]), ("-regex", [".*"]))


def find(run: "ProgramRun", _: "Options") -> None:
    _act(run, _FindSearch(run, run.argv[1:]))


def fd(run: "ProgramRun", _: "Options") -> None:
    _act(run, _FindSearch(run, _as_find(run)))


def listing(run: "ProgramRun") -> list[str]:
    """Return the lines that `find` or `fd` would print."""
    args = run.argv[1:]
    if run.name.startswith("fd"):
        args = _as_find(run)
    search = _FindSearch(run, args)
    if search.named("-printf", *_STARTERS):
        return [UNKNOWN]
    search.pick()
    return [name for leaf in search.named(*_PRINTERS) for name in leaf.picked]


def _act(run: "ProgramRun", search: _FindSearch) -> None:
    run.touch(WRITE, *(leaf.args[0] for leaf in search.named("-fprint", "-fprint0", "-fls")))
    actions = search.named("-delete", *_STARTERS)
    if actions:
        search.pick()
    for action in actions:
        if action.name == "-delete":
            for name in action.picked:
                run.touch(DELETE, name, recursive=isinstance(name, Match) and bool(name.sweeps))
        else:
            start_for_each(run, action.args, "{}", action.picked)


def _with_starter_apart(arg: str) -> list[str]:
    """Split `--exec=rm` and `-Hx`, so that the option that starts a command is a word."""
    if arg.startswith(("--exec=", "--exec-batch=")):
        return arg.split("=", 1)
    if len(arg) > 2 and arg[0] == "-" and arg[-1] in "xX" and not arg[1:-1].strip("HIuaLsi0"):
        return [arg[:-1], "-x"]
    return [arg]


def _as_find(run: "ProgramRun") -> list[str]:
    """Translate an `fd` command line into `find`'s arguments."""
    from ratchet.shell.options import parse

    args = [word for arg in run.argv[1:] for word in _with_starter_apart(arg)]
    executing = [at for at, arg in enumerate(args) if arg in _FD_STARTERS]
    end = min(executing, default=len(args))
    options = parse(args[:end], _FD)
    pattern, *folders = options.operands or ["."]
    plain = pattern.replace("\\", "").strip("^$")
    name = f"*{plain}*"
    if plain in ("", ".", ".*", ".+"):
        name = "*"
    if options.has("-g") and options.operands:
        name = pattern
    words = [*folders, *options.values("--search-path"), "-name", name]
    if options.has("-e"):
        words += ["-name", f"*.{options.last('-e')}"]
    if options.has("-d"):
        words += ["-maxdepth", options.last("-d")]
    if options.has("selects") or not set(options.values("-t")).issubset(_FD_EVERYDAY_TYPES):
        words += ["-size", UNKNOWN]
    command = args[end + 1 :]
    if command:
        if "{}" not in " ".join(command):
            command.append("{}")
        words += ["-exec", *command, ";"]
    return words
