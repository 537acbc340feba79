"""Says a cmdlet in the words of the POSIX program that has the same effect on files."""

from ratchet.shell.syntax import Command, Parameter, Pipeline, Redirect, Text, literal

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


def translate(command: Command, *, piped: bool) -> Command:
    name = (literal(command.words[0]) or "").lower() if command.words else ""
    if name in _BY_NAME:
        say, positions = _BY_NAME[name]
        arguments = _bind(command.words[1:], positions.split())
        arguments.piped = piped
        said = simple(":") if "whatif" in arguments else say(arguments)
        said.source = command.source
        said.redirects += command.redirects
        return said
    command.words = [_slashed(word) for word in command.words if word is not COMMA]
    if name.endswith(("activate.ps1", "scripts\\activate")):
        command.words.insert(0, [Text("source", quoted=False)])
    return command


def simple(*words: "str | Word") -> Command:
    command = Command("simple")
    command.words = [[Text(word, quoted=True)] if isinstance(word, str) else word for word in words]
    command.source = " ".join(word for word in words if isinstance(word, str))
    return command


def as_path(word: "Word") -> "Word":
    """With forward slashes, and unquoted: a cmdlet expands `~` and wildcards even in quotes."""
    return [
        Text(part.value.replace("\\", "/"), quoted="{" in part.value)
        if isinstance(part, Text)
        else part
        for part in word
        if not (isinstance(part, Text) and not part.value)
    ]


def as_text(word: "Word") -> "Word":
    """A string that may later be used as a path, or run."""
    return [
        Text(part.value.replace("\\", "/"), quoted=True) if isinstance(part, Text) else part
        for part in word
    ]


def _slashed(word: "Word") -> "Word":
    return as_path(word) if literal(word) else word


def _bind(words: "list[Word]", positions: list[str]) -> _Arguments:
    arguments = _Arguments()
    unnamed: list[list[Word]] = []
    receiving: list[Word] = []
    continues = False
    for word in words:
        first = word[0]
        flag = first.value.lower() if isinstance(first, Text) and not first.quoted else ""
        if word is COMMA:
            continues = True
        elif flag in _FOREIGN_SWITCHES:
            arguments[_FOREIGN_SWITCHES[flag]] = []
        elif flag.startswith("-") and isinstance(first, Text):
            short, colon, _ = flag[1:].partition(":")
            known = [n for n in (*_VALUED[:2], *_SWITCHES, *_VALUED) if n.startswith(short)]
            name = short if short in known or not known else known[0]
            attached: Word = [Text(first.value.partition(":")[2], quoted=False), *word[1:]]
            if not any(isinstance(part, Text) and part.value == "$false" for part in attached):
                receiving = arguments.setdefault(_SAME_AS.get(name, name), [])
                receiving += [attached] if colon else []
                continues = name in _VALUED and not colon
        else:
            if not continues:
                unnamed.append(receiving := [])
            receiving.append(word)
            continues = False
    free = [name for name in positions if name not in arguments]
    for at, values in enumerate(unnamed if free else []):
        arguments.setdefault(free[min(at, len(free) - 1)], []).extend(values)
    return arguments


def _on_paths(*program: str) -> "Callable[[_Arguments], Command]":
    def say(arguments: _Arguments) -> Command:
        feeder = ["xargs"] if arguments.piped and "path" not in arguments else []
        return simple(*feeder, *program, "--", *arguments.paths())

    return say


def _remove(arguments: _Arguments) -> Command:
    for word in arguments.get("path", []):
        scope, _, name = (literal(word) or "").upper().partition(":")
        if scope == "ENV":
            return simple("unset", name.lstrip("\\/"))
    flags = ["-r"] if "recurse" in arguments else []
    if arguments.keys() & {"include", "filter"}:
        return simple("find", *_search(arguments), "-exec", "rm", *flags, "{}", "+")
    return _on_paths("rm", *flags)(arguments)


def _list(arguments: _Arguments) -> Command:
    return simple("find", *_search(arguments))


def _search(arguments: _Arguments) -> "list[str | Word]":
    words: list[str | Word] = [*(arguments.paths() or [[Text(".", quoted=True)]])]
    words += [] if "recurse" in arguments else ["-maxdepth", "1"]
    names = [*arguments.get("filter", []), *arguments.get("include", [])]
    for at, name in enumerate(names):
        quoted: Word = [Text(p.value, quoted=True) if isinstance(p, Text) else p for p in name]
        words += ["-o" if at else "(", "-iname", quoted]
    return [*words, ")"] if names else words


def _get_content(arguments: _Arguments) -> Command:
    for parameter, program in (("totalcount", "head"), ("tail", "tail")):
        if arguments.get(parameter):
            return simple(program, "-n", arguments[parameter][0], "--", *arguments.paths())
    return _on_paths("cat")(arguments)


def _write(arguments: _Arguments) -> Command:
    command = simple("echo", *arguments.get("value", []))
    operator = ">>" if arguments.keys() & {"append", "noclobber"} else ">"
    command.redirects = [Redirect("", operator, path) for path in arguments.paths()]
    return command


def _append(arguments: _Arguments) -> Command:
    arguments["append"] = []
    return _write(arguments)


def _new_item(arguments: _Arguments) -> Command:
    kind = "".join(p.value for w in arguments.get("itemtype", []) for p in w if isinstance(p, Text))
    pieces = [*arguments.paths()[:1], *arguments.paths("name")[:1]]
    if kind.lower().startswith("d"):
        return simple("mkdir", "--", _joined(pieces))
    return simple("truncate" if "force" in arguments else "touch", "--", _joined(pieces))


def _transfer(program: str) -> "Callable[[_Arguments], Command]":
    def say(arguments: _Arguments) -> Command:
        target = arguments.paths("destination") or [[Text(".", quoted=True)]]
        return simple(program, "--", *arguments.paths(), *target[:1])

    return say


def _joined(pieces: "list[Word]") -> "Word":
    return [part for piece in pieces for part in (Text("/", quoted=True), *piece)][1:]


def _start_process(arguments: _Arguments) -> Command:
    line = simple("eval", *arguments.paths(), *arguments.get("argumentlist", []))
    return Command("subshell", [Pipeline([line])])


def _evaluate(arguments: _Arguments) -> Command:
    return simple("pwsh", "-Command", *arguments.get("command", []))


def _select(arguments: _Arguments) -> Command:
    pattern: Word = [Parameter("", quoted=True, operand=_joined(arguments.get("pattern", [])))]
    return simple("grep", "-e", pattern, "--", *arguments.paths())


# Names and aliases: how to say it, and the parameters that may be given by position.
CMDLETS: "dict[str, tuple[Callable[[_Arguments], Command], str]]" = {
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
