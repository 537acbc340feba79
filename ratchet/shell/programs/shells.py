"""Programs that run text as commands."""

from ratchet.shell import READ, UNKNOWN, paths, program_name
from ratchet.shell.programs import outputs
from ratchet.shell.state import Streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options
    from ratchet.shell.state import Outcome, State


def _new_shell(run: "ProgramRun", text: str, state: "State", *, powershell: bool = False) -> None:
    walker = run.walker
    run.prints_nothing()
    outer = walker.wrappers
    walker.wrappers = (*walker.wrappers, run.name)
    walker.shell(text, state, run.streams, powershell=powershell)
    walker.wrappers = outer


def _this_shell(run: "ProgramRun", text: str) -> "Outcome":
    run.prints_nothing()
    return run.walker.evaluate(text, run.state, run.streams)


def _with_minus(arg: str) -> str:
    """Respell an option that starts with `+` as one that `parse` reads in the same way."""
    if not arg.startswith("+"):
        return arg
    return {"+o": "-o", "+O": "-O"}.get(arg, "-x")


def shell(run: "ProgramRun", options: "Options") -> None:
    """Follow the script that a shell is given with `-c`, on its input or as a file."""
    if options.first_operand.startswith("+"):  # `+x` and `+o name` turn an option off.
        run.walker.start(run, [_with_minus(arg) for arg in run.argv])
        return
    operands = options.operands
    if options.has("-c"):
        text = "".join(operands[:1])
        arguments = operands[1:]
    elif options.has("-s") or operands[:1] in ([], ["-"], ["/dev/stdin"]):
        text = _take_input(run)
        arguments = [run.name, *operands]
    elif program_name(operands[0]) == "ratchet":  # Its launcher is a shell script.
        run.walker.start(run, operands)
        return
    else:
        text = _script_file(run, operands[0])
        arguments = operands
    state = run.state.for_child(arguments)
    if options.has("-e"):
        state = state.assign({"-": "e"})
    _new_shell(run, text, state)


def own_script(run: "ProgramRun", options: "Options") -> None:
    """Follow a program with no row, if it is a shell script that this same command wrote."""
    text = _written_text(run, run.argv[0])
    if not text:
        return
    first_line = text.partition("\n")[0]
    if not first_line.startswith("#!") or "sh" in first_line:
        _new_shell(run, text, run.state.for_child(run.argv))


def evaluate(run: "ProgramRun", options: "Options") -> "Outcome":
    return _this_shell(run, " ".join(options.operands))


def joined(run: "ProgramRun", options: "Options") -> None:
    if options.has("-x"):
        run.walker.start(run, options.operands)
    else:
        _new_shell(run, " ".join(options.operands), run.state.for_child([]))


def trap(run: "ProgramRun", options: "Options") -> None:
    if len(options.operands) > 1:
        run.walker.traps.append((run, options.operands[0]))


def source(run: "ProgramRun", options: "Options") -> "Outcome | None":
    if not options.operands:
        return None
    name = options.operands[0]
    if name.replace("\\", "/").rpartition("/")[2].partition(".")[0].lower() == "activate":
        run.walker.activated_venv = True
        return None
    text = _take_input(run) if name == "/dev/stdin" else _script_file(run, name)
    if not text:
        return None
    return _this_shell(run, text)


def powershell(run: "ProgramRun", options: "Options") -> None:
    """Follow the script that PowerShell is given as a command, encoded or on its input."""
    waiting = run.argv[:0:-1]
    while waiting and waiting[-1].startswith("-") and waiting[-1] != "-":
        name = waiting.pop().lstrip("-").lower()
        if "command".startswith(name):
            break
        if "file".startswith(name):
            if waiting and program_name(waiting[-1]) == "ratchet":
                run.walker.start(run, waiting[::-1])
            return
        if name == "ec" or "encodedcommand".startswith(name):
            waiting = [outputs.decoded("".join(waiting[-1:]), "utf-16-le")]
        elif name.startswith(("ex", "ep", "w", "inp", "o")):
            del waiting[-1:]
    text = " ".join(reversed(waiting))
    if text in ("", "-"):
        text = _take_input(run)
    _new_shell(run, text, run.state.for_child([]), powershell=True)


def cmd(run: "ProgramRun", options: "Options") -> None:
    """Follow `cmd /c` with the PowerShell parser, which knows its commands as aliases."""
    switches = [arg.lower().lstrip("/") for arg in run.argv]
    if "c" in switches:
        words = run.argv[switches.index("c") + 1 :]
        if len(words) > 1:
            words = [_quoted_if_spaced(word) for word in words]
        line = " ".join(words)
        pieces = line.split("%")
        pieces[1::2] = [f"${{env:{name}}}" for name in pieces[1::2]]
        text = "".join(pieces).replace(" & ", "; ")
        _new_shell(run, text, run.state.for_child([]), powershell=True)


def _quoted_if_spaced(word: str) -> str:
    if " " in word:
        return f'"{word}"'
    return word


def _take_input(run: "ProgramRun") -> str:
    """Consume and return the text on standard input, so that its commands cannot read it."""
    text = outputs.text_of(run.streams.stdin)
    run.streams = Streams(UNKNOWN, run.streams.stdout)
    return text


def _script_file(run: "ProgramRun", name: str) -> str:
    run.touch(READ, name)
    return _written_text(run, name)


def _written_text(run: "ProgramRun", name: str) -> str:
    """Return what the command itself put in a file. Scripts already on disk are not read."""
    return outputs.printed(
        run.walker.written.get(run.walker.real(paths.absolute(run.cwd, name)), [])
    )
