"""`ratchet db …`"""

import click

from ratchet import store
from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.store.migrate import to_head


@click.group(cls=Group, example="ratchet db path")
def db() -> None:
    """Look after the database."""


@db.command(example='sqlite3 -readonly "$(ratchet db path)" .tables')
@json_option
def path() -> None:
    """Print where the database is, or will be."""
    output.show(store.path(), {"path": store.path()})


@db.command(example="ratchet db migrate")
@json_option
def migrate() -> None:
    """Create the database, or back it up and upgrade it."""
    done = to_head()
    if done.before is None:
        line = f"created {store.path()} at schema {done.after}"
    elif done.backup:
        line = f"upgraded from schema {done.before} to {done.after}; the backup is {done.backup}"
    else:
        line = f"{store.path()} is up to date, at schema {done.after}"
    output.show(line, {"path": store.path(), **done._asdict()})
