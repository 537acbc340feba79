"""Run Alembic inside our own transaction. Left alone it takes no lock and is not atomic."""

from alembic import command
from alembic.config import Config

from ratchet import bundle
from ratchet.store import alchemy
from ratchet.store.connection import Db


def apply(db: Db, revision: str = "head") -> None:
    """Bring `db` to a revision, by default the newest. The caller begins and commits."""
    with alchemy.over(db) as connection:
        config = Config(attributes={"connection": connection})
        # The options are read by configparser, to which a bare % is a substitution.
        config.set_main_option("script_location", bundle.path("migrations").replace("%", "%%"))
        command.upgrade(config, revision)
