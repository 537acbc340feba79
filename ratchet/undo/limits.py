"""Keep the stores within `keep_days` and `max_total_mb`, and pack their blobs with deltas."""

import os
import shutil
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from ratchet import clock, errorlog, home
from ratchet.errors import RatchetError
from ratchet.files import lock
from ratchet.undo import log, model, objects, saving, trees
from ratchet.undo.model import Checkpoint, Damaged
from ratchet.undo.trees import MB, Store, Tree

_DAY = 86400
_WAIT_SECONDS = 30
# The rest is room for what is saved until the next pruning has finished.
_FULL_SHARE = 1 - 2 * saving.GROWTH_SHARE


def main() -> None:
    """Prune as the background process that a save starts."""
    if not trees.stores():
        return
    os.chdir(home.path())  # Keeps no worktree busy.
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        prune()
    except lock.Busy:
        return
    except Exception as error:
        errorlog.record("undo", error)


def prune(*, dry_run: bool = False) -> int:
    """Bring all stores within their limits. Returns the bytes freed.

    A dry run counts only the checkouts whose checkpoints would all go.
    """
    stores = trees.stores()
    if dry_run or not stores:
        expired = [tree for store in stores for tree in store.trees() if _is_expired(tree)]
        unused = [store for store in stores if all(map(_is_expired, store.trees()))]
        names = {store.name for store in unused}
        parts = [tree.folder for tree in expired if tree.store.name not in names]
        return sum(map(size_of, parts + [store.folder for store in unused]))
    with _exclusively():
        before = total_size()
        for store in stores:
            _tidy(store)
        _shrink()
        return max(0, before - total_size())


