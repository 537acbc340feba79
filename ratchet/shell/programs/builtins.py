"""The commands that change the shell's own folder, variables or course."""

import os

from ratchet.shell import UNKNOWN, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options
    from ratchet.shell.state import Outcome, State, Value

_FILE_TESTS = {"-e": os.path.exists, "-d": os.path.isdir, "-f": os.path.isfile}


def cd(run: "ProgramRun", options: "Options") -> "Outcome":
    name = run.state.text("HOME")
    if options.operands:
        name = options.operands[0]
    if name == "-":
        name = UNKNOWN
        if "OLDPWD" in run.state.variables:
            name = run.state.text("OLDPWD")
    return _enter(run, run.state, name, physical=options.has("-P"))


def pushd(run: "ProgramRun", options: "Options") -> "Outcome":
    stacked = run.state.assign({"DIRSTACK": [run.cwd, *run.state.items("DIRSTACK")[:64]]})
    folders = options.operands or run.state.items("DIRSTACK") or ["."]
    return _enter(run, stacked, folders[0])


def popd(run: "ProgramRun", options: "Options") -> "Outcome":
    top, *rest = run.state.items("DIRSTACK") or ["."]
    return _enter(run, run.state.assign({"DIRSTACK": rest}), top)


def _enter(run: "ProgramRun", state: "State", name: str, *, physical: bool = False) -> "Outcome":
    folder = paths.absolute(run.cwd, name)
    if UNKNOWN in folder:
        return [state.moved(folder)], []
    if run.remote:
        return [state.moved(run.walker.real(folder))], []
    folder = os.path.realpath(folder) if physical else os.path.normpath(folder)
    if run.walker.may_have_made_folders or os.path.isdir(folder):
        return [state.moved(folder)], []
    # After a `cd` that fails, the rest of the command runs where it was not meant to.
    return [state.moved(folder)], [run.state]


def declare(run: "ProgramRun", options: "Options") -> "Outcome":
    """Declare bare names, and assignments from expansions. The walker has made the others."""
    values: dict[str, Value] = {}
    for operand in options.operands:
        name, equals, value = operand.partition("=")
        if name.isidentifier() and (equals or name in run.state.variables):
            values[name] = value if equals else run.state.get(name)
    return [run.state.assign(values, export=run.name == "export" or options.has("-x"))], []


def unset(run: "ProgramRun", options: "Options") -> "Outcome":
    names = [] if options.has("-f") else options.operands
    return [run.state.assign(dict.fromkeys(names))], []


def deactivate(run: "ProgramRun", options: "Options") -> "Outcome":
    run.walker.activated_venv = False
    return [run.state.assign({"VIRTUAL_ENV": None})], []


def set_options(run: "ProgramRun", options: "Options") -> "Outcome":
    values: dict[str, Value] = {}
    if options.has("-e") or "errexit" in options.values("-o"):
        values["-"] = "e"
    if "+e" in options.operands:
        values["-"] = ""
    elif options.dashes is not None or options.operands:
        values["@"] = options.operands
    return [run.state.assign(values)], []


def printf(run: "ProgramRun", options: "Options") -> "Outcome | None":
    if not options.has("-v"):
        return None
    from ratchet.shell.programs import outputs

    return [run.state.assign({options.last("-v"): outputs.printed([run])})], []


def shift(run: "ProgramRun", options: "Options") -> "Outcome":
    rest = run.state.items("@")[1:]
    if options.operands or not rest:
        rest = [UNKNOWN]
    return [run.state.assign({"@": rest})], []


def read(run: "ProgramRun", options: "Options") -> "Outcome":
    from ratchet.shell import globs

    names = options.operands or ["REPLY"]
    words = _input_lines(run)[0].split(maxsplit=len(names) - 1)
    fields = [globs.listed(word, run.cwd, run.walker) for word in words]
    values: dict[str, Value] = dict.fromkeys([*names, *options.values("-a")], UNKNOWN)
    if isinstance(run.streams.source, list):
        # With `IFS==`, the first variable gets a line's name, and only the last one its value.
        run.walker.variable_origins[names[-1]] = [run.streams.source]
    after = run.state.assign(values | dict(zip(names, fields, strict=False)))
    return [after], [after]


def mapfile(run: "ProgramRun", options: "Options") -> "Outcome":
    from ratchet.shell import globs

    lines: list[str] = [globs.listed(line, run.cwd, run.walker) for line in _input_lines(run)]
    names = options.operands or ["MAPFILE"]
    return [run.state.assign({names[0]: lines})], []


def _input_lines(run: "ProgramRun") -> list[str]:
    from ratchet.shell.programs import outputs

    text = outputs.text_of(run.streams.stdin)
    run.walker.spend(len(text))
    return text.splitlines() or [UNKNOWN]


def test(run: "ProgramRun", options: "Options") -> "Outcome | None":
    """Succeed if the test is for a file that exists now. Leave every other test undecided."""
    length = 4 if run.name == "[" else 3
    if run.remote or len(run.argv) != length:
        return None
    check = _FILE_TESTS.get(run.argv[1])
    if check and check(paths.absolute(run.cwd, run.argv[2])):
        return [run.state], []
    return None


def false(run: "ProgramRun", options: "Options") -> "Outcome":
    return [], [run.state]


def leave(run: "ProgramRun", options: "Options") -> "Outcome":
    return [], []
