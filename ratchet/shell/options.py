"""Reads a program's options as the program does: clustered, reordered, shortened, after `--`.

A spec lists only the options that matter or take a value, separated by spaces:

    -r|-R|--recursive    one option, known afterwards by its first spelling
    -t|--target=         takes a value; `==` takes two
    -i|--in-place=?      takes a value only if it is attached
    +                    first in the spec: options end at the first operand
"""


class Options:
    """`given` maps each option to its values. `dashes` counts the operands before a `--`."""

    __slots__ = ("dashes", "given", "operands")

    def __init__(self) -> None:
        self.given: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.dashes: int | None = None

    @property
    def first_operand(self) -> str:
        """Return the first operand, or an empty string if there is none."""
        return self.operands[0] if self.operands else ""

    def has(self, *names: str) -> bool:
        return any(name in self.given for name in names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.given.get(name, [])]

    def last(self, *names: str) -> str:
        """Return the last value that these options were given, or an empty string."""
        values = self.values(*names)
        return values[-1] if values else ""


def parse(args: list[str], spec: str) -> Options:
    """Split arguments into options and operands, by a spec in the form described above."""
    options = Options()
    known: dict[str, tuple[str, str]] | None = None
    waiting = args[::-1]
    while waiting:
        arg = waiting.pop()
        if arg == "--":
            options.dashes = len(options.operands)
            break
        if arg[:1] != "-" or arg == "-":
            options.operands.append(arg)
            if spec.startswith("+"):
                break
            continue
        known = known or _table(spec)
        if arg.startswith("--") or (len(arg) > 2 and arg.partition("=")[0] in known):
            _long(options, arg, waiting, known)
        else:
            _cluster(options, arg, waiting, known)
    options.operands += reversed(waiting)
    return options


def _table(spec: str) -> dict[str, tuple[str, str]]:
    """Map each spelling to its option's first spelling and its `=` marks."""
    known = {}
    for entry in f"{spec} --help --version".split():
        names = entry.rstrip("=?")
        spellings = names.split("|")
        for spelling in spellings:
            known[spelling] = (spellings[0], entry[len(names) :])
    return known


def _long(
    options: Options, arg: str, waiting: list[str], known: dict[str, tuple[str, str]]
) -> None:
    spelling, equals, value = arg.partition("=")
    if spelling in known:
        meant = {known[spelling]}
    else:
        meant = {option for name, option in known.items() if name.startswith(spelling)}
    opposite = _opposite(spelling)
    if not meant and opposite in known:
        options.given.pop(known[opposite][0], None)
    name = spelling
    marks = ""
    if len(meant) == 1:
        name, marks = meant.pop()
    attached = value if equals else None
    _record(options, name, marks, attached, waiting)


def _opposite(spelling: str) -> str:
    if spelling.startswith("--no-"):
        return "--" + spelling[5:]
    return "--no-" + spelling[2:]


def _cluster(
    options: Options, arg: str, waiting: list[str], known: dict[str, tuple[str, str]]
) -> None:
    for at in range(1, len(arg)):
        name, marks = known.get("-" + arg[at], ("-" + arg[at], ""))
        if marks:  # It takes a value, which is the rest of the cluster if there is any.
            _record(options, name, marks, arg[at + 1 :] or None, waiting)
            return
        options.given.setdefault(name, [])


def _record(
    options: Options, name: str, marks: str, attached: str | None, waiting: list[str]
) -> None:
    values = options.given.setdefault(name, [])
    wanted = 0 if marks == "=?" else len(marks)
    if attached is not None:
        values.append(attached)
        wanted -= 1
    values += [waiting.pop() for _ in range(min(wanted, len(waiting)))]
