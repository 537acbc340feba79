"""The built-in `program` rules: TOML files in the format of users' rule files.

Importing `tomllib` costs more than a whole hook may, so a pack is cached as plain data, apart for
each of its programs. A rule is unpacked only if the command has a word that it requires.
"""

import marshal
import os

from ratchet import config, fast_startup, home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ratchet.guard.call import Call, Verdict
    from ratchet.shell import ProgramRun

    Rule = dict[str, Any]
    # The words that a rule requires, and the rule itself, still packed.
    Entry = tuple[tuple[str, ...], bytes]

_FOLDER = os.path.dirname(__file__)
_BUILDER = os.path.join(os.path.dirname(config.__file__), "programs.py")
_loaded: "dict[tuple[str, str], list[Entry]]" = {}


def verdicts(
    pack: str, call: "Call", run: "ProgramRun", program: str, args: list[str], skipped: list[str]
) -> "Iterator[Verdict]":
    rules = [rule for rule in load(pack, program, args) if rule["id"] not in skipped]
    if rules:
        from ratchet.guard import matching

        yield from matching.verdicts(call, run, program, args, rules)


def load(pack: str, program: str, args: list[str]) -> "list[Rule]":
    """Return the pack's rules that may match a program with these arguments."""
    if (pack, program) not in _loaded:
        _loaded[pack, program] = _entries(pack, program)
    words = ["", *map(str.lower, args)]
    return [
        marshal.loads(rule)
        for starts, rule in _loaded[pack, program]
        if any(word.startswith(starts) for word in words)
    ]


def read(pack: str) -> "list[Rule]":
    """Parse a pack, and return all its rules with their examples."""
    import tomllib

    from ratchet.config import rules

    with open(path(pack), "rb") as file:
        return [rules.build(table, inline=False) for table in tomllib.load(file)["rules"]]


def path(pack: str) -> str:
    return f"{_FOLDER}{os.sep}{pack}.toml"


def _entries(pack: str, program: str) -> "list[Entry]":
    stamp = [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, (path(pack), _BUILDER))]
    cached = fast_startup.thaw(home.read("cache", "packs", f"{pack}.{program}"))
    if cached and cached["stamp"] == stamp:
        return list(cached["entries"])
    programs = _by_program(pack)
    try:
        for name, entries in programs.items():
            frozen = fast_startup.freeze({"stamp": stamp, "entries": entries})
            home.write("cache", "packs", f"{pack}.{name}", data=frozen)
    except OSError:
        pass  # An unwritable cache only costs time.
    return programs.get(program, [])


def _by_program(pack: str) -> "dict[str, list[Entry]]":
    """Return each program's entries, with messages that name that program."""
    from ratchet.config.programs import required_starts

    programs: dict[str, list[Entry]] = {}
    for rule in read(pack):
        names = rule["conditions"].pop("program")
        starts = required_starts(rule["conditions"])
        for name in names:
            needed = {key: rule[key] for key in ("id", "action", "conditions")}
            needed["message"] = rule["message"].replace("This command", f"This `{name}` command")
            programs.setdefault(name, []).append((starts, marshal.dumps(needed)))
    return programs
