"""What the usual text filters let through: all of their input, only its names, or none of it."""

from ratchet.shell import programs
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

SEARCHERS = ("grep", "egrep", "fgrep", "zgrep", "ggrep", "rg", "ag", "ack")
_SEDS = ("sed", "gsed")
_AWKS = ("awk", "gawk", "mawk")
_PRINT_THEIR_INPUT = (
    "cat", "bat", "batcat", "less", "more", "head", "tail", "tee", "nl", "tac", "rev", "od", "xxd",
    "hexdump", "strings", "base64", "base32", "comm", "paste", "join", "fold", "fmt", "expand",
    "column", "zcat", "diff", "sdiff", "colordiff", "cut", "sort", "shuf", "uniq", "iconv", "tr",
    "jq", "yq", "json.tool", "dd", "pr", "envsubst", *SEARCHERS, *_SEDS, *_AWKS,
)  # fmt: skip
_SEARCH_SUMMARIES = (
    "-c", "--count", "--count-matches", "-q", "--quiet", "--silent", "-l", "--files-without-match",
)  # fmt: skip
# So few characters tell which kind of key it is, and are of no use to anyone who sees them.
_HARMLESS_PREFIX = 12
_JQ_SUMMARIES = ("keys", "keys[]", "keys_unsorted", "length", "type")
_NAME_ESCAPES = ("\\w", "\\s", "\\b", "\\d")


def prints_input(run: "ProgramRun") -> bool:
    """Return whether some of what the run reads comes out again."""
    if run.name in ("echo", "printf"):
        return "xargs" in run.wrappers
    if run.name == "xargs":
        return not programs.options_of(run).operands
    if run.name not in _PRINT_THEIR_INPUT:
        return _is_line_loop(run)
    options = programs.options_of(run)
    if run.name in SEARCHERS:
        lists_files = options.has("-L") and run.name != "rg"
        return not (lists_files or options.has(*_SEARCH_SUMMARIES))
    if run.name == "jq":
        steps = options.first_operand.split("|")
        return all(step.strip() not in _JQ_SUMMARIES for step in steps)
    if run.name == "diff":
        return not options.has("-q", "--brief")
    if run.name == "dd":
        return not any(operand.startswith("of=") for operand in options.operands)
    if run.name in ("head", "cut") and options.has("-c"):
        return not _is_short_prefix(options.last("-c"))
    return not options.has("in-place")


def prints_values(run: "ProgramRun") -> bool:
    """Return whether the values of `NAME=value` lines come out again, and not just the names."""
    if not prints_input(run):
        return False
    options = programs.options_of(run)
    script = "\n".join(options.values("pattern") or options.operands[:1])
    if run.name == "cut":
        is_first_field = _splits_at_equals(run, "-d") and options.last("-f") == "1"
        return not is_first_field or options.has("--complement")
    if run.name in SEARCHERS:
        return not (options.has("-o", "--only-matching") and _matches_only_names(script))
    if run.name in _AWKS:
        return _awk_prints_values(script, _splits_at_equals(run, "-F"))
    if run.name in _SEDS or run.name == "perl":
        is_narrowed = options.has("-n") or _follows_a_search(run)
        return not _replaces_values(script, is_narrowed)
    return True


def search_patterns(run: "ProgramRun") -> list[str]:
    """Return the patterns by which a search picks lines. There are none if it drops lines."""
    if run.name not in SEARCHERS:
        return []
    options = programs.options_of(run)
    if options.has("-v", "--invert-match"):
        return []
    return options.values("pattern") or options.operands[:1]


def _is_line_loop(run: "ProgramRun") -> bool:
    return run.name in ("perl", "ruby") and programs.options_of(run).has("-n", "-p")


def _splits_at_equals(run: "ProgramRun", option: str) -> bool:
    return f"{option}=" in run.argv or programs.options_of(run).last(option) in ("=", "[=]")


def _is_short_prefix(amount: str) -> bool:
    length = amount.removeprefix("1-").removeprefix("-")
    return length.isdecimal() and len(length) < 3 and int(length) <= _HARMLESS_PREFIX


def _follows_a_search(run: "ProgramRun") -> bool:
    stdin = run.streams.stdin
    return isinstance(stdin, list) and any(search_patterns(feeder) for feeder in stdin)


def _matches_only_names(pattern: str) -> bool:
    """Return whether a pattern stops at the first `=`, as `^[A-Z_]*=` and `^[^=]*` do."""
    if not pattern.startswith("^") and not pattern.endswith("="):
        return False
    name = pattern.removesuffix("(?==)").removesuffix("=")
    name = name.replace("[^=]", "").replace("[^#=]", "").replace("[^=#]", "").replace("[^#]", "", 1)
    for escape in _NAME_ESCAPES:
        name = name.replace(escape, "")
    return not any(wide in name for wide in ("=", ".", "[^", "\\S", "[:print:]", "[:graph:]"))


def _awk_prints_values(program: str, splits_at_equals: bool) -> bool:
    text = "".join(program.split())
    if not splits_at_equals and 'FS="="' not in text:
        return not text.startswith("END{")
    for measured in ("length($2)", '$2==""', '$2!=""', "$2?"):
        text = text.replace(measured, "")
    fields = [piece[:1] for piece in text.split("$")[1:]]
    prints_whole_lines = "print}" in text or "print;" in text or not text.endswith("}")
    return prints_whole_lines or any(field != "1" for field in fields)


def _replaces_values(script: str, is_narrowed: bool) -> bool:
    """Return whether a script hides the value in each line it prints, as `s/=.*/=x/` does."""
    for command in script.replace(";", "\n").splitlines():
        command = command.strip()
        if len(command) < 4 or command[0] != "s":
            continue
        pattern, replacement, *_ = [*command[2:].split(command[1]), ""]
        name, equals, value = pattern.rpartition("=")
        value = value.lstrip("\\)").removesuffix("$")
        if not equals or value not in (".*", ".+", ".\\+", "..*") or "&" in replacement:
            continue
        if is_narrowed or not _names_some_keys(name):
            return True
    return False


def _names_some_keys(pattern: str) -> bool:
    """Return whether a pattern spells a word out, and so leaves other keys' lines alone."""
    outside_sets = "".join(piece.rpartition("]")[2] for piece in pattern.split("["))
    for escape in _NAME_ESCAPES:
        outside_sets = outside_sets.replace(escape, "")
    return any(character.isalpha() for character in outside_sets)


def variables_listed(run: "ProgramRun") -> list[str] | None:
    """Return the variables that the run lists: `["*"]` for all, and None if it lists none."""
    args = run.argv[1:]
    if run.name == "printenv":
        return parse(args, "").operands or ["*"]
    if run.name in _AWKS and 'ENVIRON["' in run.source and "print" in run.source:
        return [piece.partition('"')[0] for piece in run.source.split('ENVIRON["')[1:]]
    if run.name == "env":
        options = programs.options_of(run)
        starts_nothing = all("=" in operand for operand in options.operands)
        if starts_nothing and not options.has("-i", "-S", "--help", "--version"):
            return ["*"]
    if run.name in ("export", "declare", "typeset"):
        options = parse(args, "")
        if options.has("-p"):
            return options.operands or ["*"]
        if run.source.split()[1:] in ([], ["-x"]):
            return ["*"]
    if run.name == "set" and not args:
        return ["*"]
    return None
