"""What a run would print, where that can be told: it may become a path, or a script.

A listing is printed as the glob that would give it, and what cannot be told is UNKNOWN.
"""

import os

from ratchet.shell import UNKNOWN, clean, globs, paths, programs
from ratchet.shell.escapes import unescape
from ratchet.shell.options import parse
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.shell import ProgramRun

_MAX_STAGES = 16
_KNOWN_ANYWHERE = ("echo", "printf", "cat", "tee", "base64")
_SILENT = ("cd", "pushd", "popd", "set", "export", "unset", "true", ":", "test", "[", "mkdir")


def text_of(stdin: "str | list[ProgramRun]", stage: int = 0) -> str:
    """Return the text on a run's standard input."""
    if isinstance(stdin, str):
        return stdin
    return printed(stdin, stage)


def printed(runs: "list[ProgramRun]", stage: int = 0) -> str:
    """Return what the runs would print. `stage` counts the pipes followed so far."""
    pieces = []
    for run in runs:
        if run.name in _SILENT:
            continue
        if run.remote and run.name not in _KNOWN_ANYWHERE and not _is_remote_listing(run):
            piece = UNKNOWN
        elif run.name in _FILTERS and stage < _MAX_STAGES:
            piece = _FILTERS[run.name](run, stage + 1)
        elif run.name in _PRINTERS:
            piece = _PRINTERS[run.name](run)
        else:
            piece = UNKNOWN
        run.walker.spend_copying([piece])
        pieces.append(piece)
    return "".join(pieces)


def _is_remote_listing(run: "ProgramRun") -> bool:
    """Return whether the run lists files for a command on the same remote machine.

    For a command anywhere else, the names would mislead.
    """
    return run.remote == run.walker.remote and run.name in ("find", "ls", "pwd", "mktemp")


