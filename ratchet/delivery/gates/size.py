"""How large a change is. Nothing in the change has a say in how it is counted."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ratchet.board.checks.limits import SizeLimits
from ratchet.board.checks.lines import FILE
from ratchet.files import text
from ratchet.project import kinds
from ratchet.vcs import content, git
from ratchet.vcs.checkout import Checkout

_LOCKFILES = (
    "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock",
    "bun.lockb", "deno.lock", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pixi.lock",
    "pylock.toml", "conda-lock.yml", "Cargo.lock", "go.sum", "go.work.sum", "Gemfile.lock",
    "composer.lock", "mix.lock", "pubspec.lock", "Podfile.lock", "Package.resolved",
    "packages.lock.json", "gradle.lockfile", "flake.lock", ".terraform.lock.hcl",
)  # fmt: skip
_SNAPSHOTS = (".snap", ".ambr")
_SKILL_MIRRORS = ".claude/skills/"
_LARGEST_SHOWN = 10


class Size(NamedTuple):
    by_file: dict[str, int]
    """The lines added and removed in each file that counts."""
    limits: SizeLimits

    @property
    def lines(self) -> int:
        return sum(self.by_file.values())

    @property
    def is_over(self) -> bool:
        most_lines, most_files, _ = self.limits
        return self.lines > most_lines or len(self.by_file) > most_files

    @property
    def summary(self) -> str:
        most_lines, most_files, _ = self.limits
        return (
            f"{text.count(self.lines, 'line')} in {text.count(len(self.by_file), 'file')}; "
            f"{FILE} allows {most_lines:,} in {most_files:,}"
        )

    @property
    def largest(self) -> str:
        ranked = sorted(self.by_file.items(), key=lambda entry: -entry[1])[:_LARGEST_SHOWN]
        return "\n".join(f"{lines:>6,} {text.one_line(path)}" for path, lines in ranked)

    def as_json(self) -> dict[str, Any]:
        most_lines, most_files, _ = self.limits
        counts = {"lines": self.lines, "files": len(self.by_file)}
        return counts | {"maxLines": most_lines, "maxFiles": most_files}


def measure(checkout: Checkout, old: str, new: str, limits: SizeLimits) -> Size:
    """Return the size of the change between two commits or content hashes."""
    by_file = {}
    for old_path, path, lines in _changes(checkout, old, new):
        if _is_exempt(old_path, limits) and _is_exempt(path, limits):
            continue
        if lines is None:
            lines = _recount(checkout, path, (f"{old}:{old_path}", f"{new}:{path}"))
        by_file[path] = lines
    return Size(by_file, limits)


def _changes(checkout: Checkout, old: str, new: str) -> Iterator[tuple[str, str, int | None]]:
    """Yield each file's old path, new path and changed lines (None if git calls it binary)."""
    options = ("--numstat", "--find-renames", "--no-textconv", "--ignore-submodules=none")
    listed = content.ask(checkout, "diff-tree", "-r", "-z", *options, old, new, "--")
    fields = iter(git.names(listed.checked()))
    for field in fields:
        added, removed, path = field.split("\t", 2)
        old_path = path
        if not path:  # For a rename, the two paths follow as fields of their own.
            old_path = next(fields)
            path = next(fields)
        if added == "-":
            yield old_path, path, None
        else:
            yield old_path, path, int(added) + int(removed)


def _is_exempt(path: str, limits: SizeLimits) -> bool:
    *folders, name = path.split("/")
    return (
        name in _LOCKFILES
        or name.endswith(_SNAPSHOTS)
        or ("__snapshots__" in folders and not kinds.is_source(path))
        or path.startswith(_SKILL_MIRRORS)
        or limits.excludes(path)
    )


def _recount(checkout: Checkout, path: str, versions: tuple[str, str]) -> int:
    """Count the changed lines of a file that git calls binary.

    Git says that of text too: in UTF-16, with one NUL in it, or if `.gitattributes` says so.
    """
    old, new = (_text(path, content.ask(checkout, "cat-file", "blob", v).stdout) for v in versions)
    if not (old and new):
        return (old + new).count("\n")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "old").write_bytes(old.encode())
        Path(folder, "new").write_bytes(new.encode())
        options = ("--text", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0")
        patch = git.run(folder, "diff", "--no-index", *options, "old", "new").stdout
    hunks = patch.partition(b"\n@@")[2]
    return hunks.count(b"\n+") + hunks.count(b"\n-")


def _text(path: str, data: bytes) -> str:
    """Return a file's text, ending in a newline. For a picture or an archive it is empty."""
    decoded = text.decode(data)
    is_code = kinds.is_source(path) or data.startswith(b"#!")
    if not decoded or ("\0" in decoded and "\ufffd" in decoded and not is_code):
        return ""
    return decoded.removesuffix("\n") + "\n"
