"""`.ratchet-install.json`: what was chosen, and the hash of all that was written.

Anyone who can commit can write it, so it is believed only about paths that an install could own.
"""

import hashlib
import json
import re
from typing import Any, NamedTuple

from msgspec import Struct

from ratchet.config import formats, loader
from ratchet.delivery.install import workflows
from ratchet.delivery.install.places import FileSource, Obstructed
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


class _Stored(Struct):
    version: str
    profiles: tuple[str, ...]
    github: bool
    source: str | None
    files: dict[str, str]


def digest(data: bytes) -> str:
    """Hash a file's content. Git may convert its line ends, and that is no edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read(place: FileSource) -> Manifest | None:
    """Return the manifest, or None if nothing is installed."""
    try:
        data = place.read(NAME)
        if data is None:
            return None
        # A merge may leave a path in it twice, which does no harm here.
        return _checked(formats.parse_json(formats.decode(data), allow_repeats=True))
    except (Obstructed, loader.Invalid) as error:
        problem = text.one_line(str(error), 300).removesuffix(".")
        raise RatchetError(
            f"{NAME} cannot be used: {problem}. "
            "You can restore it from git, or delete it and run `ratchet deliver init`."
        ) from None


def _checked(document: Any) -> Manifest:
    match document:
        case {"format": int(number)} if number > _FORMAT:
            raise RatchetError(f"A later ratchet wrote {NAME}. Upgrade ratchet and try again.")
    stored = loader.convert(document, _Stored)
    for profile in stored.profiles:
        if profile not in PROFILES:
            raise loader.Invalid("profiles", f"no install writes the profile {profile!r}")
    for path in stored.files:
        if not _is_ours(path):
            raise loader.Invalid("files", f"no install writes the file {path!r}")
    if not VERSION.fullmatch(stored.version):
        raise loader.Invalid("version", f"no install writes the version {stored.version!r}")
    if stored.source is not None and not workflows.is_source(stored.source):
        raise loader.Invalid("source", "its source is not one that --source takes")
    return Manifest(stored.version, stored.profiles, stored.github, stored.source, stored.files)


def _is_ours(path: str) -> bool:
    if path in (*SHARED, *GENERATED, *_WHOLE, *workflows.PATHS):
        return True
    return bool(_SKILL_FILE.fullmatch(path))
