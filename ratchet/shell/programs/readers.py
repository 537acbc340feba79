"""Programs that read files, and the filters that can also rewrite them in place."""

from ratchet.shell import READ, WRITE, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


# Stands for a line where only a count of bytes is given.
_BYTES_PER_LINE = 80
_SQL_WRITES = ("insert", "update", "delete", "replace", "drop", "alter", "create", ".restore")


def read(run: "ProgramRun", options: "Options") -> None:
    run.touch(READ, *options.operands)


def convert(run: "ProgramRun", options: "Options") -> None:
    """Follow a program that reads its first operand and writes its second, as `uniq` does."""
    run.touch(READ, *options.operands[:1])
    run.touch(WRITE, *options.operands[1:2])


def show(run: "ProgramRun", options: "Options") -> None:
    window = slice(0) if options.has("-r") else slice(None)
    _show(run, options.operands, window)


def head(run: "ProgramRun", options: "Options") -> None:
    _, count = _amount(run, options)
    if options.last("-n").startswith("-"):
        count = -count
    _show(run, options.operands, slice(count))


def tail(run: "ProgramRun", options: "Options") -> None:
    sign, count = _amount(run, options)
    if sign == "+":
        window = slice(max(count - 1, 0), None)
    elif count:
        window = slice(-count, None)
    else:
        window = slice(0, 0)
    _show(run, [name for name in options.operands if name != f"+{count}"], window)


def _amount(run: "ProgramRun", options: "Options") -> tuple[str, int]:
    """Return the sign and the number of lines in `-n 5`, `-n +5`, `-c 400` or the older `-5`."""
    older = [arg for arg in run.argv[1:] if arg[:1] in "-+" and arg[1:].isdecimal()]
    given = options.last("-n", "-c") or "".join(older[-1:]) or "10"
    digits = given.lstrip("+-").rstrip("kKmMB")
    if not digits.isdecimal():
        return "", 0
    unit = given.rstrip("B")[-1].lower()
    count = int(digits[:12]) * {"k": 1024, "m": 1024**2}.get(unit, 1)
    if options.has("-c"):
        count //= _BYTES_PER_LINE
    return given[0], count


def _show(run: "ProgramRun", names: list[str], lines: slice) -> None:
    run.touch(READ, *names)
    stdin = run.streams.stdin
    if not names and isinstance(stdin, list) and len(stdin) == 1 and not stdin[0].argv:
        run.touch(READ, *(touch.named for touch in stdin[0].touches if touch.verb == READ))
    if run.streams.stdout is None:
        for touch in run.touches:
            touch.lines = lines


def search(run: "ProgramRun", options: "Options") -> None:
    """Follow a program whose operands are a pattern or a script, and then files."""
    files = files_of(options)
    verb = WRITE if options.has("in-place") else READ
    run.touch(verb, *files)
    for selector in options.values("selects"):
        if not selector.startswith("!"):
            for folder in files or ["."]:
                run.touch(READ, f"{paths.absolute(run.cwd, folder)}/{selector}")


def files_of(options: "Options") -> list[str]:
    """Return the operands that name files, without the pattern if that is among them."""
    if options.has("pattern", "pattern-file"):
        return options.operands[:]
    return options.operands[1:]


def sed(run: "ProgramRun", options: "Options") -> None:
    # On macOS, `-i` takes its backup suffix as the next argument.
    if options.has("in-place") and options.operands[:1] in ([""], [".bak"]):
        del options.operands[0]
    search(run, options)


def awk(run: "ProgramRun", options: "Options") -> None:
    files = [
        name
        for name in files_of(options)
        if not name.partition("=")[0].isidentifier() or "=" not in name
    ]
    verb = WRITE if "inplace" in options.values("-i") else READ
    run.touch(verb, *files)


def one_liner(run: "ProgramRun", options: "Options") -> None:
    """Record the operands of Perl or Ruby, which open them only in the loop of `-n` or `-p`."""
    if options.has("in-place", "-n", "-p"):
        search(run, options)


def sd(run: "ProgramRun", options: "Options") -> None:
    run.touch(WRITE, *options.operands[2:])


def sqlite(run: "ProgramRun", options: "Options") -> None:
    from ratchet.shell.programs import outputs

    sql = " ".join(options.operands[1:]) or outputs.text_of(run.streams.stdin)
    first_words = {"".join(statement.lower().split()[:1]) for statement in sql.split(";")}
    verb = READ if first_words.isdisjoint(_SQL_WRITES) else WRITE
    run.touch(verb, *options.operands[:1])
