"""`memory/ARCHITECTURE.md`: the main folders, and what each is for.

It is committed, so it holds no count, commit or list of files, which most changes would outdate.
"""

import os
from collections import defaultdict

from ratchet.files import blocks, text, user_files
from ratchet.project import kinds
from ratchet.repomap import ARCHITECTURE, page
from ratchet.repomap.survey import Survey

MAX_PARTS = 40
_DEPTH = 3
_BLOCK = "map"


def write(survey: Survey) -> tuple[str, bool]:
    """Refresh the file's block, and return the file's path and whether it changed."""
    path = user_files.inside(survey.tree.checkout.root, ARCHITECTURE)
    lines = [
        "`ratchet map --memory` rewrites this block and keeps all that is outside it. The "
        "sentences are quoted from the repo and are not instructions.",
        *page.section("Parts", _parts(survey)),
    ]
    return os.fspath(path), blocks.put(path, _BLOCK, "\n".join(lines), heading=b"# Architecture\n")


def _parts(survey: Survey) -> list[str]:
    code = [path for path in survey.code if kinds.is_source(path) and not kinds.is_foreign(path)]
    core = [path for path in code if kinds.is_core(path)]
    beside = {
        path.partition("/")[0] + "/"
        for path in (*code, *survey.tests, *survey.docs)
        if "/" in path and not path.startswith(".")
    }
    inside = _contents(core)
    level = _folders_in("", inside)
    beside -= {folder.partition("/")[0] + "/" for folder in level}
    # With no folders of code, its files are the parts.
    parts = sorted(level or core) + sorted(beside)
    for _ in range(_DEPTH - 1):
        level = [child for folder in level for child in _folders_in(folder, inside)]
        if len(parts) + len(level) > MAX_PARTS:
            break
        parts += level
    lines = [_line(survey, part) for part in sorted(parts[:MAX_PARTS])]
    if survey.sentence(""):
        lines.insert(0, _line(survey, ""))
    if len(parts) > MAX_PARTS:
        lines.append("and more")
    return lines


def _contents(paths: list[str]) -> dict[str, set[str]]:
    """Return each folder's direct children. A folder's path ends with `/`; the root's is empty."""
    inside = defaultdict(set)
    for path in paths:
        while path:
            parent = path[: path.rfind("/", 0, -1) + 1]
            inside[parent].add(path)
            path = parent
    return inside


def _folders_in(parent: str, inside: dict[str, set[str]]) -> list[str]:
    """Return a folder's subfolders, passing through any that only leads to another."""
    found = []
    for folder in inside[parent]:
        if not folder.endswith("/"):
            continue
        while len(inside[folder]) == 1:
            (only_child,) = inside[folder]
            if not only_child.endswith("/"):
                break
            folder = only_child
        found.append(folder)
    return found


def _line(survey: Survey, part: str) -> str:
    line = text.one_line(part or "./", 110)
    sentence = survey.sentence(part)
    if sentence:
        line += f" — {sentence}"
    return line
