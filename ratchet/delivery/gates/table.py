"""The table of gates. A row that is in doubt is an error: a gate must never drop out unseen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet.delivery.gates.lines import FILE, Line, Malformed, heading, plain

HEADER = "| Order | Gate | Command | Pass condition |"

_COLUMNS = ["order", "gate", "command", "pass condition"]
_CODE = r"(?<!`)(?P<ticks>`+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
_PIECE = re.compile(rf"\\[|`]|{_CODE}|`+|.")
_DASHES = set("-\u2013\u2014")
_TODO = re.compile(r"[\s*_`]*TODO[*_]*:", re.I)


class Gate(NamedTuple):
    name: str
    command: str
    line: int

    @property
    def is_todo(self) -> bool:
        return bool(_TODO.match(self.command))


def read(lines: list[Line]) -> list[Gate]:
    """The gates of the first such table, top to bottom. At least one of them has a command."""
    header = next((line for line in lines if list(map(plain, _cells(line))) == _COLUMNS), None)
    if header is None:
        raise Malformed(f"{FILE} has no table of gates. Add one headed `{HEADER}`.")
    gates = [_gate(row) for row in _rows(lines[header.number :])]
    if not gates:
        raise header.error("the table has no rows. Add one for each check.")
    if all(gate.is_todo for gate in gates):
        raise header.error("every gate is still TODO, so nothing is checked. Give one a command.")
    return gates


def _rows(lines: list[Line]) -> Iterator[Line]:
    """A blank line does not end the table: the next heading or the next table does."""
    after_gap = after_prose = False
    for line, following in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        if heading(line) or (after_gap and line.text and _is_rule(following)):
            return
        if not line.text:
            after_gap = True
        elif not line.text.startswith("|") and (after_gap or len(_cells(line)) == 1):
            after_gap = after_prose = True
        elif after_prose:
            raise line.error("text cuts this row off from the table. Move the text below it.")
        elif any(_cells(line)) and not _is_rule(line):
            after_gap = False
            yield line


def _is_rule(line: Line) -> bool:
    marks = set(line.text) - set("|: \t")
    return "|" in line.text and bool(marks) and marks <= _DASHES


def _cells(line: Line) -> list[str]:
    cells = [""]
    for piece in _PIECE.finditer(line.text):
        if piece[0] == "|":
            cells.append("")
        else:
            cells[-1] += piece[0]
    inner = cells[line.text.startswith("|") : -1 if len(cells) > 1 and not cells[-1] else None]
    return [cell.strip().replace("\\|", "|") for cell in inner]


def _gate(row: Line) -> Gate:
    cells = _cells(row)
    if len(cells) != len(_COLUMNS):
        raise row.error(
            f"a row has 4 cells, and this has {len(cells)}. "
            "Keep it on one line, with its command in one pair of backticks."
        )
    gate = Gate(cells[1].strip("*` "), _unquoted(cells[2]), row.number)
    if not gate.name:
        raise row.error("the gate has no name. Give it one.")
    if gate.is_todo:
        return gate
    if not gate.command.strip("` ") or gate.command.startswith("#") or "\0" in gate.command:
        raise row.error(
            f"{gate.name} has no command. Give it one, or write `TODO: what is needed`."
        )
    if gate.command == cells[2] and "`" in gate.command:
        # The shell would run what is in the backticks, and then run what that printed.
        raise row.error("only part of the command is in backticks. Put one pair round all of it.")
    return gate


def _unquoted(cell: str) -> str:
    span = re.match(_CODE, cell)
    return span["code"].strip() if span and span.end() == len(cell) else cell
