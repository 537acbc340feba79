"""Programs that are given in the command itself, as with `python -c` or `node <<EOF`."""

from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options

_NODE = (
    "+ code|-e|--eval= prints|-p|--print -r|--require= --import= --loader= --input-type= "
    "--env-file= -C|--conditions= --tsconfig= --ext= inert|--check"
)
# Each interpreter's language, and its options.
_INTERPRETERS = {
    "python": ("python", "+ code|-c= inert|-m= -W= -X="),
    "py": ("python", "+ code|-c= inert|-m= -W= -X="),
    "pypy": ("python", "+ code|-c= inert|-m= -W= -X="),
    "node": ("javascript", _NODE),
    "nodejs": ("javascript", _NODE),
    "tsx": ("javascript", _NODE),
    "ts-node": ("javascript", _NODE),
    "bun": ("javascript", _NODE),
    "deno": ("javascript", _NODE),
    "ruby": ("ruby", "+ code|-e= -r= -I= -C= -E= -i=? -F=? -W=? inert|-c"),
    "perl": ("perl", "+ code|-e|-E= -I= -M=? -m=? -i=? -F=? -C=? inert|-c"),
    "php": ("php", "+ code|-r= -d= -c= inert|-l|-f|-S"),
}
# A program that holds none of these can do nothing that a rule looks at, and is not read.
_CLUES = {
    "python": (
        "open", "read_", "write_", "rm", "remove", "unlink", "rename", "os.replace", "move", "copy",
        "truncate", "system", "subprocess", "environ", "getenv", "os.exec", "from os",
    ),
    "javascript": ("fs", "child_process", "env", "Deno", "Bun", "bun", "rimraf", "execa"),
    "ruby": (
        "File", "IO", "Dir", "Pathname", "ENV", "open", "Open3", "system", "exec", "spawn", "`",
        "%x",
    ),
    "perl": (
        "unlink", "rmtree", "remove_tree", "rename", "open", "truncate", "copy", "move", "system",
        "exec", "`", "qx", "ENV", "_file",
    ),
    "php": (
        "unlink", "rename", "copy", "file", "open", "system", "exec", "passthru", "`", "env", "ENV",
    ),
}  # fmt: skip


def code_of(run: "ProgramRun") -> str | None:
    """Return the program that an interpreter is given as an option or on standard input."""
    options = _options(run)
    if options is None or options.has("inert", "--help", "--version"):
        return None
    if options.has("code"):
        return "\n".join(options.values("code"))
    if options.has("prints") and options.operands:
        return options.operands[0]
    if options.operands[:1] in ([], ["-"], ["/dev/stdin"]):
        return _input(run)
    return None


def follow(run: "ProgramRun") -> None:
    """Record what the run's inline program would do to files, and the commands that it starts."""
    code = code_of(run)
    options = _options(run)
    if not code or options is None:
        return
    language = _INTERPRETERS[_family(run)][0]
    if any(clue in code for clue in _CLUES[language]):
        from ratchet.shell.inline import evaluator

        evaluator.follow(run, language, code, options)


def _family(run: "ProgramRun") -> str:
    return run.name.rstrip("0123456789.")


def _options(run: "ProgramRun") -> "Options | None":
    if _family(run) not in _INTERPRETERS:
        return None
    spec = _INTERPRETERS[_family(run)][1]
    args = run.argv[1:]
    if run.name == "deno" and args[:1] == ["eval"]:
        options = parse(args[1:], spec)
        options.given["code"] = options.operands[:1]
        del options.operands[:1]
        return options
    if run.name in ("deno", "bun") and args[:1] == ["run"]:
        del args[0]
    return parse(args, spec)


def _input(run: "ProgramRun") -> str | None:
    stdin = run.streams.stdin
    if isinstance(stdin, list):
        from ratchet.shell.programs import outputs

        stdin = outputs.printed(stdin)
    if len(stdin) <= 1:
        return None
    return stdin
