"""The built-in `program` rules: TOML files in the format of users' rule files.

Importing `tomllib` costs more than a whole hook may, so a pack is cached as plain data, apart for
each of its programs. A rule is unpacked only if the command has a word that it requires.
"""

import marshal
import os

from ratchet import config, home, lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ratchet.guard.call import Call, Verdict
    from ratchet.shell import Run

    Rule = dict[str, Any]

_FOLDER = os.path.dirname(__file__)
_BUILDER = os.path.join(os.path.dirname(config.__file__), "programs.py")
_loaded: dict[str, dict[str, bytes]] = {}


def verdicts(
    pack: str, call: "Call", run: "Run", program: str, args: list[str], skipped: list[str]
) -> "Iterator[Verdict]":
    rules = [rule for rule in load(pack, program, args) if rule["id"] not in skipped]
    if rules:
        from ratchet.guard import matching

        yield from matching.verdicts(call, run, program, args, rules)


def load(pack: str, program: str, args: list[str]) -> "list[Rule]":
    """Return the pack's rules that may match a program with these arguments."""
    if pack not in _loaded:
        _loaded[pack] = _by_program(pack)
    if program not in _loaded[pack]:
        return []
    words = ["", *map(str.lower, args)]
    return [
        marshal.loads(rule)
        for starts, rule in marshal.loads(_loaded[pack][program])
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


def _by_program(pack: str) -> dict[str, bytes]:
    stamp = [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, (path(pack), _BUILDER))]
    cached = lean.thaw(home.read("cache", "packs", pack))
    if cached and cached["stamp"] == stamp:
        return dict(cached["programs"])

    from ratchet.config.programs import required_starts

    grouped: dict[str, list[tuple[tuple[str, ...], bytes]]] = {}
    for rule in read(pack):
        needed = {key: rule[key] for key in ("id", "action", "message", "conditions")}
        names = rule["conditions"].pop("program")
        entry = (required_starts(rule["conditions"]), marshal.dumps(needed))
        for program in names:
            grouped.setdefault(program, []).append(entry)
    programs = {program: marshal.dumps(rules) for program, rules in grouped.items()}
    try:
        home.write("cache", "packs", pack, data=lean.freeze({"stamp": stamp, "programs": programs}))
    except OSError:
        pass  # An unwritable cache only costs time.
    return programs
