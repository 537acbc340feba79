"""The built-in `program` rules: TOML files in the format of users' rule files.

Importing `tomllib` costs more than a whole hook may, so a pack is cached as plain data, apart for
each of its programs.
"""

import marshal
import os

from ratchet import config, home, lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Rule = dict[str, Any]

_FOLDER = os.path.dirname(__file__)
_BUILDER = os.path.join(os.path.dirname(config.__file__), "programs.py")
_loaded: dict[str, dict[str, bytes]] = {}


def load(pack: str, program: str) -> "list[Rule]":
    """Return the pack's rules for one program."""
    if pack not in _loaded:
        _loaded[pack] = _by_program(pack)
    if program not in _loaded[pack]:
        return []
    rules: list[Rule] = marshal.loads(_loaded[pack][program])
    return rules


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

    grouped: dict[str, list[Rule]] = {}
    for rule in read(pack):
        needed = {key: rule[key] for key in ("id", "action", "message", "conditions")}
        for program in rule["conditions"].pop("program"):
            grouped.setdefault(program, []).append(needed)
    programs = {program: marshal.dumps(rules) for program, rules in grouped.items()}
    try:
        home.write("cache", "packs", pack, data=lean.freeze({"stamp": stamp, "programs": programs}))
    except OSError:
        pass  # An unwritable cache only costs time.
    return programs
