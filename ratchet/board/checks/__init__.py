"""The one answer to "what are this repo's checks?": `GATES.md`, or else what is detected.

Nothing is run to find out. `board.runner` runs them.
"""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ratchet import project
from ratchet.board.checks import lines, table
from ratchet.board.checks.lines import FILE, MalformedGates
from ratchet.project.tree import ProjectFiles

Kind = Literal["lint", "types", "test", "other"]

# A gate's kind goes by its name. The first match wins, so `lint tests` is a lint.
_KINDS: dict[Kind, str] = {
    "other": r"\b(?:install|setup|build)\b",
    "lint": r"lint|format|\bfmt\b|style",
    "types": r"\btyp(?:e|ing)",
    "test": r"\b(?:py|vi|unit)?test|\b(?:r?specs?|unit|e2e|jest)\b",
}


class Check(NamedTuple):
    """A shell command for the checkout's root, which passes if it exits 0."""

    name: str
    kind: Kind
    command: str


def find(
    tree: ProjectFiles,
    *,
    test_command: str | None = None,
    on_malformed: Callable[[MalformedGates], object] | None = None,
) -> list[Check]:
    """Return a checkout's checks, in the order in which they run.

    `test_command` takes the place of the tests. A `GATES.md` that cannot be followed raises
    `MalformedGates`, unless `on_malformed` is given: then that is told, and checks are detected.
    """
    try:
        found = _declared(tree)
    except MalformedGates as error:
        if on_malformed is None:
            raise
        on_malformed(error)
        found = None
    if found is None:
        found = detect(tree)
    if test_command:
        others = [check for check in found if check.kind != "test"]
        return [*others, Check("test", "test", test_command)]
    return found


def from_gates(source: str) -> list[Check]:
    """Return the checks in the text of a `GATES.md`, such as a base branch's. TODO is no check."""
    gates = table.read(lines.visible(source))
    return [Check(gate.name, _kind(gate.name), gate.command) for gate in gates if not gate.is_todo]


def detect(tree: ProjectFiles) -> list[Check]:
    """Return the checks that the project's manifests imply, the quickest kinds first."""
    found = project.detect(tree)
    by_kind: dict[Kind, list[str]] = {
        "lint": found.lints,
        "types": found.type_checks,
        "test": found.tests,
    }
    checks = []
    for kind, commands in by_kind.items():
        for number, command in enumerate(commands, 1):
            name: str = kind
            if len(commands) > 1:
                name = f"{kind}-{number}"
            checks.append(Check(name, kind, command))
    return checks


def tests_as_command(checks: Iterable[Check]) -> str:
    """Return one command that runs the tests among these checks; empty if there are none."""
    commands = [check.command for check in checks if check.kind == "test"]
    if len(commands) == 1:
        return commands[0]
    return " && ".join(map(_grouped, commands))


def _grouped(command: str) -> str:
    """Put a command in a subshell if its `;`, `||`, `cd` or comment could affect the next."""
    if re.search(r"[;#]|\|\||^(?:cd|exit|exec)\b|&& *cd\b", command):
        if "#" in command:
            return f"({command}\n)"  # On the same line, the bracket would be part of the comment.
        return f"( {command} )"
    return command


def _declared(tree: ProjectFiles) -> list[Check] | None:
    """Return the checks in the checkout's `GATES.md`; None if it has no such file."""
    if not tree.has(FILE):
        return None
    root = os.path.realpath(tree.checkout.root)
    path = os.path.relpath(os.path.realpath(os.path.join(root, FILE)), root)
    # A stranger's repo may link the name to a device, a secret or a file elsewhere.
    if path.startswith(os.pardir + os.sep) or not tree.size(path.replace(os.sep, "/")):
        raise MalformedGates(
            f"{FILE} is empty, or is not a file of this repo. Write one, or remove it."
        )
    try:
        data = Path(root, path).read_bytes()
    except OSError as error:
        raise MalformedGates(f"{FILE} cannot be read: {error.strerror}. Fix that.") from None
    return from_gates(lines.decoded(data))


def _kind(name: str) -> Kind:
    words = name.lower().replace("_", " ")
    for kind, pattern in _KINDS.items():
        if re.search(pattern, words):
            return kind
    return "other"
