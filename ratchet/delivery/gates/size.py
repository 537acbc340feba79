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
    """The size of the change between two commits or content hashes."""
    by_file = {}
    for was, path, lines in _changes(checkout, old, new):
        if not (_is_exempt(was, limits) and _is_exempt(path, limits)):
            versions = (f"{old}:{was}", f"{new}:{path}")
            by_file[path] = _recount(checkout, path, versions) if lines is None else lines
    return Size(by_file, limits)


def _changes(checkout: Checkout, old: str, new: str) -> Iterator[tuple[str, str, int | None]]:
    """Each file's old path, its new one, and its changed lines unless git calls it binary."""
    options = ("--numstat", "--find-renames", "--no-textconv", "--ignore-submodules=none")
    listed = content.ask(checkout, "diff-tree", "-r", "-z", *options, old, new, "--")
    fields = iter(git.names(listed.checked()))
    for field in fields:
        added, removed, path = field.split("\t", 2)
        was, path = (path, path) if path else (next(fields), next(fields))
        yield was, path, None if added == "-" else int(added) + int(removed)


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
    """Git calls text binary too: in UTF-16, with one NUL in it, or if `.gitattributes` says so."""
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
    """A file's lines, each with its end. A picture or an archive has none."""
    decoded = text.decode(data)
    is_code = kinds.is_source(path) or data.startswith(b"#!")
    if not decoded or ("\0" in decoded and "\ufffd" in decoded and not is_code):
        return ""
    return decoded.removesuffix("\n") + "\n"
