"""The copies of the database in `backups/`. The start of a file's name says why it is there."""

import os
import shlex
import sqlite3
from contextlib import closing

from ratchet import clock, home
from ratchet.store import connection, copies
from ratchet.store.connection import Db

FOLDER = "backups"
DAILY = "daily-"
KEPT_DAILY = 7
# The last backup of a database that went missing.
BEFORE_LOSS = "before-loss-"
# The file that a restore replaced. It may be damaged, so it is never chosen as a backup.
REPLACED = "replaced-"


def take_daily() -> str:
    """Back the database up, and return the copy's path."""
    # Numbered, because a clock that was once wrong would put the dates out of order.
    numbers = [int(name.split("-")[1]) for name in daily_names()]
    target = new_path(f"{DAILY}{max(numbers, default=0) + 1:06d}-")
    try:
        with closing(Db()) as source:
            copies.back_up(source, target, force=True)
    except sqlite3.Error as error:
        raise connection.translated(error) from None
    return target


def daily_names() -> list[str]:
    """Return the names of the daily backups, oldest first."""
    names = [name for name in home.names(FOLDER) if name.startswith(DAILY)]
    return [name for name in names if name.endswith(".db") and name.split("-")[1].isdecimal()]


def newest_first() -> list[str]:
    """Return the paths of the backups that a restore can choose from."""
    daily = [home.path(FOLDER, name) for name in reversed(daily_names())]
    others = [
        home.path(FOLDER, name)
        for name in home.names(FOLDER)
        if name.endswith(".db") and not name.startswith((DAILY, REPLACED))
    ]
    others.sort(key=os.path.getmtime, reverse=True)
    ordered = []
    for backup in daily:
        while others and os.path.getmtime(others[0]) > os.path.getmtime(backup):
            ordered.append(others.pop(0))
        ordered.append(backup)
    return ordered + others


def new_path(prefix: str) -> str:
    """Return an unused path in the folder, with the time in its name."""
    when = clock.stamp().replace(":", "").replace("-", "")
    stem = os.path.join(home.make_folder(FOLDER), prefix + when)
    while os.path.exists(f"{stem}.db"):
        stem += "-again"
    return f"{stem}.db"


def restore_advice() -> str:
    """Say how to go on when the database holds nothing."""
    if newest_first():
        return "Run `ratchet db restore` to put the newest backup in its place."
    return (
        "There is no automatic backup. If you have a copy or an export, run "
        "`ratchet db restore FILE`. To start an empty board, delete the file."
    )


def note_new_start() -> None:
    """Tell the user that an empty database takes the place of one that has backups."""
    found = newest_first()
    if not found:
        return
    last = found[0]
    if os.path.basename(last).startswith(DAILY):
        # In a week the new board's backups would have pushed it out.
        last = new_path(BEFORE_LOSS)
        os.replace(found[0], last)
    home.leave_notice(
        f"{connection.path()} was missing, so an empty board was started. "
        f"To get the old one back, run `ratchet db restore {shlex.quote(last)}`."
    )
