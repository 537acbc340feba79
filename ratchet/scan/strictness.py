"""How strictly a project's settings check each language's types."""

import posixpath
import re
from typing import Literal, NamedTuple

from ratchet.files import wildcard
from ratchet.project import kinds
from ratchet.project.tree import Tree
from ratchet.scan.languages import Language

Level = Literal["none", "lax", "strict"]


class _Checker(NamedTuple):
    language: str
    file: str
    strict: str
    section: str = ""
    """The checker's part of a file that it shares with other tools."""
    needs: str = ""


_TS = r'"strict"\s*:\s*true|"extends"\s*:[^:]*(?:@tsconfig/|strict|sindresorhus)'
_MYPY = r"(?im)^\s*(?:strict|disallow_untyped_defs)\s*=\s*true"
_PYRIGHT = r"""typeCheckingMode"?\s*[:=]\s*["'](?:strict|all)|\bstrict"?\s*[:=]\s*\[\s*["']"""
_CHECKERS = (
    _Checker("TypeScript", "tsconfig*.json", _TS),
    _Checker("JavaScript", "[tj]sconfig*.json", _TS, needs=r'"checkJs"\s*:\s*true'),
    _Checker("Python", "pyproject.toml", _MYPY, section=r"tool\.mypy"),
    _Checker("Python", "pyproject.toml", _PYRIGHT, section=r"tool\.(?:based)?pyright"),
    _Checker("Python", "*mypy.ini", _MYPY, section="mypy"),
    _Checker("Python", "setup.cfg", _MYPY, section="mypy"),
    _Checker("Python", "pyrightconfig.json", _PYRIGHT),
    _Checker("PHP", "phpstan*.neon*", r"\blevel:\s*(?:[89]|10|max)"),
    _Checker("PHP", "psalm.xml*", r'errorLevel="[12]"'),
)
_COMMENT = re.compile(r'("[^"\n]*")|(?://|#|^\s*;)[^\n]*|/\*.*?\*/', re.DOTALL | re.MULTILINE)


class Checkers:
    """The settings in the scanned folder, under it or above it."""

    def __init__(self, tree: Tree, prefix: str) -> None:
        self._tree = tree
        self._prefix = prefix

    def level(self, language: Language) -> tuple[Level, str | None]:
        """The strictest, and the file that sets it."""
        if language.static:
            return "strict", None
        lax = None
        for checker in (checker for checker in _CHECKERS if checker.language == language.name):
            for path in self._files(checker.file):
                if (settings := self._settings(checker, path)) is not None:
                    if re.search(checker.strict, settings):
                        return "strict", path
                    lax = lax or path
        return ("lax", lax) if lax else ("none", None)

    def _files(self, name: str) -> list[str]:
        return [
            path
            for path in self._tree.files
            if wildcard.matches(name, file := posixpath.basename(path))
            and (path.startswith(self._prefix) or self._prefix.startswith(path.removesuffix(file)))
            and kinds.is_core(path.removesuffix(file))
        ]

    def _settings(self, checker: _Checker, path: str) -> str | None:
        settings = _COMMENT.sub(r"\1", self._tree.read(path))
        if checker.section:
            found = re.search(rf"(?ms)^\[{checker.section}\](.*?)(?=^\[|\Z)", settings)
            return found[1] if found else None
        return settings if re.search(checker.needs, settings) else None
