"""Run Alembic inside our own transaction. Left alone it takes no lock and is not atomic."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from ratchet import bundle
from ratchet.store.connection import Db


@contextmanager
def locked(db: Db) -> Iterator[Connection]:
    """SQLAlchemy's view of `db`, inside one write transaction. Errors are the driver's own."""
    engine = create_engine("sqlite://", creator=lambda: db.driver, poolclass=StaticPool)
    try:
        with engine.begin() as connection:
            db.run("BEGIN IMMEDIATE")
            yield connection
    except DBAPIError as error:
        raise (error.orig or error) from None


def apply(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    # The options are read by configparser, to which a bare % is a substitution.
    config.set_main_option("script_location", bundle.path("migrations").replace("%", "%%"))
    command.upgrade(config, "head")
