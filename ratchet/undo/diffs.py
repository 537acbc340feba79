"""A checkpoint's changes as text that is safe to show: a file of secrets shows only its name."""

import difflib
import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ratchet.files import text
from ratchet.guard import secret_names
from ratchet.guard.redact_output import redact_output
from ratchet.undo import history, log, model, objects
from ratchet.undo.model import Damaged
from ratchet.undo.trees import MB, Tree

# Comparing lines takes quadratic time at worst.
_MAX_BYTES = MB // 2
_SECRET = "holds secrets, so it is not shown"


@dataclass(frozen=True)
class CheckpointFileDiff:
    path: str
    change: str
    note: str
    """A change of mode, or why there is no patch."""
    patch: str
    """The hunks of a unified diff, with control characters spelt out."""


@dataclass(frozen=True)
class StepDiff:
    entry: history.HistoryEntry
    files: list[CheckpointFileDiff]

    def as_json(self) -> dict[str, Any]:
        return self.entry.as_json() | {"files": [vars(file) for file in self.files]}


def of_step(tree: Tree, checkpoint_id: int) -> StepDiff:
    """Return how a checkpoint differs from the one before it."""
    checkpoint = history.by_id(history.checkpoints(tree), checkpoint_id)
    entry = history.entry_of(checkpoint)
    ids = {model.object_of(state) for pair in checkpoint.changes.values() for state in pair}
    sizes = objects.sizes(tree.store.folder, ids - {""})
    small = [blob_id for blob_id, size in sizes.items() if size <= _MAX_BYTES]
    blobs = dict(objects.read(tree.store.folder, small)) | {"": b""}
    secret_blobs = _secret_blobs(tree, checkpoint)
    files = []
    for file in entry.files:
        before, after = checkpoint.changes[file.path]
        pair = [model.object_of(before), model.object_of(after)]
        patch = ""
        if not model.is_covered(before) or not model.is_covered(after):
            note = "too large or not covered"
        elif any(sizes.get(blob_id, 0) > _MAX_BYTES for blob_id in pair):
            note = "too large to show"
        elif not all(blob_id in blobs for blob_id in pair):
            note = "its saved copy is damaged"
        elif not secret_blobs.isdisjoint(pair):
            note = _SECRET
        else:
            note, patch = _compare(blobs[pair[0]], blobs[pair[1]])
        notes = filter(None, [_mode_note(before, after), note])
        files.append(CheckpointFileDiff(file.path, file.change, ", ".join(notes), patch))
    return StepDiff(entry, files)


def _compare(old: bytes, new: bytes) -> tuple[str, str]:
    """Return a note and a patch, of which one is empty."""
    if b"PRIVATE KEY-----" in old + new:
        return _SECRET, ""
    if b"\0" in old or b"\0" in new:
        return "binary", ""
    old_lines = _lines(old)
    new_lines = _lines(new)
    if old != new and old_lines == new_lines:
        return "only line ends or the encoding differ", ""
    hunks = list(difflib.unified_diff(old_lines, new_lines, lineterm=""))[2:]
    return "", text.printable(redact_output("\n".join(hunks), os.environ))


def _lines(data: bytes) -> list[str]:
    if not data:
        return []
    return text.decode(data).removesuffix("\n").split("\n")


def _secret_blobs(tree: Tree, checkpoint: model.Checkpoint) -> set[str]:
    """Return the blobs of the files of secrets, so that a copy of one is hidden too."""
    states = [(path, state) for path, pair in checkpoint.changes.items() for state in pair]
    with suppress(Damaged):
        states += log.load_index(tree).states.items()
    found = {model.object_of(state) for path, state in states if secret_names.holds_secrets(path)}
    return found - {"", objects.id_of(b"")}


def _mode_note(before: str, after: str) -> str:
    old = model.mode_of(before)
    new = model.mode_of(after)
    if not old or not new:
        mode = old or new  # The path was added or deleted.
        if stat.S_ISREG(mode):
            return ""
        return _kind(mode)
    if stat.S_IFMT(old) != stat.S_IFMT(new):
        return f"{_kind(old)} to {_kind(new)}"
    if old != new:
        return f"mode {stat.S_IMODE(old):04o} to {stat.S_IMODE(new):04o}"
    return ""


def _kind(mode: int) -> str:
    kinds = {stat.S_IFDIR: "folder", stat.S_IFLNK: "link", stat.S_IFREG: "file"}
    return kinds.get(stat.S_IFMT(mode), "")
