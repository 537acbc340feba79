"""SQLAlchemy on a connection of ours, for bulk work and migrations. We keep the transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from ratchet.store.connection import Db


class _BorrowedConnection:
    """The driver's connection, less the means to end a transaction.

    SQLAlchemy rolls back as it connects and as it lets go, and Alembic may commit between steps.
    """

    def __init__(self, db: Db) -> None:
        self._driver = db.driver

    def __getattr__(self, name: str) -> Any:
        return getattr(self._driver, name)

    def commit(self) -> None:
        pass

    rollback = close = commit


@contextmanager
def over(db: Db) -> Iterator[Connection]:
    """Yield a SQLAlchemy connection in `db`'s open transaction. It raises the driver's errors."""
    engine = create_engine(
        "sqlite://", creator=lambda: _BorrowedConnection(db), poolclass=StaticPool
    )
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        raise (error.orig or error) from None
