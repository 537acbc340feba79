"""The one loader for a repo's `ratchet.toml` and the machine's `config.toml`.

Files are parsed when they change and cached as plain data, because importing `tomllib` costs more
than a whole hook may. The cache holds a fingerprint of each file's bytes, not its time, so an edit
applies to the very next call.
"""

import os

from ratchet import home, lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_FILE_BYTES = 4 * 1024 * 1024


class Config:
    """Settings by dotted key (see `schema.SETTINGS`), users' rules, and what was wrong."""

    __slots__ = ("_data", "_settings", "errors", "rules", "warnings")

    def __init__(self, data: "dict[str, Any]") -> None:
        self._data = data
        self._settings = data["settings"]
        self.rules: list[dict[str, Any]] = data["rules"]
        self.errors: list[str] = data["errors"]
        self.warnings: list[str] = data["warnings"]

    def text(self, key: str) -> str:
        return str(self._settings[key])

    def number(self, key: str) -> float:
        return float(self._settings[key])

    def strings(self, key: str) -> list[str]:
        return list(self._settings[key])

    def table(self, key: str) -> "dict[str, Any]":
        return dict(self._settings[key])

    def is_given(self, key: str) -> bool:
        """Whether a config file sets the key, so that its value is not just the default."""
        return key in self._data["given"]

    def with_profile(self, profile: str) -> "Config":
        """Return this config as it would be under another guard profile."""
        settings = self._settings | {"guardrails.profile": profile}
        return Config(self._data | {"settings": settings})

    def override_notice(self) -> str:
        """Return a sentence that names the machine-wide rules which the repo overrides, if any."""
        names = self._data["overridden"]
        if not names:
            return ""
        from ratchet.files.text import one_line

        listed = one_line(", ".join(names), 1000)
        return f"This repo turns off or replaces these machine-wide rules: {listed}."

    @property
    def problems(self) -> list[str]:
        return self.errors + self.warnings


def load(repo: str | None) -> Config:
    """The config of the repo with this main checkout, or the machine's alone. Never raises."""
    name = lean.fingerprint(os.fsencode(f"{repo}\0{os.path.normpath(__file__)}"))
    cached = lean.thaw(home.read("cache", "config", name))
    if cached and all(file_state(path) == state for path, state in cached["files"].items()):
        return Config(cached)

    from ratchet.config.reader import read_all

    data = read_all(repo)
    try:
        if data["complete"]:
            home.write("cache", "config", name, data=lean.freeze(data))
    except OSError:
        pass  # An unwritable cache only costs time.
    return Config(data)


def read(repo: str | None) -> Config:
    """`load` without the cache, for a command that promises to write nothing."""
    from ratchet.config.reader import read_all

    return Config(read_all(repo))


def read_bytes(path: str) -> bytes:
    """A config file's bytes. Anything but a regular file is refused: a pipe would hang the hook."""
    if not os.path.isfile(path) and os.path.exists(path):
        raise OSError(0, "not a regular file")
    with open(path, "rb", buffering=0) as file:
        if os.fstat(file.fileno()).st_size > _MAX_FILE_BYTES:
            raise OSError(0, "larger than 4 MB")
        return file.readall()


def file_state(path: str) -> str:
    """Something that differs whenever the file reads differently."""
    try:
        return lean.fingerprint(read_bytes(path))
    except OSError as error:
        return str(error.strerror)
