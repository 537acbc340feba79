"""Decide what a restore writes and what it leaves alone. Nothing here touches the disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ratchet.guard import places
from ratchet.undo import history, model
from ratchet.undo.model import ABSENT, TOO_LARGE, UNCOVERED, Checkpoint

CHANGED_SINCE = "someone else has changed it since"
NOT_SAVED = "it was too large or not covered, so no checkpoint holds it"
CANNOT_SAVE = "what is there now cannot be saved first"
NOT_KNOWN_ABSENT = "the checkpoint did not know it to be absent"
NOT_EMPTY = "the folder holds other files"


@dataclass
class RestorePlan:
    targets: dict[str, str] = field(default_factory=dict)
    """The state that each path is to have."""
    left: dict[str, str] = field(default_factory=dict)
    """Why each of these paths is left alone."""


def take_back(steps: Sequence[Checkpoint], now: Mapping[str, str]) -> RestorePlan:
    """Plan to reverse steps, given newest first, as far as nobody else has changed their files."""
    plan = RestorePlan()
    for step in steps:
        for path, (before, after) in step.changes.items():
            state = plan.targets.get(path, model.state_in(now, path))
            if path in plan.left or state == before:
                continue
            if not model.is_covered(before):
                plan.left[path] = NOT_SAVED
            elif state != after:
                plan.left[path] = CHANGED_SINCE
            else:
                plan.targets[path] = before
    return _without_needless_targets(plan, now)


def return_to(
    target: Checkpoint,
    later: Sequence[Checkpoint],
    now: Mapping[str, str],
    paths: Sequence[str],
) -> RestorePlan:
    """Plan to reverse all that came after a checkpoint. `later` leads from it to `now`."""
    then: dict[str, str] = {}
    unsure = set()
    # A checkpoint of named files knew nothing new of the others, until the next whole one.
    is_stale = target.only is not None
    for checkpoint in later:
        is_written_by_call = checkpoint.kind == model.CALL and checkpoint.only is not None
        for path, (before, _) in checkpoint.changes.items():
            if path in then:
                continue
            then[path] = before
            if is_stale and not is_written_by_call and not model.is_within(path, target.only or []):
                unsure.add(path)
        is_stale = is_stale and checkpoint.only is not None

    plan = RestorePlan()
    for path, state in then.items():
        current = model.state_in(now, path)
        if state == current or (paths and not model.is_within(path, paths)):
            continue
        was_hidden = any(then.get(folder) == UNCOVERED for folder in model.parents(path))
        if not model.is_covered(state):
            if state.startswith(TOO_LARGE) or history.is_notable(path, state, current):
                plan.left[path] = NOT_SAVED
        elif state == ABSENT and (was_hidden or path in unsure):
            plan.left[path] = NOT_KNOWN_ABSENT
        elif state == ABSENT and current == UNCOVERED:
            if not places.is_cache(path):
                plan.left[path] = CANNOT_SAVE
        else:
            plan.targets[path] = state
    return _without_needless_targets(plan, now)


def _without_needless_targets(plan: RestorePlan, now: Mapping[str, str]) -> RestorePlan:
    """Drop the targets that are already met, and those that would remove a folder still in use."""
    targets = plan.targets
    for path in list(targets):
        if targets[path] == model.state_in(now, path):
            del targets[path]
    staying = [path for path in now if targets.get(path) != ABSENT]
    needed = {folder for path in staying for folder in model.parents(path)}
    for path in needed & targets.keys():
        if not model.is_folder(targets[path]):
            del targets[path]
            plan.left[path] = NOT_EMPTY
    return plan


def checkpoint_of(changes: dict[str, list[str]]) -> Checkpoint:
    """Return a stand-in for changes that are on the disk and in no checkpoint yet."""
    blank = {"id": 0, "time": 0, "session": "", "summary": "", "head": None}
    return Checkpoint(blank | {"kind": model.BEFORE_UNDO, "changes": changes})
