"""A checkout as the map sees it: which files count, and what each one says of itself."""

import os
import re
from collections.abc import Iterator

from ratchet import config
from ratchet.errors import RatchetError
from ratchet.files import text, wildcard
from ratchet.project import kinds
from ratchet.project.tree import ProjectFiles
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
        self.tree = ProjectFiles(checkout)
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
            elif kinds.is_test(path):
                self.tests.append(path)
            else:
                self.code.append(path)

    def missing(self) -> list[str]:
        """Return the source files that have neither a header nor a note."""
        return [path for path in self.code if self._needs_note(path)]

    def _needs_note(self, path: str) -> bool:
        if kinds.is_foreign(path):
            return False
        start = self._source(path)
        if not start.strip() or not kinds.language_of_file(path, start):
            return False
        if headers.is_generated(start):
            return False
        return not self._note(path) and not headers.of_source(path, start)

    def header(self, path: str) -> str:
        return headers.of_source(path, self._source(path))

    def sentence(self, path: str) -> str:
        """Return what a file or a folder is for, if anything says so."""
        if path and not path.endswith("/"):
            return self.header(path) or self._note(path)
        for sentence in self._folder_sentences(path):
            if sentence:
                return sentence
        return ""

    def _folder_sentences(self, folder: str) -> Iterator[str]:
        """Yield what a folder's manifests, front files and READMEs say of it, in that order."""
        for name, *keys in _MANIFESTS:
            if folder + name in self._included:
                summary = self.tree.table(folder + name, *keys).get("description")
                if isinstance(summary, str):
                    yield headers.first_sentence(summary)
        own_name = folder.rstrip("/").rpartition("/")[2]
        for name in (*_FRONT_FILES, f"{own_name}.go"):
            if folder + name in self._included:
                yield self.sentence(folder + name)
        for name in _READMES:
            yield headers.of_readme(self._start(folder + name))

    def title(self, path: str) -> str:
        """Return a page's title, if it says more than the page's path."""
        if not path.lower().endswith(kinds.PAGE_SUFFIXES):
            return ""
        title = headers.title(self._start(path))
        if not headers.says_more_than_path(path, title):
            return ""
        return title

    def locate(self, given: str) -> str:
        """Return the mapped file that a path names, from the current folder or from the root."""
        root = self.tree.checkout.root
        folder, name = os.path.split(os.path.abspath(given))
        from_here = os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
        for path in (from_here, os.path.normpath(given)):
            path = path.replace(os.sep, "/")
            if path in self._included:
                return path
        raise RatchetError(
            f"{given} is not a tracked file on the map. Pick one from `ratchet map --missing`."
        )

    def _note(self, path: str) -> str:
        return self._notes.get(text.one_line(path), "")

    def _source(self, path: str) -> str:
        if kinds.is_source(path) or kinds.may_be_script(path):
            return self._start(path)
        return ""

    def _start(self, path: str) -> str:
        if path not in self._included:
            return ""
        return self.tree.read(path, _HEADER_BYTES)


def _without(glob: str, paths: list[str]) -> list[str]:
    # Matching is slow, so a path must first hold the glob's longest run of plain characters.
    literal = max(re.split(r"\[.*\]|[*?/\\]", glob.removeprefix("./")), key=len)
    return [path for path in paths if literal not in path or not wildcard.selects(glob, path)]
