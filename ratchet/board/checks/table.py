"""The table of gates. A row that is in doubt is an error: a gate must never drop out unseen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet.board.checks.lines import FILE, MalformedGates, error
from ratchet.files.markdown import MarkdownLine, plain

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


def read(lines: list[MarkdownLine]) -> list[Gate]:
    """Return the gates of every such table, top to bottom. At least one has a command."""
    header = next(filter(_is_header, lines), None)
    if header is None:
        raise MalformedGates(f"{FILE} has no table of gates. Add one headed `{HEADER}`.")
    gates = [_gate(row) for row in _rows(lines[header.number :])]
    if not gates:
        raise error(header, "the table has no rows. Add one for each check.")
    if all(gate.is_todo for gate in gates):
        raise error(header, "every gate is still TODO, so nothing is checked. Give one a command.")
    return gates


def _rows(lines: list[MarkdownLine]) -> Iterator[MarkdownLine]:
    """Yield the gates' rows. Blank lines, headings and repeated headers may stand between them."""
    after_gap = after_prose = after_heading = in_other_table = False
    for line, following in zip(lines, [*lines[1:], MarkdownLine(0, "")], strict=False):
        cells = _cells(line)
        if line.level:
            after_gap = after_heading = True
            after_prose = in_other_table = False
        elif not line.text:
            after_gap = True
        elif _is_header(line):
            after_gap = after_prose = after_heading = in_other_table = False
        elif _is_rule(line) or not any(cells):
            continue
        elif after_gap and _is_rule(following) and not _looks_like_gate(cells):
            if {"gate", "command"} <= set(map(plain, cells)):
                raise error(line, f"these gates would not run. Head the table `{HEADER}`.")
            after_gap = False
            in_other_table = True
        elif in_other_table:
            if after_gap and _looks_like_gate(cells):
                raise error(line, f"this row is in no table of gates. Put `{HEADER}` above it.")
        elif after_heading:
            is_row = line.text.startswith("|") and len(cells) >= len(_COLUMNS) - 1
            if is_row or _looks_like_gate(cells):
                after_gap = after_heading = False
                yield line
        elif _is_prose(line, after_gap):
            after_gap = after_prose = True
        elif after_prose:
            raise error(line, "text cuts this row off from the table. Move the text below it.")
        else:
            after_gap = False
            yield line


def _is_header(line: MarkdownLine) -> bool:
    return list(map(plain, _cells(line))) == _COLUMNS


def _looks_like_gate(cells: list[str]) -> bool:
    return len(cells) == len(_COLUMNS) and cells[0].rstrip(".").isdigit()


def _is_prose(line: MarkdownLine, after_gap: bool) -> bool:
    cells = _cells(line)
    if line.text.startswith("|") or _looks_like_gate(cells):
        return False
    return after_gap or len(cells) == 1


def _is_rule(line: MarkdownLine) -> bool:
    marks = set(line.text) - set("|: \t")
    return "|" in line.text and bool(marks) and marks <= _DASHES


def _cells(line: MarkdownLine) -> list[str]:
    cells = [""]
    for piece in _PIECE.finditer(line.text):
        if piece[0] == "|":
            cells.append("")
        else:
            cells[-1] += piece[0]
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    if line.text.startswith("|"):
        cells.pop(0)
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _gate(row: MarkdownLine) -> Gate:
    cells = _cells(row)
    if len(cells) != len(_COLUMNS):
        raise error(
            row,
            f"a row has 4 cells, and this has {len(cells)}. "
            "Keep it on one line, with its command in one pair of backticks.",
        )
    gate = Gate(cells[1].strip("*` "), _unquoted(cells[2]), row.number)
    if not gate.name:
        raise error(row, "the gate has no name. Give it one.")
    if gate.is_todo:
        return gate
    if not gate.command.strip("` ") or gate.command.startswith("#") or "\0" in gate.command:
        raise error(
            row, f"{gate.name} has no command. Give it one, or write `TODO: what is needed`."
        )
    if gate.command == cells[2] and "`" in gate.command:
        # The shell would run what is in the backticks, and then run what that printed.
        raise error(row, "only part of the command is in backticks. Put one pair round all of it.")
    return gate


def _unquoted(cell: str) -> str:
    span = re.match(_CODE, cell)
    if span and span.end() == len(cell):
        return span["code"].strip()
    return cell
