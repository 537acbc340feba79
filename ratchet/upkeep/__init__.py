"""The daily upkeep of the state folder: record what hooks had to defer, back up, and prune."""

import os
from contextlib import AbstractContextManager, suppress

from ratchet import errorlog, home, runtime, store
from ratchet.files import lock


def main() -> None:
    """Run the upkeep as the background process that `store.schedule` starts."""
    if not store.exists():
        return  # The state folder has been removed since, and must not be made again.
    os.chdir(home.path())  # Keeps no worktree busy.
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        if runtime.activate():
            run()
    except Exception as error:
        if os.path.isdir(home.path()):
            errorlog.record("upkeep", error)


def run() -> None:
    """Back up and prune. If the backup fails, nothing is pruned, and it is tried again soon."""
    from ratchet.board import deferred
    from ratchet.store import backups, schedule
    from ratchet.upkeep import pruning

    with suppress(lock.Busy, store.Locked, store.OldSchema), exclusively(wait=0):
        deferred.catch_up()
        backups.take_daily()
        pruning.prune(dry_run=False)
        schedule.mark_done()


def exclusively(*, wait: float) -> AbstractContextManager[None]:
    """Keep out every other process that would back up or prune."""
    return lock.held(home.path("upkeep.lock"), wait=wait, doing="tidying the state folder")
