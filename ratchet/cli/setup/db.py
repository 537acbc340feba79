"""`ratchet db …`"""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import click

from ratchet import store
from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.store import backups, copies
from ratchet.store.migrate import as_it_is, to_head

# What imports SQLAlchemy is imported by the commands that need it: `db path` is used in scripts.

_force = click.option("--force", is_flag=True, help="Replace FILE if it exists.")


@click.group(cls=Group, example="ratchet db path")
def db() -> None:
    """Check, back up and restore the database of tasks and events."""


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


@db.command(example="ratchet db verify")
@json_option
def verify() -> None:
    """Check the database for damage, and its tables against the event log.

    It changes nothing, and exits 1 if anything is wrong.
    """
    from ratchet.store.verify import check

    events, problems, remedy = check(_progress("Replaying"))
    sound = f"ok: the file is sound, and the projections equal a replay of {_events(events or 0)}"
    data = {"ok": not problems, "path": store.path(), "events": events, "problems": problems}
    output.show(map(text.one_line, problems or [sound]), data)
    if problems:
        raise RatchetError(f"{store.path()} has {text.count(len(problems), 'problem')}. {remedy}")


@db.command(example="ratchet db rebuild")
@json_option
def rebuild() -> None:
    """Rebuild every table from the event log, in one transaction."""
    from ratchet.store import replay

    events = replay.rebuild(_progress("Replaying"))
    _report(f"rebuilt the projections from {_events(events)}", store.path(), events)


@db.command(example="ratchet db backup ratchet-copy.db")
@click.argument("file", type=click.Path(readable=False))
@_force
@json_option
def backup(file: str, force: bool) -> None:
    """Copy the database to FILE, even while sessions write to it."""
    if file == "-":
        raise click.UsageError(
            "A backup needs a file. For a stream, run `ratchet db export`.",
            click.get_current_context(),
        )
    with output.busy("Copying"), as_it_is() as source:
        events = copies.back_up(source, file, force=force)
    _report(f"backed up {_events(events)} to {file}", file, events)


@db.command(example="ratchet db export log.jsonl\nratchet db export | gzip > log.jsonl.gz")
@click.argument("file", type=click.Path(readable=False, allow_dash=True), default="-")
@click.option(
    "--salvage",
    is_flag=True,
    help="From a damaged file, write what can still be read, and say what is lost.",
)
@_force
@json_option
def export(file: str, salvage: bool, force: bool) -> None:
    """Write every repo's events as JSON Lines, to FILE or standard output."""
    from ratchet.store.transfer import export_log

    if salvage:
        _salvage(file, force)
        return
    if file == "-":
        # A bar would be drawn over the lines.
        if sys.stdout.isatty():
            export_log(sys.stdout, iter)
        else:
            export_log(sys.stdout, _progress("Exporting"))
        sys.stdout.flush()
        return
    with _export_file(file, force) as out:
        events = export_log(out, _progress("Exporting"))
    _report(f"exported {_events(events)} to {file}", file, events)


@db.command("import", example="ratchet db import log.jsonl")
@click.argument("file", type=click.Path(readable=False, allow_dash=True))
@json_option
def import_events(file: str) -> None:
    """Load an export into an empty database: all of it, or nothing.

    FILE may be - for standard input.
    """
    from ratchet.store.transfer import import_log

    if file == "-":
        events = import_log(sys.stdin.buffer, "standard input", _progress("Importing"))
    else:
        with open(file, "rb") as source:
            if source.peek().startswith(b"SQLite format 3"):
                raise RatchetError(
                    f"{file} is a database, not an export. To restore a backup, run "
                    f"`ratchet db restore {shlex.quote(file)}`."
                )
            events = import_log(source, file, _progress("Importing"))
    _report(f"imported {_events(events)} into {store.path()}", store.path(), events)


@db.command(example="ratchet db restore\nratchet db restore ratchet-copy.db")
@click.argument("file", type=click.Path(readable=False), required=False)
@json_option
def restore(file: str | None) -> None:
    """Put a backup or an export in the database's place, and say what was lost.

    Without FILE it takes the newest automatic backup. The file that it replaces is kept.
    """
    from ratchet.board import relocation
    from ratchet.cli.setup import db_text
    from ratchet.store import restore as restoring

    done = restoring.restore(file, _progress("Importing"))
    relocation.repeat_moves_since(done.last_at)
    output.show(map(text.one_line, db_text.restored(done)), db_text.restored_json(done))


def _salvage(file: str, force: bool) -> None:
    from ratchet.cli.setup import db_text
    from ratchet.store import salvage

    if not store.exists():
        raise RatchetError(f"{store.path()} is missing. {backups.restore_advice()}")
    if file == "-":
        done = salvage.export(sys.stdout)
        sys.stdout.flush()
        output.warn("\n".join(db_text.salvaged(done, "standard output")))
        return
    with output.busy("Salvaging"), _export_file(file, force) as out:
        done = salvage.export(out)
    data = {"path": os.path.abspath(file), **db_text.salvaged_json(done)}
    output.show(map(text.one_line, db_text.salvaged(done, file)), data)


@contextmanager
def _export_file(file: str, force: bool) -> Iterator[IO[str]]:
    with (
        copies.new_file(file, force=force) as aside,
        open(aside, "w", encoding="ascii", newline="\n") as out,
    ):
        yield out


def _progress(doing: str) -> Callable[[range], Iterable[int]]:
    return partial(output.progress, doing=doing)


def _events(count: int) -> str:
    return text.count(count, "event")


def _report(line: str, file: str, events: int) -> None:
    output.show(text.one_line(line), {"path": os.path.abspath(file), "events": events})
