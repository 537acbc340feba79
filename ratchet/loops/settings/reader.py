"""Reads and merges the files that hold the loops' settings."""

import difflib
import glob
import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ratchet import config, home
from ratchet.config import formats, loader
from ratchet.errors import CannotStart
from ratchet.files import text
from ratchet.loops.settings.schema import Settings
from ratchet.vcs import checkout

YAML_NAME = ".ratchet.yml"
# An unknown key that is this similar to a known one is taken for a misspelling.
_MISSPELT = 0.8


def load(root: str) -> Settings:
    """Return the settings for a folder, which needs neither git nor a config file.

    Any error stops the run, because the setting at fault may be a boundary.
    """
    reader = _Reader(root)
    if reader.errors:
        raise CannotStart(reader.errors[0])
    return loader.convert(reader.merged, Settings, strict=False)


def faults(root: str) -> tuple[list[str], list[str]]:
    """Return the errors and the warnings in the settings."""
    reader = _Reader(root)
    return reader.errors, reader.warnings


class _Reader:
    def __init__(self, root: str) -> None:
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self.merged: dict[str, Any] = {}
        found = checkout.find(root)
        if found:
            self._roots = (found.root, found.main)
        else:
            self._roots = (os.path.abspath(root), os.path.abspath(root))
        for where, table in self._tables():
            self._add(where, table)

    def _tables(self) -> Iterator[tuple[str, object]]:
        root, main = self._roots
        yield self._toml(home.path("config.toml"))
        yield self._yaml(os.path.join(root, YAML_NAME))
        yield self._toml(os.path.join(main, checkout.CONFIG_NAME))

    def _toml(self, path: str) -> tuple[str, object]:
        table, errors = config.loop_table(path)
        self.errors += errors
        return f"{path}: [loop]", table

    def _yaml(self, path: str) -> tuple[str, object]:
        try:
            return f"{path}:", formats.parse_yaml(formats.decode(config.read_bytes(path))) or {}
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.errors.append(f"{path}: cannot be read ({error.strerror}). Fix or remove it.")
        except loader.Invalid as error:
            self.errors.append(f"{path}: {error}")
        return path, {}

    def _add(self, where: str, table: object) -> None:
        if not isinstance(table, dict):
            self.errors.append(f"{where} holds no settings. Write keys, such as `agent`, in it.")
            return
        values = loader.tidy(table, Settings, partial(self._unknown, where))
        try:
            loader.convert(values, Settings, strict=False)
        except loader.Invalid as error:
            self.errors.append(f"{where} {error}")
            return
        self._normalise_paths(where, values)
        for key, value in values.items():
            if isinstance(value, dict):
                self.merged.setdefault(key, {}).update(value)
            else:
                self.merged[key] = value

    def _normalise_paths(self, where: str, values: dict[str, Any]) -> None:
        """Spell paths as git does, also those that were written on Windows."""
        if "lever_dir" in values:
            values["lever_dir"] = values["lever_dir"].replace("\\", "/")
        for target in values.get("targets", []):
            target["path"] = target["path"].replace("\\", "/")
        for number, boundary in enumerate(values.get("boundaries", [])):
            written = boundary["path"].replace("\\", "/")
            boundary["path"] = self._within_repo(where, f"boundaries[{number}].path", written)

    def _within_repo(self, where: str, key: str, written: str) -> str:
        """Return a boundary as git's paths can match it. A leading slash ties it to the root."""
        path = posixpath.normpath(os.path.expanduser(written))
        if not re.match(r"/|[A-Za-z]:/|\.\.(?:/|$)", path):
            return path
        for root in self._roots:
            whole = os.path.join(root, path)
            for spelling in (os.path.normpath(whole), os.path.realpath(whole)):
                inner = os.path.relpath(spelling, root).replace(os.sep, "/")
                if inner.partition("/")[0] != ".." and ":" not in inner[:2]:
                    return f"/{inner}"
        root = self._roots[0]
        inner = path.lstrip("/")
        is_there = os.path.lexists(os.path.join(root, inner)) or glob.glob(inner, root_dir=root)
        if not (path.startswith("/") and is_there):
            self.errors.append(
                f"{where} `{key}` is outside the repo: {written}. Write it from the repo's root."
            )
        return path

    def _unknown(self, where: str, key: str, name: str, known: list[str]) -> None:
        # A misspelt `boundaries` would silently protect nothing. Another tool's key does no harm.
        if difflib.get_close_matches(name.lower(), known, n=1, cutoff=_MISSPELT):
            self.errors.append(f"{where} {loader.unknown(key, name, known)}")
        else:
            line = f"{where} unknown key `{key}` is ignored. The keys are {', '.join(known)}."
            self.warnings.append(text.one_line(line))
