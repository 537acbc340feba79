"""Labelled pairs, from CSV or JSON as people and spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ratchet.errors import RatchetError
from ratchet.files import inputs

MATCH = "match"
NO_MATCH = "no match"
SKIP = "skip"
ENOUGH = 40

_LABELS = {
    **dict.fromkeys(("match", "m", "yes", "y", "true", "1", "1.0", "same"), MATCH),
    **dict.fromkeys(("nomatch", "nonmatch", "no", "n", "false", "0", "0.0", "different"), NO_MATCH),
    **dict.fromkeys(("skip", "s"), SKIP),
}
_LABEL_COLUMNS = ("label", "match", "ismatch", "same", "duplicate", "isduplicate", "expected")
_NO_HEADER = "no header row names the two sides. Add one, such as `a,b,label`"
_SIDES = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"), ("source", "target"))


class Pair(NamedTuple):
    a: str
    b: str
    label: str | None


class _Columns(NamedTuple):
    a: dict[str, int]
    b: dict[str, int]
    label: int | None


def label_of(word: str) -> str | None:
    return _LABELS.get(_bare(word).rstrip("."))


def read(path: Path) -> list[Pair]:
    """Return the pairs in a CSV or JSON file. Refuse a file that is malformed or has none."""
    data = inputs.read_bytes(path)
    try:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook. Save it as CSV")
        content = inputs.as_text(data, str(path))
        is_json = path.suffix.lower() == ".json" or re.match(r'\s*(\[\s*[\[{]|\{\s*")', content)
        read_pairs = _from_json if is_json else _from_csv
        pairs = list(read_pairs(content))
        if not pairs:
            raise ValueError("it holds no pairs. Add some")
    except json.JSONDecodeError as error:
        raise RatchetError(f"{path} is not JSON: {error}. Correct that.") from None
    except (ValueError, csv.Error) as error:
        raise RatchetError(f"{path}: {error}.") from None
    return pairs


def as_json(pairs: Sequence[Pair]) -> str:
    return json.dumps([pair._asdict() for pair in pairs], indent=2, ensure_ascii=False) + "\n"


def _from_json(content: str) -> Iterator[Pair]:
    items = json.loads(content)
    if isinstance(items, dict):
        items = items.get("pairs")
    if not isinstance(items, list):
        raise ValueError('it is not a list. Write it as [{"a": …, "b": …, "label": …}]')
    for number, item in enumerate(items, 1):
        if isinstance(item, list) and len(item) in (2, 3):
            item = dict(zip(Pair._fields, item, strict=False))
        columns = None
        if isinstance(item, dict):
            columns = _columns(list(item))
        if not columns:
            raise ValueError(f"item {number} is not a pair. Give it the keys a, b and label")
        yield _pair([_cell(value) for value in item.values()], columns, f"item {number}")


def _cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def _from_csv(content: str) -> Iterator[Pair]:
    lines = content.split("\n")
    # The header shows which delimiter is used. Any lines above it are a title.
    for start, line in enumerate(lines[:50]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [cell.strip() for cell in cells]
            columns = _columns(header)
            if columns:
                return _rows("\n".join(lines[start:]), start, delimiter, header, columns)
            if len(header) > 2 and all(header) and label_of(header[-1]):
                raise ValueError(_NO_HEADER)  # This is a row of data, not a title to skip.
    raise ValueError(_NO_HEADER)


def _rows(
    table: str, above: int, delimiter: str, header: list[str], columns: _Columns
) -> Iterator[Pair]:
    for number, row in _records(table, above, delimiter):
        cells = [cell.strip() for cell in row]
        where = f"line {number}"
        if any(cells[len(header) :]):
            raise ValueError(f"{where} has too many cells. Quote those that hold {delimiter!r}")
        if any(cells) and cells != header:
            yield _pair(cells + [""] * len(header), columns, where)


def _records(table: str, above: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line on which it starts."""
    # People pad cells, and a strict reader refuses a space after a closing quote.
    table = re.sub(rf'(?m)(?<!")((?:"")*") +(?={re.escape(delimiter)}|$)', r"\1", table)
    reader = csv.reader(io.StringIO(table), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            yield number, row
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {number} has a quote that is not closed at the end of its cell ({error}). "
            'Close it, and write a quote inside a cell as ""'
        ) from None


def _columns(header: list[str]) -> _Columns | None:
    names = [_bare(cell) for cell in header]
    label = next((names.index(name) for name in _LABEL_COLUMNS if name in names), None)
    for left, right in _SIDES:
        a = _side(header, left)
        b = _side(header, right)
        if a and a.keys() == b.keys():
            return _Columns(a, b, label)
    others = [i for i, name in enumerate(names) if name not in ("", "id") and i != label]
    # A row of data may end in `match` too, so that word alone does not make a header.
    if label is not None and len(others) == 2 and not label_of(names[label]):
        return _Columns({"": others[0]}, {"": others[1]}, label)
    return None


def _side(header: list[str], mark: str) -> dict[str, int]:
    """Return one side's columns, such as `name_a`, keyed by the rest of their names."""
    fields = {}
    for index, cell in enumerate(header):
        words = [w.lower() for w in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", cell)]
        if mark in words[:1] + words[-1:]:
            words.remove(mark)
            fields[" ".join(words)] = index
    return fields


def _pair(cells: list[str], columns: _Columns, where: str) -> Pair:
    a = _side_text(cells, columns.a)
    b = _side_text(cells, columns.b)
    if not (a and b):
        raise ValueError(f"{where} has only one side of a pair. Complete it, or remove it")
    word = "" if columns.label is None else cells[columns.label]
    if word and not label_of(word):
        raise ValueError(f"{where} has the label {word[:40]!r}. Write match, no match or skip")
    return Pair(a, b, label_of(word))


def _side_text(cells: list[str], side: dict[str, int]) -> str:
    """Join one side's cells. If it has several columns, each value gets its column's name."""
    parts = []
    for field, index in sorted(side.items()):
        if not cells[index]:
            continue
        if len(side) > 1:
            parts.append(f"{field}: {cells[index]}")
        else:
            parts.append(cells[index])
    return "; ".join(parts)


def _bare(word: str) -> str:
    return re.sub(r"[\s_?*`-]", "", word.lower())
