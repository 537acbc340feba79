"""Save a checkpoint. Hooks call this, so it needs no dependency and never opens the database."""

import os

from ratchet import clock, home
from ratchet.guard.redact import redact
from ratchet.undo import log, model, objects, trees
from ratchet.undo.model import Checkpoint, Damaged, Reason
from ratchet.undo.scan import CheckoutScan
from ratchet.undo.trees import MB, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

# Holds the bytes written since the stores were last pruned.
GROWTH = ("undo", "growth")
# Pruning starts when this share of `max_total_mb` has been written, and leaves twice that free.
GROWTH_SHARE = 0.1
# Even a small save takes a few blocks of the disk.
_SAVE_BYTES = 16 * 1024
_SUMMARY_LENGTH = 200


def save(
    root: str,
    reason: Reason,
    *,
    only: "Iterable[str] | None" = None,
    named: "Iterable[str]" = (),
    started_ns: int | None = None,
    wait: float = 30,
) -> Checkpoint:
    """Save the checkout at `root`, and return the checkpoint. Raises RatchetError or OSError.

    `only` limits the save to some paths. Those, and the `named` ones, are covered even if git
    ignores them. Paths are absolute or from the root, and any outside it are passed over.
    `started_ns` is when the call began, as a file's `st_mtime_ns`: older changes are saved as
    belonging to no call. `wait` is how many seconds to wait for another save.
    """
    tree = trees.at(root)
    named_paths = _in_tree(tree, named)
    only_paths = None
    if only is not None:
        only_paths = _in_tree(tree, only)
        named_paths += only_paths
    with tree.store.locked(wait):
        index = open_index(tree)
        return record(
            tree, index, reason, only=only_paths, named=named_paths, started_ns=started_ns
        )


def open_index(tree: Tree) -> log.Index:
    """Return a locked tree's index. A damaged store is set aside, and a new one started."""
    tree.store.prepare()
    try:
        index = log.load_index(tree)
        log.require_blobs(tree, index)
    except Damaged as damage:
        tree.store.set_aside(str(damage))
        tree.store.prepare()
        index = log.Index()
    tree.note_place()
    return index


def record(
    tree: Tree,
    index: log.Index,
    reason: Reason,
    *,
    only: "Collection[str] | None" = None,
    named: "Collection[str]" = (),
    started_ns: int | None = None,
    max_named_bytes: float = 0,
    details: "dict[str, object] | None" = None,
) -> Checkpoint:
    """Save a checkpoint of a locked tree. `details` are further keys for its record."""
    limits = tree.config().undo
    is_first = not index.log_size
    if is_first:
        only = None
    writer = objects.Writer(tree.store.folder, limits.max_total_mb * MB)
    scan = CheckoutScan(tree, index, writer.add, limits.max_file_mb * MB, named, max_named_bytes)
    try:
        changes = scan.run(only)
        writer.finish()
    finally:
        writer.close()
    if is_first:
        changes = {}  # Nothing is known of the time before.

    checkpoints = []
    if started_ns is not None:
        earlier = [path for path in changes if scan.changed_before(path, started_ns)]
        if earlier:
            theirs = {path: changes.pop(path) for path in earlier}
            checkpoints.append(_next(tree, index, Reason(model.BETWEEN_CALLS), theirs, only, {}))
    checkpoints.append(_next(tree, index, reason, changes, only, details or {}))
    log.append(tree, index, checkpoints)
    _prune_if_due(writer.written, limits.max_total_mb * MB)
    return checkpoints[-1]


def _next(
    tree: Tree,
    index: log.Index,
    reason: Reason,
    changes: dict[str, list[str]],
    only: "Collection[str] | None",
    details: "dict[str, object]",
) -> Checkpoint:
    index.last_id += 1
    fields = {
        "id": index.last_id,
        "time": clock.now(),
        "kind": reason.kind,
        "session": reason.session,
        # Cut generously first, so that a long script is quick and no secret is cut in two.
        "summary": redact(reason.summary[: 20 * _SUMMARY_LENGTH])[:_SUMMARY_LENGTH],
        "head": tree.head(),
        "changes": changes,
    }
    if only is not None:
        fields["only"] = list(only)
    return Checkpoint(fields | details)


def _in_tree(tree: Tree, paths: "Iterable[str]") -> list[str]:
    """Return the paths as the tree names them. A write to a link changes the file behind it."""
    found = set()
    for path in paths:
        if "\0" not in path:
            found.add(tree.relative(path))
            found.add(tree.relative(os.path.realpath(os.path.join(tree.root, path))))
    return sorted(path for path in found if path is not None)


def _prune_if_due(written: int, max_total_bytes: float) -> None:
    """Start pruning in the background once enough has been written, or a day has passed."""
    now = int(clock.now())
    fields = home.read(*GROWTH).split()
    since = now
    grown = 0
    if len(fields) == 2 and all(map(bytes.isdigit, fields)):
        since, grown = map(int, fields)
    grown += written + _SAVE_BYTES
    is_due = grown > GROWTH_SHARE * max_total_bytes or abs(now - since) > 86400
    if is_due and os.environ.get("RATCHET_UPKEEP") != "off":
        from ratchet import process

        process.start_detached(process.own_program("ratchet.undo.limits"))
        since = now
        grown = 0
    try:
        home.write(*GROWTH, data=b"%d %d" % (since, grown))
    except OSError:
        return  # The checkpoint is saved, and must not seem to have failed.
