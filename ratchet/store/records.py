"""The evidence projections: records that events create and then change, field by field."""

from ratchet import fast_startup
from ratchet.store.connection import Db, marks, sql_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ratchet.store.kinds import EvidenceEvent

    Record = dict[str, Any]

OPEN_DEFECT = ("open", "patched", "reopened")
_SCOPE = "repo = ? AND gen = ? AND collection = ?"


class Where:
    """A test of a field by something other than equality. Give it in place of the value."""

    __slots__ = ("test", "values")

    def __init__(self, test: str, values: "Sequence[object]") -> None:
        self.test = test
        self.values = values


# SQLite uses a partial index only for a test that is spelt as in the index, so these bind no value.
NOT_EMPTY = Where("NOT IN ('', '[]')", ())
NOT_BLANK = Where("GLOB '*[^ ' || char(9, 10) || ']*'", ())


def none_of(*values: object) -> Where:
    """Match a field that is set, and to none of these. An empty list is written `[]`."""
    return Where(f"NOT IN ({marks(values)})", values)


def after(value: str) -> Where:
    return Where("> ?", (value,))


def matching(pattern: str) -> Where:
    return Where("GLOB ?", (pattern,))


def fold(db: Db, event: "EvidenceEvent") -> None:
    """Set the event's fields on its record, and store the revisions that the event gives."""
    data = event.data
    db.run(
        "INSERT OR REPLACE INTO ledgers (repo, gen, rev, ledger_rev) VALUES (?, ?, ?, ?)",
        (event.repo, data["gen"], data["rev"], data["ledgerRev"]),
    )
    key = (event.repo, data["gen"], data["collection"], data["id"])
    origin = {"session": event.session, "agent": event.agent, "task": data["task"]}
    record = get(db, *key) or {"id": data["id"], "at": event.at, **origin}
    record |= data["set"] | {"updatedAt": event.at}
    db.run(
        "INSERT INTO records (first_event, last_event, repo, gen, collection, id, status, data) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (repo, gen, collection, id) DO UPDATE SET "
        "last_event = excluded.last_event, status = excluded.status, data = excluded.data",
        (event.id, event.id, *key, record.get("status"), fast_startup.dumps(record)),
    )


def head(db: Db, repo: str) -> tuple[int, int, int] | None:
    """Return the generation and the revisions of the state and the QA ledger, if there are any."""
    rows = db.rows("SELECT gen, rev, ledger_rev FROM ledgers WHERE repo = ?", (repo,))
    return rows[0] if rows else None


def locked_objective(db: Db, repo: str) -> tuple[str, bool] | None:
    """Return the objective and whether the state is dirty, or None if no objective is set."""
    rows = db.rows(
        "SELECT data, rev FROM ledgers JOIN records USING (repo, gen) "
        "WHERE repo = ? AND collection = 'state' AND id = 'state'",
        (repo,),
    )
    if not rows:
        return None
    data, rev = rows[0]
    state = fast_startup.loads(data)
    objective = state.get("objective", "").strip()
    if not objective:
        return None
    return objective, rev > state.get("cleanRev", 0)


def get(db: Db, repo: str, gen: int, collection: str, record_id: str) -> "Record | None":
    values = (repo, gen, collection, record_id)
    data = db.value(f"SELECT data FROM records WHERE {_SCOPE} AND id = ?", values)
    if not data:
        return None
    record: Record = fast_startup.loads(data)
    return record


def select(
    db: Db,
    scope: tuple[str, int, str],
    statuses: "Sequence[str]",
    fields: "Mapping[str, object]",
    last: int | None,
) -> "list[Record]":
    """Return the matching records, oldest first: all of them, or the last few."""
    where, values = _where(scope, statuses, fields)
    # To spare a sort, SQLite would read the whole collection. The plus makes it go by status.
    order = "first_event"
    if len(statuses) > 1 and (fields or last is None):
        order = "+first_event"
    query = f"SELECT data FROM records WHERE {where} ORDER BY {order} DESC LIMIT ?"
    rows = db.column(query, [*values, sql_limit(last)])
    records: list[Record] = fast_startup.loads(f"[{','.join(reversed(rows))}]")
    return records


def count(
    db: Db, scope: tuple[str, int, str], statuses: "Sequence[str]", fields: "Mapping[str, object]"
) -> int:
    where, values = _where(scope, statuses, fields)
    return int(db.value(f"SELECT count(*) FROM records WHERE {where}", values))


def tally(db: Db, scope: tuple[str, int, str], statuses: "Sequence[str]", field: str) -> "Record":
    """Count the records that have each value of a field."""
    where, values = _where(scope, statuses, {})
    query = f"SELECT json_extract(data, ?), count(*) FROM records WHERE {where} GROUP BY 1"
    return dict(db.rows(query, [f"$.{field}", *values]))


def _where(
    scope: tuple[str, int, str], statuses: "Sequence[str]", fields: "Mapping[str, object]"
) -> tuple[str, list[object]]:
    where = _SCOPE
    if statuses:
        where += f" AND status IN ({marks(statuses)})"
    values: list[object] = [*scope, *statuses]
    for name, condition in fields.items():
        if not isinstance(condition, Where):
            condition = Where("IS ?", (condition,))
        # The path is spelt out for the partial indexes too. Names come from code, never from input.
        where += f" AND json_extract(data, '$.{name}') {condition.test}"
        values += condition.values
    return where, values
