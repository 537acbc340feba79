"""Read a TOML settings file, and replace one table in a host's."""

import tomllib
from pathlib import Path
from typing import Any

from ratchet.files import syntax_hints, toml_edit
from ratchet.setup.host_settings import refuse, source_of


def read(path: Path) -> dict[str, Any]:
    source = source_of(path)
    try:
        return tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        refuse(path, f"is not valid TOML ({error})", syntax_hints.advice(source, tomllib.loads))


def with_table(path: Path, parent: str, name: str, table: dict[str, Any] | None) -> bytes:
    """Return the file's content with `[parent.name]` replaced, or with None, left out."""
    present = read(path).get(parent, {}).get(name, {})
    try:
        if table:
            values = dict.fromkeys(present) | table
            source = toml_edit.with_values(source_of(path), (parent, name), values)
        else:
            source = toml_edit.without_table(source_of(path), (parent, name))
    except toml_edit.CannotEdit:
        refuse(path, f"does not keep each of its {parent} under a [{parent}.NAME] heading")
    if path.exists() and b"\r\n" in path.read_bytes():
        source = source.replace("\n", "\r\n")
    return source.encode()  # Hosts read only UTF-8.
