"""Comparing a lever's snapshots, and going back to one."""

import difflib
from pathlib import Path

from ratchet.files import text, user_files
from ratchet.loops.lever import exports, history, project_copy
from ratchet.loops.lever.history import LeverHistory
from ratchet.loops.lever.place import Place


def read(past: LeverHistory, number: int) -> str:
    return text.decode(history.version(past.snapshot(number).content))


def diff(past: LeverHistory, old: int, new: int) -> list[str]:
    before, after = (read(past, number).splitlines(keepends=True) for number in (old, new))
    old_name, new_name = (f"snapshots/{number}/{past.lever}" for number in (old, new))
    lines = []
    for line in difflib.unified_diff(before, after, old_name, new_name):
        if line.endswith("\n"):
            lines.append(line[:-1])
        else:
            lines.append(f"{line}\n\\ No newline at end of file")
    return lines


def check_out(place: Place, number: int) -> Path | None:
    """Restore a snapshot and its score. Returns where the version that it replaced is kept."""
    with project_copy.locked(place):
        past = history.started(place)
        wanted = past.snapshot(number)
        path = user_files.inside(place.root, past.lever)
        data = history.version(wanted.content)
        user_files.require_writable(path)
        replaced = None
        if path.is_file():
            replaced = history.save(path.read_bytes())
        past.runs[-1].note(
            "checkout",
            after=past.last_number,
            snapshot=number,
            standing=wanted.as_stored(),
            replaced=replaced,
        )
        exports.write(place, LeverHistory(past.lever, past.runs))
        user_files.replace(path, data)
    for each, snapshot in past.snapshots.items():
        if snapshot.content == replaced:
            return place.folder / "snapshots" / str(each) / past.lever
    if replaced is None:
        return None
    return exports.saved_path(place, past.lever, replaced)
