"""Read a tree's checkpoints: what each changed, and which steps are still there to take back."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ratchet import clock
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.guard import places
from ratchet.undo import log, model, trees
from ratchet.undo.model import ABSENT, TOO_LARGE, UNCOVERED, Checkpoint, Damaged
from ratchet.undo.trees import Tree

WAIT_SECONDS = 60
# These are listed even if they changed nothing, since a person may want to return to them.
_LANDMARKS = (model.PROMPT, model.SESSION_START, model.MANUAL, model.BEFORE_UNDO, model.UNDO)


@dataclass(frozen=True)
class CheckpointFile:
    path: str
    change: Literal["added", "changed", "deleted"]
    covered: bool
    """Whether what was there before is saved."""


@dataclass(frozen=True)
class HistoryEntry:
    """A checkpoint as it is listed. `files` differ from the checkpoint before it."""

    id: int
    time: float
    kind: str
    session: str
    call: str
    files: list[CheckpointFile]

    def as_json(self) -> dict[str, Any]:
        files = [vars(file) for file in self.files]
        return vars(self) | {"time": clock.stamp(self.time), "files": files}


def require_tree(path: str) -> Tree:
    """Return the tree that holds a path, whether or not its checkout still exists."""
    tree = trees.find(path)
    if tree is None:
        raise RatchetError(
            f"There are no checkpoints of {one_line(os.path.abspath(path))}. Set `enabled = true` "
            "under [undo] in ratchet.toml, or name another checkout with --checkout."
        )
    return tree


def checkpoints(tree: Tree) -> list[Checkpoint]:
    """Return a tree's checkpoints, oldest first. A damaged store is set aside."""
    try:
        return log.read(tree)
    except Damaged:
        with tree.store.locked(WAIT_SECONDS):
            return read_locked(tree)


def read_locked(tree: Tree) -> list[Checkpoint]:
    """Return a tree's checkpoints, for a caller that already holds the store's lock."""
    try:
        return log.read(tree)
    except Damaged as damage:
        tree.store.set_aside(str(damage))
        raise RatchetError(
            "The checkpoints were damaged. Run `ratchet checkpoint save` to start anew."
        ) from None


def entries(tree: Tree, paths: Sequence[str] = ()) -> list[HistoryEntry]:
    """List the checkpoints, newest first. With `paths`, only those that changed one of them."""
    found = []
    for position, checkpoint in enumerate(checkpoints(tree)):
        entry = entry_of(checkpoint, paths)
        is_landmark = position == 0 or checkpoint.kind in _LANDMARKS
        if entry.files or (is_landmark and not paths):
            found.append(entry)
    return found[::-1]


def entry_of(checkpoint: Checkpoint, paths: Sequence[str] = ()) -> HistoryEntry:
    """Describe a checkpoint and the files that it changed, limited to `paths` if any are given."""
    files = []
    changes = without_folders(selected(checkpoint.changes, paths))
    for path, (before, after) in sorted(changes.items()):
        if not is_notable(path, before, after):
            continue
        change: Literal["added", "changed", "deleted"] = "changed"
        if before == ABSENT:
            change = "added"
        elif after == ABSENT:
            change = "deleted"
        files.append(CheckpointFile(path, change, model.is_covered(before)))
    return HistoryEntry(
        checkpoint.id,
        checkpoint.time,
        checkpoint.kind,
        checkpoint.session,
        checkpoint.summary,
        files,
    )


def without_folders(changes: dict[str, list[str]]) -> dict[str, list[str]]:
    """Leave out the folders that a change inside them already speaks for."""
    folders = {folder for path in changes for folder in model.parents(path)}
    return {
        path: pair
        for path, pair in changes.items()
        if path not in folders or not all(map(_is_folder_or_absent, pair))
    }


def is_notable(path: str, before: str, after: str) -> bool:
    """Return whether a change is worth listing: not a cache's, nor only one of coverage."""
    if before == UNCOVERED:
        return after == ABSENT and not places.is_cache(path)
    if before.startswith(TOO_LARGE):
        return not after.startswith(TOO_LARGE)
    return before != ABSENT or after != UNCOVERED


def selected(changes: dict[str, list[str]], paths: Sequence[str]) -> dict[str, list[str]]:
    if not paths:
        return changes
    return {path: pair for path, pair in changes.items() if model.is_within(path, paths)}


def by_id(known: list[Checkpoint], checkpoint_id: int) -> Checkpoint:
    for checkpoint in known:
        if checkpoint.id == checkpoint_id:
            return checkpoint
    raise RatchetError(
        f"There is no checkpoint {checkpoint_id} here. `ratchet checkpoint list` shows those kept."
    )


def open_steps(known: list[Checkpoint], paths: Sequence[str] = ()) -> Iterator[Checkpoint]:
    """Yield the calls that are not undone, newest first, each with the changes that remain."""
    undone: dict[int, list[str]] = {}
    latest = None
    for checkpoint in reversed(known):
        if latest is not None and checkpoint.id > latest:
            continue  # A return to an earlier checkpoint took back these calls, and these undos.
        if checkpoint.returned_to is not None and not checkpoint.paths:
            latest = checkpoint.returned_to
        for step_id in checkpoint.undid:
            undone.setdefault(step_id, []).extend(checkpoint.paths or [""])
        if checkpoint.kind != model.CALL:
            continue
        changes = {
            path: pair
            for path, pair in selected(checkpoint.changes, paths).items()
            if is_notable(path, *pair) and not model.is_within(path, undone.get(checkpoint.id, []))
        }
        if changes:
            yield Checkpoint(checkpoint.record | {"changes": changes})


def last_turn(known: list[Checkpoint], paths: Sequence[str] = ()) -> list[Checkpoint]:
    """Return the open steps of the latest turn that has any, newest first.

    A prompt that only asks for the undo has no steps, so the turn before it is meant.
    """
    steps = list(open_steps(known))
    if not steps:
        return []
    latest = steps[0]
    start = 0
    for checkpoint in known:
        is_own_prompt = checkpoint.kind == model.PROMPT and checkpoint.session == latest.session
        if is_own_prompt and checkpoint.id < latest.id:
            start = checkpoint.id
    steps = list(open_steps(known, paths))
    return [step for step in steps if step.id > start and step.session == latest.session]


def _is_folder_or_absent(state: str) -> bool:
    return state == ABSENT or model.is_folder(state)
