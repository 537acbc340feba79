"""Change one table of a user's TOML, keeping every comment and all other settings."""

import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Table

from ratchet.files import text

_MOST_ON_ONE_LINE = 2
_REMOVED = "ratchet removes this heading"


class CannotEdit(ValueError):
    """The text is not valid TOML, or is laid out so that the edit would change something else."""


def with_values(source: str, table: Sequence[str], values: Mapping[str, Any]) -> str:
    """Return the text with these keys set in a table, which is added if need be.

    `table` is the path of names that leads to it. A value of None removes its key.
    """
    try:
        wanted = tomllib.loads(source)
        _update(_table_at(wanted, table), values)
        if wanted == tomllib.loads(source):
            return source
        document = tomlkit.parse(_with_heading(source, table))
        _update(_table_at(document, table), values)
        return _confirmed(tomlkit.dumps(document), wanted)
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise CannotEdit(str(error)) from None


def without_table(source: str, table: Sequence[str]) -> str:
    """Return the text without a table. Comments on lines of their own stay."""
    try:
        wanted = tomllib.loads(source)
        _table_at(wanted, table[:-1]).pop(table[-1], None)
        document = tomlkit.parse(source)
        _remove(document, table)
        lines = tomlkit.dumps(document).split("\n")
        rest = "\n".join(line for line in lines if _REMOVED not in line).rstrip("\n")
        if rest:
            rest += "\n"
        # A parent that had no heading of its own is gone with its last child.
        return _confirmed(rest, wanted, implied=table[:-1])
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise CannotEdit(str(error)) from None


def saved_like(original: bytes, source: str) -> bytes:
    """Return edited text in the original's encoding, with its byte order mark and line ends."""
    encoding = text.encoding_of(original)
    saved = original.decode(encoding, "replace")
    if "\r\n" in saved:
        source = source.replace("\n", "\r\n")
    if saved.startswith("\ufeff"):
        source = "\ufeff" + source
    return source.encode(encoding, "replace")


def assignment(key: str, value: str) -> str:
    """Return the line that sets a key to a text."""
    return tomlkit.dumps({key: value}).rstrip("\n")


def _table_at(document: Any, path: Sequence[str]) -> Any:
    """Return the table at a path, adding any that is missing."""
    for name in path:
        document = document.setdefault(name, {})
        if not isinstance(document, dict):
            raise CannotEdit(f"`{name}` is not a table")
    return document


def _with_heading(source: str, table: Sequence[str]) -> str:
    """Add the table's heading at the end, unless the file already defines that table.

    Left to add it above a sub-table, tomlkit would repeat the comment on that one's heading.
    """
    heading = f"[{'.'.join(table)}]\n"
    if not source.strip():
        return heading
    source = source.removesuffix("\n") + "\n"
    extended = f"{source}\n{heading}"
    try:
        tomllib.loads(extended)
    except tomllib.TOMLDecodeError:
        return source
    return extended


def _update(table: Any, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        present = table.get(key)
        if value is None:
            table.pop(key, None)
        elif isinstance(present, list) and isinstance(value, list):
            _update_list(present, value)
        elif isinstance(value, list) and len(value) > _MOST_ON_ONE_LINE:
            array = tomlkit.array()
            array.extend(value)
            table[key] = array.multiline(True)
        elif present != value:
            table[key] = value


def _update_list(present: list[Any], wanted: list[Any]) -> None:
    """Change a list in place, which keeps its layout and the comments on the items that stay."""
    for index, item in enumerate(wanted):
        while index < len(present) and present[index] != item:
            del present[index]
        if index == len(present):
            present.append(item)
    while len(present) > len(wanted):
        del present[len(present) - 1]


def _remove(container: Container, path: Sequence[str]) -> None:
    """Remove what lies at a path, or with no path, all the container's keys.

    tomlkit files the comments above a heading under the table before it, so deleting a table
    would take the next one's comments along. It is emptied instead, and its heading is marked.
    """
    for key, item in list(container.body):
        if key is None or (path and key.key != path[0]):
            continue
        if len(path) > 1:
            if isinstance(item, Table | InlineTable):
                _remove(item.value, path[1:])
        elif isinstance(item, Table):
            _remove(item.value, ())
            item.comment(_REMOVED)
        elif key in container:
            container.remove(key)


def _confirmed(edited: str, wanted: dict[str, Any], implied: Sequence[str] = ()) -> str:
    """Return the edited text, once a second parser has found exactly the wanted settings in it."""
    found = tomllib.loads(edited)
    _table_at(found, implied)
    if found != wanted:
        raise CannotEdit("the edit would change other settings")
    return edited
