"""The one loader for a repo's `ratchet.toml` and the machine's `config.toml`.

Files are parsed when they change and cached as plain data, because importing `tomllib` costs more
than a whole hook may. The cache holds a fingerprint of each file's bytes, not its time, so an edit
applies to the very next call.
"""

import os
import stat
import sys

from ratchet import fast_startup, home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace
    from typing import Any

    from ratchet.config.schema import Sections
else:
    # Only the type checker needs the declarations, and importing them would slow every hook.
    Sections = object
    SimpleNamespace = type(sys.implementation)

_MAX_FILE_BYTES = 4 * 1024 * 1024
_CACHE_FORMAT = 3
# An upgrade may add keys or read them differently, so the cache also depends on this code.
_READER_MODULES = ("schema.py", "reader.py", "rules.py", "programs.py")


class Config(Sections):
    """The settings, as in `config.guardrails.profile`, users' rules, and what was wrong."""

    def __init__(self, data: "dict[str, Any]") -> None:
        self._data = data
        self.rules: list[dict[str, Any]] = data["rules"]
        for name, values in data["settings"].items():
            setattr(self, name, SimpleNamespace(**values))

    def is_given(self, key: str) -> bool:
        """Return whether a config file sets the key, so that its value is not just the default."""
        return key in self._data["given"]

    def with_profile(self, profile: str) -> "Config":
        """Return this config as it would be under another guard profile."""
        settings = self._data["settings"]
        guardrails = settings["guardrails"] | {"profile": profile}
        return Config(self._data | {"settings": settings | {"guardrails": guardrails}})

    def override_notice(self) -> str:
        """Return a sentence that names the machine-wide rules which the repo overrides, if any."""
        return str(self._data["override_notice"])

    @property
    def errors(self) -> "list[str]":
        return [message for _key, message in self._data["errors"]]

    @property
    def warnings(self) -> "list[str]":
        return [message for _key, message in self._data["warnings"]]

    @property
    def problems(self) -> "list[str]":
        return self.errors + self.warnings

    def problems_in(self, section: str) -> "list[str]":
        """Return the errors and warnings that concern a section, such as `usage`."""
        found = self._data["errors"] + self._data["warnings"]
        # A problem with no key kept a whole file from being read, so it concerns every section.
        return [message for key, message in found if key.partition(".")[0] in (section, "")]

    def require(self, *keys: str) -> None:
        """Raise the error that left one of these keys at its default, if there is one."""
        from ratchet.errors import RatchetError

        for key, message in self._data["errors"]:
            if not key or key in keys:
                raise RatchetError(message)

    def _by_name(self, key: str) -> "Any":
        section, _, name = key.partition(".")
        return self._data["settings"][section][name]

    # Access by dotted name, for code outside this package. The type checker cannot check it.
    text = number = strings = table = _by_name


def load(repo: "str | None") -> Config:
    """Return the config of the repo with this main checkout, or the machine's. Never raises."""
    name, code = _cache_key(repo)
    cached = _cached(name, code)
    if cached:
        return cached

    from ratchet.config.reader import read_and_cache

    return Config(read_and_cache(repo, read_bytes, name, code))


def read(repo: "str | None") -> Config:
    """Load the config without filling the cache, for a command that promises to write nothing."""
    cached = _cached(*_cache_key(repo))
    if cached:
        return cached

    from ratchet.config.reader import read_all

    return Config(read_all(repo, read_bytes))


def loop_table(path: str) -> "tuple[object, list[str]]":
    """Return a file's `[loop]`, which hooks do not cache, and any errors in reading the file."""
    from ratchet.config.reader import read_table

    return read_table(path, "loop", read_bytes)


def _cache_key(repo: "str | None") -> "tuple[str, list[Any]]":
    """Return the name of a repo's cache file, and the stamps of the code that must have made it."""
    folder = os.path.normpath(__file__).removesuffix("__init__.py")
    name = fast_startup.fingerprint(os.fsencode(f"{repo}\0{folder}\0{_CACHE_FORMAT}"))
    return name, [_stamp(folder + module) for module in _READER_MODULES]


def _cached(name: str, code: "list[Any]") -> Config | None:
    cached = fast_startup.thaw(home.read("cache", "config", name))
    if cached and cached["code"] == code and _are_unchanged(cached["files"]):
        return Config(cached)
    return None


def read_bytes(path: str) -> bytes:
    """Return a settings file's bytes. Only a regular file is read: a pipe would hang the hook."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "not a regular file")
    if status.st_size > _MAX_FILE_BYTES:
        raise OSError(0, "larger than 4 MB")
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def file_state(path: str) -> str:
    """Return something that differs whenever the file reads differently."""
    try:
        return fast_startup.fingerprint(read_bytes(path))
    except OSError as error:
        return str(error.strerror)


def _are_unchanged(files: "dict[str, str]") -> bool:
    return list(map(file_state, files)) == list(files.values())


def _stamp(path: str) -> "tuple[int, int] | None":
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
