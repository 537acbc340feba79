"""How strictly a project's settings check each language's types."""

import posixpath
import re
from functools import cached_property
from typing import Literal, NamedTuple

from ratchet.files import wildcard
from ratchet.project import kinds
from ratchet.project.tree import ProjectFiles
from ratchet.scan import tasks
from ratchet.scan.languages import Language

Level = Literal["none", "unused", "lax", "strict"]


class _TypeChecker(NamedTuple):
    language: str
    file: str
    strict: str
    program: str
    """Matches a command that runs it."""
    section: str = ""
    """The checker's part of a file that it shares with other tools."""
    needs: str = ""


_TS = r'"strict"\s*:\s*true|"extends"\s*:[^:]*(?:@tsconfig/|strict|sindresorhus)'
_MYPY = r"(?im)^\s*(?:strict|disallow_untyped_defs)\s*=\s*true"
_PYRIGHT = r"""typeCheckingMode"?\s*[:=]\s*["'](?:strict|all)|\bstrict"?\s*[:=]\s*\[\s*["']"""
_TSC = r"(?:vue-)?tsc|tsgo|svelte-check|(?:next|nest|ng|react-scripts) build|(?:astro|deno) check"
_ANY_PYRIGHT = "(?:based)?pyright"
_CHECKERS = (
    _TypeChecker("TypeScript", "tsconfig*.json", _TS, _TSC),
    _TypeChecker("JavaScript", "[tj]sconfig*.json", _TS, _TSC, needs=r'"checkJs"\s*:\s*true'),
    _TypeChecker("Python", "pyproject.toml", _MYPY, "mypy", section=r"tool\.mypy"),
    _TypeChecker(
        "Python", "pyproject.toml", _PYRIGHT, _ANY_PYRIGHT, section=r"tool\.(?:based)?pyright"
    ),
    _TypeChecker("Python", "*mypy.ini", _MYPY, "mypy", section="mypy"),
    _TypeChecker("Python", "setup.cfg", _MYPY, "mypy", section="mypy"),
    _TypeChecker("Python", "pyrightconfig.json", _PYRIGHT, _ANY_PYRIGHT),
    _TypeChecker("PHP", "phpstan*.neon*", r"\blevel:\s*(?:[89]|10|max)", "phpstan"),
    _TypeChecker("PHP", "psalm.xml*", r'errorLevel="[12]"', "psalm"),
)
_COMMENT = re.compile(r'("[^"\n]*")|(?://|#|^\s*;)[^\n]*|/\*.*?\*/', re.DOTALL | re.MULTILINE)


def sets_up_a_checker(path: str) -> bool:
    """Return whether a file may hold a type checker's settings, or the task that runs it."""
    name = posixpath.basename(path)
    if name in ("package.json", "composer.json", ".pre-commit-config.yaml"):
        return True
    return any(wildcard.matches(checker.file, name) for checker in _CHECKERS)


class Checkers:
    """The settings in the scanned folder, under it or above it."""

    def __init__(self, tree: ProjectFiles, prefix: str) -> None:
        self._tree = tree
        self._prefix = prefix

    def level(self, language: Language) -> tuple[Level, str | None]:
        """Return the strictest level that is set for a language, and the file that sets it."""
        if language.static:
            return "strict", None
        found: dict[Level, str] = {}
        for checker in (checker for checker in _CHECKERS if checker.language == language.name):
            for path in self._files(checker.file):
                found.setdefault(self._level_of(checker, path), path)
        levels: tuple[Level, ...] = ("strict", "lax", "unused")
        for level in levels:
            if level in found:
                return level, found[level]
        return "none", None

    def _level_of(self, checker: _TypeChecker, path: str) -> Level:
        settings = self._settings(checker, path)
        if settings is None:
            return "none"
        if not (tasks.run(self._commands, checker.program) and self._is_read(checker, path)):
            return "unused"
        return "strict" if re.search(checker.strict, settings) else "lax"

    @cached_property
    def _commands(self) -> str:
        return tasks.commands(self._tree)

    def _is_read(self, checker: _TypeChecker, path: str) -> bool:
        """Return whether the checker finds this file: by its name, or as something names it."""
        name = posixpath.basename(path)
        if not re.fullmatch(r"[tj]sconfig.+\.json", name):
            return True
        others = [self._tree.read(each) for each in self._files(checker.file) if each != path]
        return any(name.removesuffix(".json") in text for text in (self._commands, *others))

    def _files(self, name: str) -> list[str]:
        """Return the files with a matching name that are in, under or above the scanned folder."""
        found = []
        for path in self._tree.files:
            file = posixpath.basename(path)
            if not wildcard.matches(name, file):
                continue
            folder = path.removesuffix(file)
            applies = path.startswith(self._prefix) or self._prefix.startswith(folder)
            if applies and kinds.is_core(folder):
                found.append(path)
        return found

    def _settings(self, checker: _TypeChecker, path: str) -> str | None:
        settings = _COMMENT.sub(r"\1", self._tree.read(path))
        if checker.section:
            found = re.search(rf"(?ms)^\[{checker.section}\](.*?)(?=^\[|\Z)", settings)
            return found[1] if found else None
        return settings if re.search(checker.needs, settings) else None
