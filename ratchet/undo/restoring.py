"""Undo a call or a turn, or return to a checkpoint. What is overwritten is saved first."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from ratchet.errors import RatchetError
from ratchet.undo import history, log, model, planning, saving, writing
from ratchet.undo.model import ABSENT, Checkpoint, Reason
from ratchet.undo.planning import RestorePlan
from ratchet.undo.scan import CheckoutScan
from ratchet.undo.trees import MB, Tree

# A file over `max_file_mb` is saved before a restore replaces it, up to this share of the total.
_OVERSIZE_SHARE = 0.25


@dataclass
class Restoration:
    """What an undo did, or in a dry run would do."""

    root: str
    dry_run: bool
    steps: list[history.HistoryEntry]
    """The calls taken back, newest first. A return to a checkpoint lists none."""
    returned_to: int | None
    head_then: str | None
    head_now: str | None
    files: dict[str, Literal["restored", "deleted"]] = field(default_factory=dict)
    left: dict[str, str] = field(default_factory=dict)
    """Why each of these paths was left alone."""
    failed: dict[str, str] = field(default_factory=dict)
    """The system's error for each path that could not be written."""
    saved_as: int | None = None
    """The checkpoint that reverses this."""

    @property
    def head_moved(self) -> bool:
        return self.head_now is not None and self.head_now != self.head_then

    def as_json(self) -> dict[str, Any]:
        steps = [step.as_json() for step in self.steps]
        return vars(self) | {"steps": steps, "head_moved": self.head_moved}


def restore(
    tree: Tree,
    *,
    turn: bool = False,
    to: int | None = None,
    paths: Sequence[str] = (),
    dry_run: bool = False,
    session: str = "",
) -> Restoration:
    """Take back the latest call, or its `turn`, or return `to` a checkpoint.

    `paths` are from the tree's root, as `Tree.relative` gives them.
    """
    if os.path.realpath(tree.root) != tree.root:
        raise RatchetError(f"{tree.root} now leads through a link. Remove the link and try again.")
    if "" in paths:
        paths = ()
    with tree.store.locked(history.WAIT_SECONDS):
        present = saving.open_index(tree)
        known = history.read_locked(tree)
        max_file_bytes = tree.config().undo.max_file_mb * MB
        unsaved = CheckoutScan(tree, present, lambda _id, _data: None, max_file_bytes).run()
        if to is None:
            steps = _steps(known, turn, paths)
            plan = planning.take_back(steps, present.states)
            earlier = [checkpoint for checkpoint in known if checkpoint.id < steps[-1].id]
            start = earlier[-1] if earlier else steps[-1]
        else:
            steps = []
            start = history.by_id(known, to)
            later = [checkpoint for checkpoint in known if checkpoint.id > to]
            later.append(planning.checkpoint_of(unsaved))
            plan = planning.return_to(start, later, present.states, paths)

        entries = [history.entry_of(step) for step in steps]
        result = Restoration(tree.root, dry_run, entries, to, start.head, tree.head())
        if not dry_run:
            _carry_out(tree, plan, present, result, paths, session)
    result.left = dict(sorted(plan.left.items()))
    changes = {
        path: [present.states.get(path, ABSENT), plan.targets[path]] for path in plan.targets
    }
    for path in sorted(history.without_folders(changes)):
        if plan.targets[path] == ABSENT:
            result.files[path] = "deleted"
        else:
            result.files[path] = "restored"
    return result


def _steps(known: list[Checkpoint], turn: bool, paths: Sequence[str]) -> list[Checkpoint]:
    if turn:
        steps = history.last_turn(known, paths)
    else:
        steps = list(islice(history.open_steps(known, paths), 1))
    if not steps:
        what = "that path" if paths else "files"
        raise RatchetError(
            f"No call that changed {what} is left to undo. `ratchet checkpoint list` shows the "
            "checkpoints, and `ratchet undo --to ID` returns to one."
        )
    return steps


def _carry_out(
    tree: Tree,
    plan: RestorePlan,
    present: log.Index,
    result: Restoration,
    paths: Sequence[str],
    session: str,
) -> None:
    """Save, write, and record the undo. What is not written moves out of the plan's targets."""
    index = log.load_index(tree)
    limits = tree.config().undo
    oversize = max(limits.max_file_mb, _OVERSIZE_SHARE * limits.max_total_mb) * MB
    if plan.targets:
        # Naming the files stores their bytes afresh, so this does not rest on an old copy.
        named = [path for path in plan.targets if not model.is_folder(present.states.get(path, ""))]
        reason = Reason(model.BEFORE_UNDO, session)
        try:
            saved = saving.record(tree, index, reason, named=named, max_named_bytes=oversize)
        except OSError as error:
            raise RatchetError(
                f"Nothing was undone, because the files could not be saved first: {error.strerror}."
                f" Make sure that {tree.store.folder} can be written and has room."
            ) from error
        result.saved_as = saved.id
        _write(tree, plan, present, index, result)

    details: dict[str, object] = {"only": None, "paths": list(paths)}
    if not result.failed:  # Otherwise the same command tries the same step again.
        details |= {"undid": [step.id for step in result.steps], "returned_to": result.returned_to}
    named = [path for path, state in plan.targets.items() if model.object_of(state)]
    if writing.DAMAGED in plan.left.values():
        named += [path for path, state in index.states.items() if model.object_of(state)]
    with suppress(OSError):  # The files are back. The next save will find them so.
        saving.record(
            tree,
            index,
            Reason(model.UNDO, session, _summary(result)),
            only=[*plan.targets, *named],
            named=named,
            max_named_bytes=oversize,
            details=details,
        )


def _write(
    tree: Tree, plan: RestorePlan, present: log.Index, index: log.Index, result: Restoration
) -> None:
    for path in list(plan.targets):
        planned = model.state_in(present.states, path)
        saved = model.state_in(index.states, path)
        if not model.is_covered(saved):
            plan.left[path] = planning.CANNOT_SAVE
            del plan.targets[path]
        elif model.is_covered(planned) and saved != planned:
            plan.left[path] = planning.CHANGED_SINCE
            del plan.targets[path]
    restorer = writing.Restorer(tree, index, plan.targets)
    restorer.run()
    plan.left |= restorer.left
    result.failed = restorer.failed
    for path in [*restorer.left, *restorer.failed]:
        del plan.targets[path]


def _summary(result: Restoration) -> str:
    if result.returned_to is not None:
        return f"returned to {result.returned_to}"
    return "took back " + ", ".join(str(step.id) for step in result.steps)
