"""Matches a parsed command against `program` rules. `config/programs.py` builds their data.

A rule need not list a program's options. A word that follows an unknown option may be its value or
not, so a subcommand is looked for both ways.
"""

from ratchet.guard.call import ASK, BLOCK, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ratchet.guard.call import Call
    from ratchet.shell import ProgramRun

    Conditions = dict[str, Any]
    # The spellings of an option or a variable, and patterns for its value.
    Setting = tuple[list[str], list[str]]

_ANY_WORDS = ["..."]
_SWITCHED_OFF = ("false", "none", "no", "0", "$false")
_MAX_CLUSTER = 5
_MAX_SKIPPED_WORDS = 8


class CommandLine:
    """A program's arguments, as one rule reads them. `operands` follow the subcommand."""

    def __init__(
        self,
        call: "Call",
        run: "ProgramRun",
        program: str,
        args: list[str],
        conditions: "Conditions",
    ) -> None:
        self.call = call
        self.run = run
        self.program = program
        self.args = args
        self.words: list[str] = []
        self.operands: list[str] = []
        # Each option: its name, the value after its `=`, and the argument that follows it.
        self.options: list[tuple[str, str | None, str]] = []
        # The places in `words` of those that may be an option's value.
        self._doubtful: set[int] = set()
        self._read(conditions.get("value_options", []), conditions.get("flags", []))

    def _read(self, value_options: list[str], flags: list[str]) -> None:
        waiting = self.args[::-1]
        while waiting:
            arg = waiting.pop()
            if arg == "--":
                self.words += reversed(waiting)
                return
            if not arg.startswith(("-", "+")) or len(arg) == 1:
                self.words.append(arg)
                continue
            spelling, equals, value = arg.partition("=")
            following = "".join(waiting[-1:])
            names = _names(spelling, value_options)
            if not spelling.startswith("--") and len(spelling) > 2:  # As in `-XDELETE`.
                self.options.append((arg[1], None, arg[2:]))
            attached = value if equals else None
            self.options += [(name, attached, following) for name in names]
            if equals or not following or following.startswith("-") or names[-1] in flags:
                continue
            if names[-1] in value_options or arg == "-h":
                waiting.pop()
            else:
                self._doubtful.add(len(self.words))

    def has(self, *names: str) -> bool:
        """Return whether one of the options is on. `--dry-run=none` is not."""
        return any(
            name in names and (value or "").lower() not in _SWITCHED_OFF
            for name, value, _ in self.options
        )

    def values(self, *names: str) -> list[str]:
        """Return each value of these options: the text after `=`, or else the next argument."""
        found = []
        for name, value, following in self.options:
            if value is None:
                value = following
            if name in names:
                found.append(value)
        return found

    def asks_for_help(self) -> bool:
        if self.has("help", "?") or "/?" in self.words:
            return True
        if self.words and "help" in (self.words[0], self.words[-1]):
            return True
        # With a word after it, `-h` names a host.
        return "-h" in self.args and any(value[:1] in ("", "-") for value in self.values("h"))

    def end_of(self, subcommand: list[list[str]]) -> int | None:
        """Return how many words the subcommand takes up, or None if they are not its words."""
        places = [0]
        is_loose = False
        for patterns in subcommand:
            if patterns == _ANY_WORDS:
                places = list(range(places[0], places[0] + _MAX_SKIPPED_WORDS))
                is_loose = True
                continue
            reached = set()
            for at in places:
                while at < len(self.words):
                    is_doubtful = at in self._doubtful
                    if not (is_loose and is_doubtful) and fits(self.words[at], patterns):
                        reached.add(at + 1)
                    if not is_doubtful:
                        break
                    at += 1
            if not reached:
                return None
            places = sorted(reached)
            is_loose = False
        return places[0]


def verdicts(
    call: "Call", run: "ProgramRun", program: str, args: list[str], rules: "list[dict[str, Any]]"
) -> "Iterator[Verdict]":
    for rule in rules:
        if matches(CommandLine(call, run, program, args, rule["conditions"]), rule["conditions"]):
            action = rule["action"]
            if run.remote and action == BLOCK:
                # What would happen on another machine is not known well enough to block it.
                action = ASK
            yield Verdict(rule["id"], action, rule["message"])


def matches(command: CommandLine, conditions: "Conditions") -> bool:
    """Return whether a command meets a rule's conditions. This also sets `command.operands`."""
    ends = [command.end_of(subcommand) for subcommand in conditions.get("subcommand", [[]])]
    found = [end for end in ends if end is not None]
    if not found or command.asks_for_help():
        return False
    if any(command.end_of(words) for words in conditions.get("unless_subcommand", [])):
        return False
    command.operands = command.words[found[0] :]
    if "operands" in conditions and not _has_operand(command, conditions["operands"]):
        return False
    if _has_operand(command, conditions.get("unless_operands", [])):
        return False
    for key, holds in (("options", _has_option), ("env", _has_variable), ("check", _passes)):
        if not all(holds(command, wanted) for wanted in conditions.get(key, [])):
            return False
        if any(holds(command, unwanted) for unwanted in conditions.get(f"unless_{key}", [])):
            return False
    return True


def fits(word: str, patterns: "list[str] | tuple[str, ...]") -> bool:
    """Return whether the word, in any case, matches one of the patterns. `*` is any text."""
    word = word.lower()
    for pattern in patterns:
        start, star, _ = pattern.partition("*")
        if word == pattern:
            return True
        if star and word.startswith(start):
            from ratchet.files import wildcard

            if wildcard.matches("*".join(map(wildcard.escape, pattern.split("*"))), word):
                return True
    return False


def _names(spelling: str, value_options: list[str]) -> list[str]:
    """Return the options that one argument may give: `-rf` is `rf`, or else `r` and `f`."""
    name = spelling.lstrip("-+")
    if len(name) == 1:
        return [name]
    names = [name.lower()]
    is_long = spelling.startswith("--") or names[0] in value_options
    is_parameter = len(name) > 3 and name.istitle()  # PowerShell's, such as `-Force`.
    if is_long or is_parameter or len(name) > _MAX_CLUSTER or not name.isalnum():
        return names
    for letter in name[:-1]:
        if letter in value_options:  # The rest is its value.
            return [*names[1:], letter, names[0]]
        names.append(letter)
    return [*names, name[-1]]


def _has_operand(command: CommandLine, patterns: list[str]) -> bool:
    return any(fits(operand, patterns) for operand in command.operands)


def _has_option(command: CommandLine, option: "Setting") -> bool:
    names, patterns = option
    if not patterns:
        return command.has(*names)
    return any(fits(value, patterns) for value in command.values(*names))


def _has_variable(command: CommandLine, variable: "Setting") -> bool:
    names, patterns = variable
    for name in names:
        # Rake and make also take an assignment as an argument.
        given = [word[len(name) + 1 :] for word in command.words if word.startswith(f"{name}=")]
        value = given[-1] if given else command.run.state.text(name)
        if fits(value, patterns):
            return True
    return False


def _passes(command: CommandLine, check: str) -> bool:
    module = __import__(f"ratchet.guard.checks.{check.replace('-', '_')}", fromlist=["holds"])
    return bool(module.holds(command))
