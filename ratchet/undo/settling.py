"""Turn a checkout's markers into checkpoints, in the order of their steps."""

import os
import time
from collections.abc import Collection

from ratchet import home
from ratchet.files import lock
from ratchet.undo import log, markers, model, saving, trees
from ratchet.undo.markers import Marker
from ratchet.undo.model import Reason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from ratchet.undo.markers import MarkedStep


def settle(root: str, *, wait: float = 30) -> None:
    """Save what the checkout's markers stand for, or wait for whoever is saving it."""
    if markers.waiting(root):
        with _locked(root, wait):
            _settle(root, wait)


def prepare(step: "MarkedStep", *, wait: float, whole: bool, files: Collection[str]) -> list[str]:
    """Make ready for a call: settle, and then save `files` and, if asked, the whole checkout.

    Returns those of the files that no checkpoint can hold.
    """
    root = step["root"]
    asked = time.time()
    with _locked(root, wait):
        _settle(root, wait)
        reason = Reason(model.BEFORE_CALL, step["session"], step["summary"])
        if whole and markers.saved_at(root) < asked:
            _save(root, reason, files, whole=True, wait=wait)
        elif files:
            _save(root, reason, files, whole=False, wait=wait)
    return _not_held(root, files)


def _locked(root: str, wait: float) -> "AbstractContextManager[None]":
    path = os.path.join(home.make_folder("undo", "locks"), f"steps-{markers.key(root)}")
    return lock.held(path, wait=wait, doing="saving a checkpoint")


def _settle(root: str, wait: float) -> None:
    """Save a checkpoint for each waiting marker.

    A save that fails leaves its marker, so the next hook tries again and tells the person.
    """
    for marker, step, left_ns in _owed(root):
        if step is None:
            _save(root, Reason(model.BETWEEN_CALLS), [], whole=True, wait=wait)
            marker.remove()
            continue
        reason = Reason(step["kind"], step["session"], step["summary"])
        started_ns = left_ns if step["kind"] == model.CALL else None
        _save(root, reason, step["files"], whole=step["whole"], wait=wait, started_ns=started_ns)
        if marker.state == markers.DONE:
            marker.remove()
        else:
            marker.mark_seen()


def _owed(root: str) -> "list[tuple[Marker, MarkedStep | None, int]]":
    """Return each waiting marker with its step and when it was left, oldest first."""
    while True:
        try:
            found = [(marker, *marker.read()) for marker in markers.waiting(root)]
        except FileNotFoundError:
            continue  # A call has just ended, and its marker has a new name.
        return sorted(found, key=lambda owed: owed[2])


def _save(
    root: str,
    reason: Reason,
    files: Collection[str],
    *,
    whole: bool,
    wait: float,
    started_ns: int | None = None,
) -> None:
    began = time.time()
    only = None if whole else files
    checkpoint = saving.save(root, reason, only=only, named=files, started_ns=started_ns, wait=wait)
    for path in files:
        markers.note_saved(path, began)
    if checkpoint.only is None:
        markers.note_saved(root, began)


def _not_held(root: str, paths: Collection[str]) -> list[str]:
    """Return the files among these paths whose bytes the latest checkpoint does not hold."""
    files = [path for path in paths if os.path.isfile(path)]
    if not files:
        return []
    tree = trees.at(root)
    states = log.load_index(tree).states
    names = [tree.relative(path) or path for path in files]
    return [name for name in names if not model.object_of(model.state_in(states, name))]
