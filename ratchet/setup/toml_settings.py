"""Change one table of a host's TOML settings, keeping every other line and every comment."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from ratchet.files import text
from ratchet.setup.host_settings import refuse, source_of


def read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(source_of(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        refuse(path, f"is not valid TOML ({error})")


def with_table(path: Path, parent: str, name: str, table: dict[str, Any] | None) -> bytes:
    """The file's content with `[parent.name]` replaced, or with None, left out."""
    data = path.read_bytes() if path.exists() else b""
    rest = _without_table(text.decode(data), parent, name).rstrip("\n")
    added = tomli_w.dumps({parent: {name: table}}).rstrip("\n") if table else ""
    source = "\n".join(f"{part}\n" for part in (rest, added) if part)

    # Lines are a rough way to read TOML, so the parser confirms that nothing else has changed.
    wanted = read(path)
    try:
        result = tomllib.loads(source)
    except tomllib.TOMLDecodeError:
        result = None
    if result is None or _split(result, parent, name) != (_split(wanted, parent, name)[0], table):
        refuse(path, f"does not keep each of its {parent} under a [{parent}.NAME] heading")
    return source.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()


def _without_table(source: str, parent: str, name: str) -> str:
    heading = re.compile(rf"""\s*\[\s*{parent}\s*\.\s*["']?{name}["']?\s*[].]""")
    kept, is_inside = [], False
    for line in source.split("\n"):
        if line.lstrip().startswith("["):
            is_inside = bool(heading.match(line))
        if not is_inside or line.lstrip().startswith("#"):
            kept.append(line)
    return "\n".join(kept)


def _split(settings: dict[str, Any], parent: str, name: str) -> tuple[dict[str, Any], Any]:
    """All but the table, and the table."""
    siblings = dict(settings.get(parent, {}))
    table = siblings.pop(name, None)
    return settings | {parent: siblings}, table
