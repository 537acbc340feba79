"""The check of the checkpoints that `ratchet undo` returns to."""

from collections.abc import Iterator

from ratchet import config, home
from ratchet.files.text import count
from ratchet.setup.doctor.finding import Diagnostic, failed, passed, warned
from ratchet.undo import limits, log, model, objects, trees
from ratchet.vcs import checkout


def store() -> Iterator[Diagnostic]:
    tree = trees.find(".")
    repo = checkout.governing(".")
    if tree is not None:
        yield _health(tree)
    elif repo is not None and config.read(repo.main).undo.enabled:
        yield passed("undo", "on; the first checkpoint is saved when a session starts")
    if home.names(*trees.DAMAGED):
        yield warned(
            "undo",
            f"A damaged store of checkpoints was set aside in {home.path(*trees.DAMAGED)}.",
            "Nothing needs it. Delete it, or leave it to be pruned after a week.",
        )


def _health(tree: trees.Tree) -> Diagnostic:
    try:
        checkpoints = log.read(tree)
        needed = log.load_index(tree).blob_ids()
        for checkpoint in checkpoints:
            needed |= {model.object_of(before) for before, _ in checkpoint.changes.values()}
        needed.discard("")
        missing = len(needed) - sum(1 for _ in objects.read(tree.store.folder, needed))
        if missing:
            raise model.Damaged(f"{count(missing, 'saved file')} cannot be read")
    except model.Damaged as damage:
        return failed(
            "undo",
            f"The store of checkpoints is damaged: {damage}.",
            "Run `ratchet gc`, which sets it aside. The next save starts a new one.",
        )
    own = limits.size_of(tree.store.folder) / trees.MB
    total = limits.total_size() / trees.MB
    most = config.read(tree.main()).undo.max_total_mb
    detail = (
        f"{count(len(checkpoints), 'checkpoint')} in {own:,.1f} MB, all readable; "
        f"all repos take {total:,.1f} of {most:,g} MB"
    )
    if total > most:
        return warned("undo", f"{detail}.", "Run `ratchet gc`, or raise undo.max_total_mb.")
    return passed("undo", detail)
