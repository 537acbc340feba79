"""Programs that start another: each hands that command back to the walker."""

from ratchet.shell import READ, UNKNOWN, Match, paths, programs
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options
    from ratchet.shell.state import Outcome, State, Value


def wrap(run: "ProgramRun", options: "Options") -> None:
    _start(run, options, run.state)


def in_this_shell(run: "ProgramRun", options: "Options") -> "Outcome | None":
    return run.walker.start(run, options.operands)


def after_one(run: "ProgramRun", options: "Options") -> None:
    """Start the command that follows one operand, such as a time limit."""
    _start(run, read_on(run, options, 1), run.state)


def repeat(run: "ProgramRun", options: "Options") -> "Outcome | None":
    """Follow zsh's `repeat 3 COMMAND`, whose command may open with `do` or `{`."""
    argv = options.operands[1:]
    if argv[:1] in (["do"], ["{"]):
        argv = [word for word in argv[1:] if word != "}"]
    return run.walker.start(run, argv)


def after_run(run: "ProgramRun", options: "Options") -> None:
    if options.operands[:2] == ["tool", "run"]:
        _start_package(run, read_on(run, options, 2))
    elif options.operands[:1] == ["run"] and run.name == "pipx":
        _start_package(run, read_on(run, options, 1))
    elif options.operands[:1] == ["run"]:
        options = read_on(run, options, 1)
        if options.operands[:1] == ["-"]:  # `uv run -` reads a Python script.
            options.operands.insert(0, "python")
        _start(run, options, run.state)
    elif options.operands[:1] == ["activate"]:
        run.walker.activated_venv = True


def _start_package(run: "ProgramRun", options: "Options") -> None:
    from ratchet.shell.programs import packages

    packages.npx(run, options)


def after_exec(run: "ProgramRun", options: "Options") -> None:
    if options.operands[:1] not in (["exec"], ["e"], ["x"]):
        return
    options = read_on(run, options, 1)
    if run.name == "mise" and "--" in run.argv:  # The tools to use come first.
        options.operands = run.argv[run.argv.index("--") + 1 :]
    _start(run, options, run.state)


def dotenv(run: "ProgramRun", options: "Options") -> None:
    """Start the command, which Node's `dotenv` takes at once and Python's after `run`."""
    if options.operands[:1] == ["run"]:
        options = read_on(run, options, 1)
    _start(run, options, run.state)


def switch_user(run: "ProgramRun", options: "Options") -> None:
    """Start the command of `-c`, or the operands of `runuser -u`."""
    if not options.has("-u"):
        options.operands = []
    _start(run, options, run.state)


def script(run: "ProgramRun", options: "Options") -> None:
    """Start the command, which Linux's `script` takes with `-c` and BSD's after the log's name."""
    has_interval = options.has("-t") and options.first_operand.isdecimal()
    if has_interval:
        options = read_on(run, options, 1)
    _start(run, read_on(run, options, 1), run.state)


def env(run: "ProgramRun", options: "Options") -> None:
    removed: dict[str, Value] = dict.fromkeys(options.values("-u"))
    if options.has("-i") or options.operands[:1] == ["-"]:
        removed["*"] = None
    if options.first_operand == "-":
        del options.operands[0]
    if options.has("-S"):  # It splits the string much as a shell would, and options may be in it.
        options.operands = ["sh", "-c", f'env {options.last("-S")} "$@"', "sh", *options.operands]
    _start(run, options, run.state.assign(removed))


def python(run: "ProgramRun", options: "Options") -> None:
    """Follow `python -m black` as `black`, and code that is given inline as a program."""
    if options.has("-m") and not options.has("-c"):
        run.walker.start(run, options.operands)
    elif options.has("-c") or run.streams.stdin != UNKNOWN:
        from ratchet.shell import inline

        inline.follow(run)


def ratchet_alias(run: "ProgramRun", options: "Options") -> None:
    run.walker.start(run, [*run.name.split("-"), *run.argv[1:]])


def xargs(run: "ProgramRun", options: "Options") -> None:
    """Follow the commands that `xargs` would build from its input."""
    placeholder = options.last("-I", "-i")
    if not placeholder and options.has("-i"):
        placeholder = "{}"
    items = input_items(run, whole_lines=bool(placeholder) or options.has("-0", "-d"))
    if options.has("reads"):
        items = [UNKNOWN]
    if not options.operands:
        return
    if placeholder:
        start_for_each(run, options.operands, placeholder, items)
    elif options.last("-n") == "1":
        start_for_each(run, [*options.operands, "{}"], "{}", items)
    else:
        run.walker.start(run, options.operands + items)


def start_for_each(run: "ProgramRun", argv: list[str], placeholder: str, items: list[str]) -> None:
    """Start the command once for each item, while there is time, and always for the first."""
    for item in items:
        run.walker.spend(sum(len(arg) + arg.count(placeholder) * len(item) for arg in argv))
        filled = []
        for arg in argv:
            if arg == placeholder:
                filled.append(item)  # Passed whole, a Match stays a Match.
            else:
                filled.append(arg.replace(placeholder, item))
        run.walker.start(run, filled)
        if not run.walker.has_time:
            return


def input_items(run: "ProgramRun", *, whole_lines: bool) -> list[str]:
    """Return the items on the run's standard input."""
    from ratchet.shell import globs
    from ratchet.shell.programs import outputs

    text = outputs.text_of(run.streams.stdin)
    run.walker.spend(len(text))
    items: list[str] = []
    listed = text.splitlines() if whole_lines else text.split()
    for item in listed:
        if "*" in item:  # A listing stands in the stream as the glob that would give it.
            items += globs.expand(item, run.cwd, run.walker)
        else:
            items.append(Match(item))
    return items or [UNKNOWN]


def read_on(run: "ProgramRun", options: "Options", skipped: int) -> "Options":
    """Skip some operands, parse the rest, and return those options with the earlier ones."""
    _, spec = programs.row_of(run.name) or ("", "")
    later = parse(options.operands[skipped:], spec)
    run.touch(READ, *later.values("reads"))
    later.given = options.given | later.given
    return later


def _start(run: "ProgramRun", options: "Options", state: "State") -> None:
    if options.has("chdir"):
        state = state.moved(paths.absolute(run.cwd, options.last("chdir")))
    operands = options.operands
    values: dict[str, Value] = {}
    settings = 0
    for operand in operands:
        name, equals, value = operand.partition("=")
        if not (equals and name.isidentifier()):
            break
        values[name] = value
        settings += 1
    argv = operands[settings:]
    if options.has("script"):
        argv = ["sh", "-c", options.last("script")]
    run.walker.start(run, argv, state.assign(values, export=True))
