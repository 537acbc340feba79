"""A connection to the database file: whose it is, its revision, and the driver's errors."""

from ratchet import fast_startup, home
from ratchet.errors import RatchetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence
    from typing import Any
else:
    sqlite3 = fast_startup.sqlite()

# The newest file in migrations/versions. Revisions are numbers, so that a newer one shows as such.
HEAD = "0007"
APPLICATION_ID = int.from_bytes(b"RTCH")
WAIT_SECONDS = 10.0

MOVE_ASIDE = "Move it aside, or point RATCHET_HOME at another folder."
_DAMAGED = "is damaged, and was left as it is."
# By the name of SQLite's primary result code.
_TROUBLES = {
    "BUSY": "is locked by another process. Try again when that has finished.",
    "FULL": "could not be written: the disk is full. Free some space, then try again.",
    "IOERR": "could not be read or written. Check the disk and its free space, then try again.",
    "READONLY": "is read-only here. Make it and its folder writable, then try again.",
    "CANTOPEN": "cannot be opened. Make it a file that you can write, in a folder that you can.",
}


class StoreError(RatchetError):
    """The database cannot be used, and nothing in it was changed."""


class Locked(StoreError):
    """Another process kept the database for the whole wait."""


class OldSchema(StoreError):
    """The database awaits an upgrade, which this transaction may not make."""


class NeedsRuntime(StoreError):
    """The database must be created or upgraded, and Alembic is not installed yet."""


def path() -> str:
    relative = home.relative_choice()
    if relative:
        raise StoreError(
            f"RATCHET_HOME is {relative}, so every folder would get a board of its own. "
            "Set it to an absolute path."
        )
    return home.path("ratchet.db")


class Db:
    """A connection to the database, or to another `file`. It begins no transaction by itself."""

    __slots__ = ("changed_holders", "changed_tasks", "driver", "may_fill_inbox")

    def __init__(self, wait: float = WAIT_SECONDS, file: str | None = None) -> None:
        if file is None:
            file = path()
        # The sessions whose tasks this connection may have changed.
        self.changed_holders: set[str] = set()
        self.changed_tasks: set[str] = set()
        self.may_fill_inbox = False
        self.driver = sqlite3.connect(file, timeout=wait, isolation_level=None)
        try:
            self.run("PRAGMA synchronous = FULL")
        except BaseException:
            self.close()
            raise

    def run(self, sql: str, values: "Sequence[object]" = ()) -> int:
        """Run a statement. Returns the id of the row that it inserted, if any."""
        return self.driver.execute(sql, values).lastrowid or 0

    def rows(self, sql: str, values: "Sequence[object]" = ()) -> "list[Any]":
        return self.driver.execute(sql, values).fetchall()

    def column(self, sql: str, values: "Sequence[object]" = ()) -> "list[Any]":
        return [row[0] for row in self.driver.execute(sql, values)]

    def value(self, sql: str, values: "Sequence[object]" = ()) -> "Any":
        """Return the first column of the first row, or None if there is no row."""
        found = self.column(sql, values)
        return found[0] if found else None

    def close(self) -> None:
        """Close it, which rolls back whatever was not committed."""
        self.driver.close()

    def revision(self) -> str | None:
        """Return the schema's revision, or None for a blank file. Refuses a file we cannot use."""
        application = self.value("PRAGMA application_id")
        tables = self.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        if not application and not tables:
            return None
        if application != APPLICATION_ID:
            raise StoreError(f"{path()} is another program's database. {MOVE_ASIDE}")
        if "alembic_version" not in tables:
            raise damaged()
        found = self.value("SELECT version_num FROM alembic_version")
        if not found:
            raise damaged()
        revision = str(found)
        if len(revision) != len(HEAD) or not revision.isdecimal() or revision > HEAD:
            raise StoreError(
                f"{path()} has schema {revision}, newer than this ratchet's {HEAD}. "
                "Update ratchet, then start a new session."
            )
        return revision


def damaged() -> StoreError:
    return StoreError(f"{path()} {_DAMAGED} {repair_advice()}")


def repair_advice() -> str:
    """Name the commands that bring a damaged board back."""
    import shlex

    file = shlex.quote(home.path("salvaged.jsonl"))
    return f"Run `ratchet db export --salvage {file} --force`, then `ratchet db restore {file}`."


def primary_code(error: BaseException) -> str:
    """Return the name of SQLite's primary result code, such as `BUSY`, if the error has one."""
    code = getattr(error, "sqlite_errorname", None) or ""
    return code.removeprefix("SQLITE_").partition("_")[0]


def trouble(error: BaseException) -> str | None:
    """Return what a driver's error says of the file or the disk, or None if it blames the SQL."""
    primary = primary_code(error)
    if primary in ("CORRUPT", "NOTADB"):
        return f"{_DAMAGED} {repair_advice()}"
    if primary in ("READONLY", "CANTOPEN"):
        return f"{_TROUBLES[primary]} {home.sandbox_advice()}"
    return _TROUBLES.get(primary)


def translated(error: BaseException) -> BaseException:
    """Return a driver's error in the user's terms. Any other error is returned as it is."""
    if isinstance(error, UnicodeEncodeError):
        return StoreError(f"{error.object[:200]!a} is not valid UTF-8. Rename it, then try again.")
    # SQLite does not notice when the last page of a long value is zeroed, but JSON has no NUL.
    if isinstance(error, ValueError) and "\0" in getattr(error, "doc", ""):
        return damaged()
    said = trouble(error)
    if primary_code(error) == "BUSY":
        return Locked(f"{path()} {said}")
    if said:
        return StoreError(f"{path()} {said}")
    if isinstance(error, sqlite3.OperationalError) and str(error).startswith("no such table"):
        return StoreError(f"{path()} has {error}. Run `ratchet db verify`.")
    return error


def marks(values: "Sequence[object]") -> str:
    """Return a `?` for each value, separated by commas."""
    return ", ".join("?" * len(values))


def sql_limit(limit: int | None) -> int:
    """Return the value to bind to `LIMIT ?`. None means no limit."""
    if limit is None:
        return -1
    return min(limit, 2**63 - 1)
