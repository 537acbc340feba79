"""`.ratchet-install.json`: what was chosen, and the hash of all that was written.

Anyone who can commit can write it, so it is believed only about paths that an install could own.
"""

import hashlib
import json
import re
from typing import Any, NamedTuple

from ratchet.delivery.install import workflows
from ratchet.delivery.install.places import Obstructed, Place
from ratchet.errors import RatchetError
from ratchet.files import text

NAME = ".ratchet-install.json"
PROFILES = ("core", "herd", "watcher", "release", "unattended-ci", "claude-plugin")
VERSION = re.compile(r"\d{1,9}(\.\d{1,9}){0,3}[\w.+-]{0,40}", re.A)

# Of these, ratchet owns only a marked block.
SHARED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".env.example", ".gitignore")
MEMORY = ("memory/USER.md", "memory/ARCHITECTURE.md", "memory/MEMORY.md")
# Written once, and the project's from then on.
GENERATED = ("GATES.md", *MEMORY)
# A path that a later release stops writing must stay here, so that it can be removed.
_WHOLE = (".ratchet-version", "plan/README.md", "plan/examples/0001-export-orders.md")
_SKILL_FILE = re.compile(r"\.(agents|claude)/skills/ratchet-[a-z]+/(SKILL\.md|agents/openai\.yaml)")
_FORMAT = 1


class Manifest(NamedTuple):
    version: str
    profiles: tuple[str, ...]
    github: bool
    source: str | None
    """Where the workflows install ratchet from."""
    files: dict[str, str]

    def as_bytes(self) -> bytes:
        fields = {"format": _FORMAT, **self._asdict(), "files": dict(sorted(self.files.items()))}
        return json.dumps(fields, indent=2).encode() + b"\n"


def digest(data: bytes) -> str:
    """Git may convert line ends on the way in or out, and that is no edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read(place: Place) -> Manifest | None:
    try:
        data = place.read(NAME)
        return None if data is None else _checked(json.loads(text.decode(data)))
    except (Obstructed, ValueError, RecursionError) as error:
        raise RatchetError(
            f"{NAME} cannot be used: {text.one_line(str(error), 200)}. "
            "Restore it from git, or delete it and run `ratchet deliver init`."
        ) from None


def _checked(fields: Any) -> Manifest:
    match fields:
        case {"format": int(number)} if number > _FORMAT:
            raise RatchetError(f"A later ratchet wrote {NAME}. Upgrade ratchet and try again.")
        case {
            "version": str(version),
            "profiles": list(profiles),
            "github": bool(github),
            "source": str() | None as source,
            "files": dict(files),
        }:
            odd = [name for name in profiles if name not in PROFILES]
            odd += [p for p, held in files.items() if not (_is_ours(p) and isinstance(held, str))]
            odd += [] if VERSION.fullmatch(version) else [version]
            if odd:
                raise ValueError(f"no install writes {odd[0]!r}")
            if source is not None and not workflows.is_source(source):
                raise ValueError("its source is not one that --source takes")
            return Manifest(version, tuple(profiles), github, source, files)
    raise ValueError("a field is missing or of the wrong type")


def _is_ours(path: str) -> bool:
    return path in (*SHARED, *GENERATED, *_WHOLE, *workflows.PATHS) or bool(
        _SKILL_FILE.fullmatch(path)
    )
