"""The store: one SQLite file that holds the event log and its projections. All SQL lives here.

with store.writing() as db:
    ...  # Validate, then `events.append`. Never start a subprocess in here.
"""

import os

from ratchet.store import connection, schedule
from ratchet.store.connection import WAIT_SECONDS, Db, Locked, NeedsRuntime, OldSchema, path

__all__ = ["Db", "Locked", "NeedsRuntime", "OldSchema", "exists", "path", "reading", "writing"]


def exists() -> bool:
    return os.path.exists(path())


def reading(*, upgrade: bool = True) -> "_Transaction":
    """Open one consistent view. It keeps no writer from starting.

    An old schema is upgraded first. A caller that has no time for that turns `upgrade` off, here
    or in `writing`, and gets `OldSchema`.
    """
    return _Transaction("BEGIN", WAIT_SECONDS, upgrade=upgrade)


def writing(*, wait: float = WAIT_SECONDS, upgrade: bool = True) -> "_Transaction":
    """Open one atomic write. It locks first, since a reader that turns writer may not wait."""
    return _Transaction("BEGIN IMMEDIATE", wait, upgrade=upgrade)


class _Transaction:
    __slots__ = ("_begin", "_db", "_upgrade", "_wait")

    def __init__(self, begin: str, wait: float, *, upgrade: bool) -> None:
        self._begin = begin
        self._wait = wait
        self._upgrade = upgrade

    def __enter__(self) -> Db:
        try:
            while not (exists() and self._open()):
                from ratchet.store import migrate

                migrate.to_head()
        except Exception as error:
            raise connection.translated(error) from None
        return self._db

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None:
                self._publish_worktrees()
                self._db.run("COMMIT")
        except Exception as failure:
            raise connection.translated(failure) from None
        finally:
            self._db.close()
        if error is not None:
            translated = connection.translated(error)
            if translated is not error:
                raise translated from error
            return
        if self._begin != "BEGIN":
            schedule.start_if_due()
        if self._db.may_fill_inbox:
            from ratchet import notify

            notify.start()

    def _publish_worktrees(self) -> None:
        """Tell the guard and the status line who holds what. The write lock keeps the order."""
        for session in self._db.changed_holders:
            from ratchet import session_worktrees
            from ratchet.store import budgets, held, tasks

            session_worktrees.write(session, tasks.worktrees_held_by(self._db, session))
            held.publish(self._db, session)
            budgets.publish(self._db, session)
        for task_id in self._db.changed_tasks:
            from ratchet.store import losses

            losses.publish(self._db, task_id)

    def _open(self) -> bool:
        """Begin the transaction. Return False if the file must first be created or upgraded."""
        self._db = Db(self._wait)
        revision = None
        try:
            self._db.run(self._begin)
            # Read inside the transaction, where no other version of ratchet can upgrade under us.
            revision = self._db.revision()
        finally:
            if revision != connection.HEAD:
                self._db.close()
        if revision not in (None, connection.HEAD) and not self._upgrade:
            raise OldSchema(f"{path()} has the old schema {revision}. Run `ratchet db migrate`.")
        return revision == connection.HEAD
