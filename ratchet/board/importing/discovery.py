"""Finding the task files in a folder. `ratchet init` loads this, so it imports no reader."""

import os
from pathlib import Path

# Where each tool keeps its tasks, from the repo's root and from the tool's own folders.
_USUAL_PLACES = {
    "beads": (".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "beads.jsonl"),
    "taskmaster": (".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"),
}
_BACKLOG_NAMES = ("backlog", ".backlog")
_BACKLOG_PARTS = ("tasks", "completed", "drafts")
_CHECKLIST_NAMES = ("todo.md", "tasks.md")
_CHECKLIST_PATTERNS = (
    "specs/*/tasks.md",
    ".specify/specs/*/tasks.md",
    "openspec/changes/*/tasks.md",
    "changes/*/tasks.md",
)


def in_folder(folder: Path) -> dict[str, list[Path]]:
    """Return what a repo or a tool's folder has to import, by format."""
    found = {}
    for name, places in _USUAL_PLACES.items():
        files = [folder / place for place in places if _has_content(folder / place)]
        found[name] = files[:1]
    found["backlog-md"] = _backlogs(folder)[:1]
    found["markdown"] = [path for path in _checklists(folder) if _has_boxes(path)]
    return {name: paths for name, paths in found.items() if paths}


def _backlogs(folder: Path) -> list[Path]:
    real = folder.resolve()
    candidates = [folder / name for name in _BACKLOG_NAMES]
    if real.name in _BACKLOG_NAMES or (folder / "config.yml").is_file():
        candidates.append(folder)
    if real.name == "tasks" and real.parent.name in _BACKLOG_NAMES:
        candidates.append(real.parent)
    return [each for each in candidates if _has_task_files(each)]


def _has_task_files(folder: Path) -> bool:
    return any(next((folder / part).glob("*.md"), None) for part in _BACKLOG_PARTS)


def _checklists(folder: Path) -> list[Path]:
    found = [folder / name for name in os.listdir(folder) if name.lower() in _CHECKLIST_NAMES]
    patterns = list(_CHECKLIST_PATTERNS)
    if folder.resolve().name in ("specs", "changes"):
        patterns.append("*/tasks.md")
    for pattern in patterns:
        found += folder.glob(pattern)
    return sorted(found)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _has_boxes(path: Path) -> bool:
    if not path.is_file():
        return False
    data = path.read_bytes().replace(b"\0", b"").lower()  # UTF-16 has a NUL beside each letter.
    return b"[ ]" in data or b"[x]" in data
