"""Translates a cmdlet into the POSIX command that has the same effect on files."""

from ratchet.shell.syntax import Parameter, Pipeline, Redirect, ShellCommand, Text, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.shell.syntax import Word

COMMA: "Word" = [Text(",", quoted=False)]

# In the order in which a shortened name is resolved.
_SWITCHES = (
    "recurse", "force", "whatif", "confirm", "raw", "append", "nonewline", "passthru", "verbose",
    "wait", "file", "directory", "hidden", "simplematch", "quiet", "casesensitive", "notmatch",
    "noclobber",
)  # fmt: skip
_VALUED = (
    "path", "literalpath", "filepath", "destination", "value", "filter", "include", "exclude",
    "totalcount", "head", "first", "tail", "last", "itemtype", "type", "name", "newname",
    "childpath", "pattern", "encoding", "erroraction", "ea", "argumentlist", "command", "outfile",
    "depth", "context", "inputobject", "workingdirectory",
)  # fmt: skip
_SAME_AS = {
    "literalpath": "path", "filepath": "path", "head": "totalcount", "first": "totalcount",
    "last": "tail", "type": "itemtype",
}  # fmt: skip
# The habits of cmd.exe and of Bash, which mean the same.
_FOREIGN_SWITCHES = {
    "/s": "recurse",
    "-rf": "recurse",
    "-fr": "recurse",
    "/q": "",
    "/f": "",
    "/d": "",
}


class _Arguments(dict[str, "list[Word]"]):
    """A cmdlet's arguments, by the full name of their parameter."""

    piped = False

    def paths(self, name: str = "path") -> "list[Word]":
        return [as_path(word) for word in self.get(name, [])]


def name_of(command: ShellCommand) -> str:
    """Return the command's first word in lower case, if that is plain text."""
    if not command.words:
        return ""
    name = literal(command.words[0]) or ""
    return name.lower()


def translate(command: ShellCommand, *, piped: bool) -> ShellCommand:
    """Return the POSIX command that has the same effect as this one."""
    name = name_of(command)
    if name in _BY_NAME:
        translator, positions = _BY_NAME[name]
        arguments = _bind(command.words[1:], positions.split())
        arguments.piped = piped
        posix = simple(":") if "whatif" in arguments else translator(arguments)
        posix.source = command.source
        posix.redirects += command.redirects
        return posix
    command.words = [_slashed(word) for word in command.words if word is not COMMA]
    if name.endswith(("activate.ps1", "scripts\\activate")):
        command.words.insert(0, [Text("source", quoted=False)])
    return command


def simple(*words: "str | Word") -> ShellCommand:
    command = ShellCommand("simple")
    for word in words:
        if isinstance(word, str):
            command.words.append([Text(word, quoted=True)])
        else:
            command.words.append(word)
    command.source = " ".join(word for word in words if isinstance(word, str))
    return command


def as_path(word: "Word") -> "Word":
    """Return the word with forward slashes, and unquoted.

    A cmdlet expands `~` and wildcards even in quotes.
    """
    path: Word = []
    for part in word:
        if not isinstance(part, Text):
            path.append(part)
        elif part.value:
            path.append(Text(part.value.replace("\\", "/"), quoted="{" in part.value))
    return path


def as_text(word: "Word") -> "Word":
    """Return the word quoted and with forward slashes, as it may later be a path or be run."""
    text: Word = []
    for part in word:
        if isinstance(part, Text):
            part = Text(part.value.replace("\\", "/"), quoted=True)
        text.append(part)
    return text


def _quoted(word: "Word") -> "Word":
    quoted: Word = []
    for part in word:
        if isinstance(part, Text):
            part = Text(part.value, quoted=True)
        quoted.append(part)
    return quoted


def _slashed(word: "Word") -> "Word":
    if literal(word):
        return as_path(word)
    return word


def _full_name(short: str) -> str:
    """Return the parameter that a shortened name stands for."""
    known = [name for name in (*_VALUED[:2], *_SWITCHES, *_VALUED) if name.startswith(short)]
    if short in known or not known:
        return short
    return known[0]


def _bind(words: "list[Word]", positions: list[str]) -> _Arguments:
    """Match the words to parameters: by name, and the rest by position."""
    arguments = _Arguments()
    unnamed: list[list[Word]] = []
    receiving: list[Word] = []
    continues = False
    for word in words:
        first = word[0]
        flag = ""
        if isinstance(first, Text) and not first.quoted:
            flag = first.value.lower()
        if word is COMMA:
            continues = True
        elif flag in _FOREIGN_SWITCHES:
            arguments[_FOREIGN_SWITCHES[flag]] = []
        elif flag.startswith("-") and isinstance(first, Text):
            short, colon, _ = flag[1:].partition(":")
            name = _full_name(short)
            attached: Word = [Text(first.value.partition(":")[2], quoted=False), *word[1:]]
            if not any(isinstance(part, Text) and part.value == "$false" for part in attached):
                receiving = arguments.setdefault(_SAME_AS.get(name, name), [])
                if colon:
                    receiving.append(attached)
                continues = name in _VALUED and not colon
        else:
            if not continues:
                receiving = []
                unnamed.append(receiving)
            receiving.append(word)
            continues = False
    free = [name for name in positions if name not in arguments]
    if not free:
        return arguments
    for at, values in enumerate(unnamed):
        arguments.setdefault(free[min(at, len(free) - 1)], []).extend(values)
    return arguments


def _on_paths(*program: str) -> "Callable[[_Arguments], ShellCommand]":
    def translator(arguments: _Arguments) -> ShellCommand:
        if arguments.piped and "path" not in arguments:
            return simple("xargs", *program, "--")
        return simple(*program, "--", *arguments.paths())

    return translator