def size_of(folder: str) -> int:
    """Return the space that a folder's files take on the disk."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                status = os.lstat(os.path.join(parent, name))
                total += max(status.st_size, 512 * getattr(status, "st_blocks", 0))
    return total


def total_size() -> int:
    return size_of(home.path("undo"))


def _exclusively() -> AbstractContextManager[None]:
    path = os.path.join(home.make_folder("undo", "locks"), "pruning")
    return lock.held(path, wait=_WAIT_SECONDS, doing="pruning checkpoints")


def _is_expired(tree: Tree) -> bool:
    return tree.age_in_days() > tree.config().undo.keep_days


def _allowance(store: Store) -> float:
    limits = [tree.config().undo.max_total_mb for tree in store.trees()]
    return max(limits, default=0) * MB


def _shrink() -> None:
    """Drop the oldest checkpoints until each store fits its own limit, and all fit the largest.

    So a repo with a small limit cannot cost another repo its checkpoints.
    """
    for store in trees.stores():
        while size_of(store.folder) > _FULL_SHARE * _allowance(store):
            if not _drop_oldest([store]):
                break
    limit = max(map(_allowance, trees.stores()), default=0)
    if total_size() > _FULL_SHARE * limit:
        shutil.rmtree(home.path(*trees.DAMAGED), ignore_errors=True)
    while total_size() > _FULL_SHARE * limit:
        if not _drop_oldest(trees.stores()):
            break
    # Only each checkout's latest state is left. The one in use last stays.
    every_tree = [tree for store in trees.stores() for tree in store.trees()]
    newest_first = sorted(every_tree, key=Tree.age_in_days)
    for tree in reversed(newest_first[1:]):
        if total_size() <= limit:
            break
        with tree.store.locked(_WAIT_SECONDS):
            _remove(tree.folder)
        _tidy(tree.store)


def _drop_oldest(stores: list[Store]) -> bool:
    """Drop the oldest third of the checkpoints. Returns whether any went."""
    times = _droppable_times(stores)
    if not times:
        return False
    for store in stores:
        _tidy(store, up_to=times[len(times) // 3])
    return len(_droppable_times(stores)) < len(times)


def _droppable_times(stores: list[Store]) -> list[tuple[float, int]]:
    times = []
    for store in stores:
        for tree in store.trees():
            with suppress(Damaged):
                times += [(saved.time, saved.id) for saved in log.read(tree)[:-1]]
    return sorted(times)


def _tidy(store: Store, up_to: tuple[float, int] = (0, 0)) -> None:
    """Drop expired checkpoints, and those up to a given time and id, then repack.

    A store that is busy or cannot be written keeps no other from being pruned.
    """
    try:
        with store.locked(_WAIT_SECONDS):
            for tree in store.trees():
                _drop_checkpoints(tree, up_to)
            if not store.trees():
                _remove(store.folder)
                return
        _repack(store)
    except Damaged as damage:
        with store.locked(_WAIT_SECONDS), suppress(FileNotFoundError):
            store.set_aside(str(damage))
    except (OSError, RatchetError) as error:
        errorlog.record("undo", error)


def _drop_checkpoints(tree: Tree, up_to: tuple[float, int]) -> None:
    if _is_expired(tree):
        _remove(tree.folder)
        return
    for leftover in Path(tree.folder).glob("*.tmp"):
        leftover.unlink()
    oldest = max(up_to, (clock.now() - tree.config().undo.keep_days * _DAY, 0))
    known = log.read(tree)
    dropped = 0
    while dropped < len(known) - 1 and (known[dropped].time, known[dropped].id) <= oldest:
        dropped += 1
    if dropped:
        log.replace(tree, known[dropped:])


def _needed_blobs(store: Store) -> dict[str, str]:
    """Return the blobs that a checkpoint needs, each with a path that it was saved from."""
    needed = {}
    for tree in store.trees():
        for path, state in log.load_index(tree).states.items():
            needed[model.object_of(state)] = path
        for checkpoint in log.read(tree):
            needed |= _blobs_in(checkpoint)
    needed.pop("", None)
    return needed


def _blobs_in(checkpoint: Checkpoint) -> dict[str, str]:
    changes = checkpoint.changes.items()
    return {model.object_of(state): path for path, pair in changes for state in pair}


def _repack(store: Store) -> None:
    """Remove the blobs that nothing needs, and pack the small ones. Saves go on meanwhile."""
    folder = Path(store.folder, "objects")
    with store.locked(_WAIT_SECONDS):
        store.prepare()
        packed = _needed_blobs(store)
        old_packs = set(folder.glob("pack/*"))
        old_loose = {path.parent.name + path.name: path for path in folder.glob("??/*")}
        for blob_id, path in old_loose.items():
            if blob_id not in packed:
                path.unlink()
            elif path.stat().st_size > objects.MAX_PACKED_BYTES:
                del packed[blob_id]
    # Git looks for deltas among blobs of like names.
    lines = [f"{blob_id} {name!a}\n" for blob_id, name in packed.items()]
    options = ("-q", "--delta-base-offset", "--threads=1", "--window-memory=200m")
    base = str(folder / "pack" / "pack")
    result = objects.git(
        store.folder, "pack-objects", *options, base, stdin="".join(lines).encode()
    )
    if not result.ok:
        for leftover in folder.glob("pack/tmp_*"):
            leftover.unlink()
        if sum(1 for _ in objects.read(store.folder, packed)) < len(packed):
            raise Damaged("saved files are missing")
        result.checked()

    with store.locked(_WAIT_SECONDS):
        for blob_id in old_loose.keys() & packed.keys():
            old_loose[blob_id].unlink(missing_ok=True)
        for path in old_packs:
            if result.text not in path.name:
                path.unlink(missing_ok=True)
        for tree in store.trees():
            log.write_index(tree, log.load_index(tree))  # It notes the packs.


def _remove(folder: str) -> None:
    """Remove a folder in one step, since half of a store would pass for a damaged one."""
    aside = home.path("undo", f"{os.urandom(4).hex()}.tmp")
    with suppress(FileNotFoundError):
        os.rename(folder, aside)
        shutil.rmtree(aside)
