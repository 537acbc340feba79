"""Where a named lever lives."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ratchet.board.caller import recognise_repo
from ratchet.errors import RatchetError, UsageError
from ratchet.files import user_files
from ratchet.loops import settings
from ratchet.vcs import checkout

BRIEF = "RATCHET.md"
SCORER = "scorer.sh"
HOLDOUT = "holdout.sh"
LABELS = "labeled.json"
EXPORTS = ("watermark.txt", "progress.log", "learnings.md", "best", "snapshots", "saved")


@dataclass(frozen=True)
class Place:
    """Where a lever lives.

    `root` is the checkout or, outside git, the current folder. Its events belong to `repo`.
    """

    name: str
    root: Path
    repo: str
    session: str
    folder: Path

    @property
    def flag(self) -> str:
        """Return the `--name` flag that a suggested command needs for this lever, if any."""
        return "" if self.name == "default" else f" --name {self.name}"

    def shown(self, path: Path) -> str:
        if self.holds(path):
            return path.relative_to(self.root).as_posix()
        return str(path)

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self.root)

    def writable(self, path: Path) -> Path:
        """Return a path in the lever's folder, unless a link would take a write elsewhere."""
        levers = self.folder.parent
        return user_files.inside(levers, str(path.relative_to(levers)))

    def file_named(self, written: str) -> str | None:
        """Return the path from the root of the project's file that a text names, or None."""
        bare = written.strip().strip("`'\"<>“”").replace("\\", "/")
        path = os.path.join(self.root, os.path.expanduser(bare))
        if not os.path.isfile(path):
            return None
        real = Path(os.path.realpath(path))
        if not self.holds(real):
            return None
        return self.shown(real)

    def files_named_in(self, text: str) -> list[str]:
        quoted = [found[1] for found in re.findall(r"([`'\"])(.+?)\1", text)]
        words = [word.rstrip(".:") for word in re.split(r"[\s`'\"<>|;&(),=\[\]]+", text)]
        return list(dict.fromkeys(filter(None, map(self.file_named, [text, *quoted, *words]))))

    def is_withheld(self, path: Path) -> bool:
        """Return whether a file is hidden from agents: a holdout's or an export, of any lever."""
        if not path.is_relative_to(self.folder.parent):
            return False
        name, *inside = path.relative_to(self.folder.parent).parts
        if not inside or not (self.folder.parent / name / BRIEF).exists():
            return False
        return inside[0] in EXPORTS or inside[0].startswith("holdout")

    def require_set_up(self) -> None:
        if not (self.folder / BRIEF).is_file():
            others = sorted(path.parent.name for path in self.folder.parent.glob(f"*/{BRIEF}"))
            known = f" (there is: {', '.join(others)})" if others else ""
            raise RatchetError(
                f"No lever is named {self.name}{known}. Run `ratchet lever init{self.flag}`."
            )


def find(name: str, session: str) -> Place:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise UsageError(f"{name!r} cannot name a lever. Use letters, digits, `.`, `_` and `-`.")
    found = checkout.find(".")
    if found:
        recognise_repo(found)
        root = found.root
        repo = found.main
    else:
        root = repo = os.path.realpath(".")
    parent = os.path.join(root, os.path.expanduser(settings.load(root).lever_dir))
    folder = Path(os.path.realpath(parent), name)
    return Place(name, Path(root), repo, session, folder)
