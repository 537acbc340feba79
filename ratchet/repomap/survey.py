"""A checkout as the map sees it: which files count, and what each one says of itself."""

import os
import re

from ratchet import config
from ratchet.errors import RatchetError
from ratchet.files import text, wildcard
from ratchet.project import kinds
from ratchet.project.tree import Tree
from ratchet.repomap import FOLDER, headers, notes
from ratchet.vcs.checkout import Checkout

_HEADER_BYTES = 8192
_MANIFESTS = (("package.json",), ("Cargo.toml", "package"), ("pyproject.toml", "project"))
_READMES = ("README.md", "README.rst", "README", "README.txt", "readme.md")
# The file whose header speaks for its folder.
_FRONT_FILES = (
    "__init__.py", "mod.rs", "lib.rs", "doc.go", "package-info.java", "index.ts", "index.js",
)  # fmt: skip


class Survey:
    def __init__(self, checkout: Checkout) -> None:
        self.tree = Tree(checkout)
        self.settings = config.load(checkout.main)
        self._notes = notes.load(checkout)
        paths = self.tree.files
        for glob in (f"/{FOLDER}", *self.settings.map.exclude):
            paths = _without(glob, paths)
        self._included = set(paths)
        self.code: list[str] = []
        self.tests: list[str] = []
        self.docs: list[str] = []
        for path in paths:
            if kinds.is_foreign(path):
                self.code.append(path)
            elif kinds.is_doc(path):
                self.docs.append(path)
            else:
                (self.tests if kinds.is_test(path) else self.code).append(path)

    def missing(self) -> list[str]:
        """The source files that could use a note."""
        return [
            path
            for path in self.code
            if not kinds.is_foreign(path) and (start := self._source(path)).strip()
            if kinds.language_of_file(path, start) and not headers.is_generated(start)
            if not (self._note(path) or headers.of_source(path, start))
        ]

    def header(self, path: str) -> str:
        return headers.of_source(path, self._source(path))

    def sentence(self, path: str) -> str:
        """What a file or a folder is for, if anything says so."""
        if path and not path.endswith("/"):
            return self.header(path) or self._note(path)
        for name, *keys in _MANIFESTS:
            if path + name in self._included:
                summary = self.tree.table(path + name, *keys).get("description")
                if isinstance(summary, str) and (sentence := headers.first_sentence(summary)):
                    return sentence
        own_name = path.rstrip("/").rpartition("/")[2]
        fronts = [*(path + name for name in _FRONT_FILES), f"{path}{own_name}.go"]
        for front in fronts:
            if front in self._included and (sentence := self.sentence(front)):
                return sentence
        return next(filter(None, (headers.of_readme(self._start(path + n)) for n in _READMES)), "")

    def title(self, path: str) -> str:
        is_page = path.lower().endswith(kinds.PAGE_SUFFIXES)
        title = headers.title(self._start(path)) if is_page else ""
        return title if headers.adds_to(path, title) else ""

    def locate(self, given: str) -> str:
        """A mapped file, named from the current folder or, as `--missing` does, from the root."""
        root = self.tree.checkout.root
        folder, name = os.path.split(os.path.abspath(given))
        from_here = os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
        for path in (from_here, os.path.normpath(given)):
            if (path := path.replace(os.sep, "/")) in self._included:
                return path
        raise RatchetError(
            f"{given} is not a tracked file on the map. Pick one from `ratchet map --missing`."
        )

    def _note(self, path: str) -> str:
        return self._notes.get(text.one_line(path), "")

    def _source(self, path: str) -> str:
        return self._start(path) if kinds.is_source(path) or kinds.may_be_script(path) else ""

    def _start(self, path: str) -> str:
        return self.tree.read(path, _HEADER_BYTES) if path in self._included else ""


def _without(glob: str, paths: list[str]) -> list[str]:
    # Matching is slow, so a path must first hold the glob's longest run of plain characters.
    literal = max(re.split(r"\[.*\]|[*?/\\]", glob.removeprefix("./")), key=len)
    return [path for path in paths if literal not in path or not wildcard.selects(glob, path)]