def _lines(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _operands(run: "ProgramRun") -> list[str]:
    return programs.options_of(run).operands


def _echo(run: "ProgramRun") -> str:
    flags = 1
    while flags < len(run.argv) and run.argv[flags] in ("-n", "-e", "-E", "-ne", "-en"):
        flags += 1
    text = " ".join(run.argv[flags:]) + "\n"
    if "e" in "".join(run.argv[1:flags]):
        return unescape(text)
    return text


def _printf(run: "ProgramRun") -> str:
    template, *values = _operands(run) or [""]
    head, *directives = unescape(template).replace("%%", "").split("%")
    pieces = []
    # The template is used again until the values run out.
    count = max(len(values), 1)
    for start in range(0, count, len(directives) or count):
        run.walker.spend(len(template))
        pieces.append(head)
        for at, directive in enumerate(directives, start):
            pieces += [*values[at : at + 1], directive.lstrip("-0123456789.")[1:]]
    return "".join(pieces)


def _mktemp(run: "ProgramRun") -> str:
    options = parse(run.argv[1:], "-p= --tmpdir=? --suffix=")
    name = (options.operands or ["tmp.XXXXXXXXXX"])[0]
    if options.operands and not options.has("-t", "-p", "--tmpdir"):
        return name + "\n"
    folder = options.last("-p", "--tmpdir") or run.state.text("TMPDIR").strip(UNKNOWN) or "/tmp"
    return f"{folder}/{name}\n"


def _resolved(run: "ProgramRun") -> str:
    return _lines([paths.real(paths.absolute(run.cwd, name)) for name in _operands(run)])


def _dirname(run: "ProgramRun") -> str:
    folders = []
    for name in _operands(run):
        default = UNKNOWN if UNKNOWN in name else "."
        folders.append(os.path.dirname(name.rstrip("/")) or default)
    return _lines(folders)


def _basename(run: "ProgramRun") -> str:
    name, suffix, *_ = [*_operands(run), "", ""]
    return os.path.basename(name.rstrip("/")).removesuffix(suffix) + "\n"


def _which(run: "ProgramRun") -> str:
    """Return the bare names, since running one later starts the same program."""
    if run.name == "which" or "-v" in run.argv:
        return _lines(_operands(run))
    return UNKNOWN


def _ls(run: "ProgramRun") -> str:
    options = programs.options_of(run)
    names = options.operands
    if options.has("-l"):
        return UNKNOWN
    if len(names) == 1 and not options.has("-d") and run.sees_folder(names[0]):
        return _lines(run.walker.list_folder(paths.absolute(run.cwd, names[0])))
    return _lines(names or ["*"])


def _find(run: "ProgramRun") -> str:
    from ratchet.shell.programs import find

    return _lines(find.listing(run))


def _git(run: "ProgramRun") -> str:
    from ratchet.shell.programs.git import Invocation

    git = Invocation(run)
    if _lists_every_file(git.verb, git.args):
        return os.path.join(git.folder, globs.EVERY_FILE) + "\n"
    if (
        git.verb == "ls-files"
        or "--name-only" in git.args
        or (git.verb == "grep" and "-l" in git.args)
    ):
        return f"./{UNKNOWN}\n"
    if git.verb != "rev-parse" or UNKNOWN in git.folder:
        return UNKNOWN
    found = checkout.find(git.folder)
    if found is None:
        return UNKNOWN
    answers = {
        "--show-toplevel": found.root,
        "--git-dir": found.git_dir,
        "--absolute-git-dir": found.git_dir,
        "--git-common-dir": found.common_dir,
    }
    return _lines([answers[arg] for arg in git.args if arg in answers]) or UNKNOWN


def _lists_every_file(verb: str, args: list[str]) -> bool:
    if verb == "ls-tree":
        return "-r" in args and "--name-only" in args and len(parse(args, "").operands) == 1
    if verb != "ls-files":
        return False
    options = parse(args, "-c|--cached some|-o|--others|-d|--deleted|-m|--modified|-u|--unmerged")
    is_narrowed = options.has("-i", "--ignored") or (options.has("some") and not options.has("-c"))
    return not is_narrowed and options.operands in ([], ["."])


def _some_lines(run: "ProgramRun", stage: int) -> str:
    """Return the input as a part of itself, so that no line stands for every file."""
    return _pass_on(run, stage).replace(globs.EVERY_FILE, UNKNOWN).replace("/**\n", "/*\n")


def _pass_on(run: "ProgramRun", stage: int) -> str:
    """Return the run's whole input. It may print less, but this errs towards judging more."""
    names = []
    if run.name != "tee":
        names = [name for name in _operands(run) if name != "-"]
    if not names:
        return text_of(run.streams.stdin, stage)
    pieces = []
    for name in names:
        writers = run.walker.written.get(run.walker.real(paths.absolute(run.cwd, name)))
        if writers:
            pieces.append(printed(writers, stage))
        else:
            pieces.append(UNKNOWN)
    return "".join(pieces)


def _separated(run: "ProgramRun", stage: int) -> str:
    """Return the input of a `tr` that only turns lines into NUL-ended items."""
    if run.argv[1:] in (["\\n", "\\0"], ["\\n", "\\000"]):
        return text_of(run.streams.stdin, stage)
    return UNKNOWN


def _base64(run: "ProgramRun", stage: int) -> str:
    if not programs.options_of(run).has("-d", "-D", "--decode"):
        return UNKNOWN
    return decoded(_pass_on(run, stage), "utf-8")


def decoded(base64: str, encoding: str) -> str:
    import binascii

    try:
        return clean(binascii.a2b_base64(base64).decode(encoding, "replace"))
    except ValueError:
        return UNKNOWN


def _grep(run: "ProgramRun", stage: int) -> str:
    from ratchet.shell.programs.readers import files_of

    options = programs.options_of(run)
    if run.name == "rg" and "--files" in run.argv and not options.has("selects", "-t"):
        return _lines([f"{name}/{globs.EVERY_FILE}" for name in options.operands or ["."]])
    if options.has("-l"):
        matching = []
        for name in files_of(options) or ["."]:
            if os.path.isdir(paths.absolute(run.cwd, name)):
                name += f"/{UNKNOWN}"
            matching.append(name)
        return _lines(matching)
    wanted = "".join(options.values("pattern") or options.operands[:1])
    plain = wanted.replace("\\.", ".").strip("^$")
    if files_of(options) or options.has("-o"):
        return UNKNOWN
    lines: list[str] = []
    for line in text_of(run.streams.stdin, stage).splitlines():
        if line.endswith("**") and options.has("-v"):  # All but the exceptions is still a sweep.
            return line + "\n"
        line = line.replace(globs.EVERY_FILE, UNKNOWN)
        if line.endswith("*"):
            lines += globs.expand(line, run.cwd, run.walker)
        else:
            lines.append(line)
    is_plain = set("|()[]*+?\\").isdisjoint(plain)
    kept = [
        line
        for line in lines
        if UNKNOWN in line or (is_plain and (plain in line) != options.has("-v"))
    ]
    # Whatever else it lets through lies in the same folders.
    others = {os.path.join(os.path.dirname(line) or ".", paths.FOUND) for line in lines}
    return _lines(kept + sorted(others))


_PRINTERS: "dict[str, Callable[[ProgramRun], str]]" = {
    "echo": _echo,
    "printf": _printf,
    "pwd": lambda run: run.cwd + "\n",
    "mktemp": _mktemp,
    "realpath": _resolved,
    "readlink": _resolved,
    "dirname": _dirname,
    "basename": _basename,
    "which": _which,
    "command": _which,
    "date": lambda run: f"0{UNKNOWN}\n",
    "ls": _ls,
    "git": _git,
    **dict.fromkeys(("find", "gfind", "fd", "fdfind"), _find),
}
_FILTERS = {
    "base64": _base64,
    **dict.fromkeys(("cat", "tee", "sort", "uniq"), _pass_on),
    **dict.fromkeys(("head", "tail"), _some_lines),
    "tr": _separated,
    **dict.fromkeys(("grep", "egrep", "rg"), _grep),
}