def _remove(arguments: _Arguments) -> ShellCommand:
    for word in arguments.get("path", []):
        scope, _, name = (literal(word) or "").upper().partition(":")
        if scope == "ENV":
            return simple("unset", name.lstrip("\\/"))
    flags = ["-r"] if "recurse" in arguments else []
    if arguments.keys() & {"include", "filter"}:
        return simple("find", *_search(arguments), "-exec", "rm", *flags, "{}", "+")
    return _on_paths("rm", *flags)(arguments)


def _list(arguments: _Arguments) -> ShellCommand:
    return simple("find", *_search(arguments))


def _search(arguments: _Arguments) -> "list[str | Word]":
    words: list[str | Word] = [*(arguments.paths() or [[Text(".", quoted=True)]])]
    if "recurse" not in arguments:
        words += ["-maxdepth", "1"]
    tests: list[str | Word] = []
    for name in [*arguments.get("filter", []), *arguments.get("include", [])]:
        tests += ["-o", "-iname", _quoted(name)]
    if tests:
        words += ["(", *tests[1:], ")"]
    return words


def _get_content(arguments: _Arguments) -> ShellCommand:
    for parameter, program in (("totalcount", "head"), ("tail", "tail")):
        if arguments.get(parameter):
            return simple(program, "-n", arguments[parameter][0], "--", *arguments.paths())
    return _on_paths("cat")(arguments)


def _write(arguments: _Arguments) -> ShellCommand:
    command = simple("echo", *arguments.get("value", []))
    operator = ">>" if arguments.keys() & {"append", "noclobber"} else ">"
    command.redirects = [Redirect("", operator, path) for path in arguments.paths()]
    return command


def _append(arguments: _Arguments) -> ShellCommand:
    arguments["append"] = []
    return _write(arguments)


def _new_item(arguments: _Arguments) -> ShellCommand:
    parts = [part for word in arguments.get("itemtype", []) for part in word]
    kind = "".join(part.value for part in parts if isinstance(part, Text))
    pieces = [*arguments.paths()[:1], *arguments.paths("name")[:1]]
    if kind.lower().startswith("d"):
        return simple("mkdir", "--", _joined(pieces))
    program = "truncate" if "force" in arguments else "touch"
    return simple(program, "--", _joined(pieces))


def _transfer(program: str) -> "Callable[[_Arguments], ShellCommand]":
    def translator(arguments: _Arguments) -> ShellCommand:
        target = arguments.paths("destination") or [[Text(".", quoted=True)]]
        return simple(program, "--", *arguments.paths(), *target[:1])

    return translator


def _joined(pieces: "list[Word]") -> "Word":
    return [part for piece in pieces for part in (Text("/", quoted=True), *piece)][1:]


def _start_process(arguments: _Arguments) -> ShellCommand:
    line = simple("eval", *arguments.paths(), *arguments.get("argumentlist", []))
    return ShellCommand("subshell", [Pipeline([line])])


def _evaluate(arguments: _Arguments) -> ShellCommand:
    return simple("pwsh", "-Command", *arguments.get("command", []))


def _select(arguments: _Arguments) -> ShellCommand:
    pattern: Word = [Parameter("", quoted=True, operand=_joined(arguments.get("pattern", [])))]
    return simple("grep", "-e", pattern, "--", *arguments.paths())


# Names and aliases: their translator, and the parameters that may be given by position.
CMDLETS: "dict[str, tuple[Callable[[_Arguments], ShellCommand], str]]" = {
    "remove-item rm ri del erase rd rmdir": (_remove, "path"),
    "get-childitem gci ls dir": (_list, "path filter"),
    "get-content gc cat type more import-csv": (_get_content, "path"),
    "add-content ac": (_append, "path value"),
    "set-content clear-content clc out-file tee-object tee export-csv": (
        _write,
        "path value",
    ),
    "new-item ni": (_new_item, "path"),
    "copy-item copy cp cpi": (_transfer("cp"), "path destination"),
    "move-item move mv mi": (_transfer("mv"), "path destination"),
    "rename-item ren rni": (_on_paths("trash"), "path newname"),
    "set-location cd sl chdir": (_on_paths("cd"), "path"),
    "push-location pushd": (_on_paths("pushd"), "path"),
    "pop-location popd": (_on_paths("popd"), ""),
    "get-location gl pwd": (_on_paths("pwd"), ""),
    "get-item gi resolve-path rvpa convert-path": (_on_paths("realpath"), "path"),
    "split-path": (_on_paths("dirname"), "path"),
    "test-path get-acl": (_on_paths("stat"), "path"),
    "join-path": (
        lambda a: simple("echo", _joined(a.paths() + a.paths("childpath"))),
        "path childpath",
    ),
    "where-object where ?": (lambda _: simple("grep", "-e", "[some]"), ""),
    "select-object select sort-object sort": (lambda _: simple("sort"), ""),
    "select-string sls": (_select, "pattern path"),
    "write-output write echo write-host": (lambda a: simple("echo", *a.get("value", [])), "value"),
    "invoke-expression iex": (_evaluate, "command"),
    "start-process saps start": (_start_process, "path argumentlist"),
    "invoke-webrequest iwr invoke-restmethod irm": (
        lambda a: simple("truncate", *a.paths("outfile")),
        "",
    ),
    "format-volume clear-disk format": (lambda _: simple("mkfs", "/dev/disk"), ""),
}
_BY_NAME = {name: row for names, row in CMDLETS.items() for name in names.split()}
