"""The evidence projections: records that events create and then change, field by field."""

from ratchet import lean
from ratchet.store.connection import Db, marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ratchet.store.kinds import EvidenceEvent

    Record = dict[str, Any]

OPEN_DEFECT = ("open", "patched", "reopened")
_SCOPE = "repo = ? AND gen = ? AND collection = ?"


class Where:
    """Given as a field's value, it tests the field by something other than equality."""

    __slots__ = ("test", "values")

    def __init__(self, test: str, values: "Sequence[object]") -> None:
        self.test = test
        self.values = values


# SQLite uses a partial index only for a test that is spelt as in the index, so these bind no value.
NOT_EMPTY = Where("NOT IN ('', '[]')", ())
NOT_BLANK = Where("GLOB '*[^ ' || char(9, 10) || ']*'", ())


def none_of(*values: object) -> Where:
    """The field is set, and to none of these. An empty list is written `[]`."""
    return Where(f"NOT IN ({marks(values)})", values)


def after(value: str) -> Where:
    return Where("> ?", (value,))


def matching(pattern: str) -> Where:
    return Where("GLOB ?", (pattern,))


def fold(db: Db, event: "EvidenceEvent") -> None:
    """An evidence event sets fields of one record, and says which revisions it belongs to."""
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
        (event.id, event.id, *key, record.get("status"), lean.dumps(record)),
    )


def head(db: Db, repo: str) -> tuple[int, int, int] | None:
    """The generation, the state's revision and the QA ledger's; None if nothing was recorded."""
    rows = db.rows("SELECT gen, rev, ledger_rev FROM ledgers WHERE repo = ?", (repo,))
    return rows[0] if rows else None


def locked_objective(db: Db, repo: str) -> tuple[str, bool] | None:
    """The objective, if one is set, and whether the state is dirty. All that hooks ask."""
    rows = db.rows(
        "SELECT data, rev FROM ledgers JOIN records USING (repo, gen) "
        "WHERE repo = ? AND collection = 'state' AND id = 'state'",
        (repo,),
    )
    state = lean.loads(rows[0][0]) if rows else {}
    objective = state.get("objective", "").strip()
    return (objective, rows[0][1] > state.get("cleanRev", 0)) if objective else None


def get(db: Db, repo: str, gen: int, collection: str, record_id: str) -> "Record | None":
    values = (repo, gen, collection, record_id)
    data = db.value(f"SELECT data FROM records WHERE {_SCOPE} AND id = ?", values)
    return lean.loads(data) if data else None


def select(
    db: Db,
    scope: tuple[str, int, str],
    statuses: "Sequence[str]",
    fields: "Mapping[str, object]",
    last: int | None,
) -> "list[Record]":
    """The matching records, oldest first: all of them, or the last few."""
    where, values = _where(scope, statuses, fields)
    # To spare a sort, SQLite would read the whole collection. The plus makes it go by status.
    order = "+first_event" if len(statuses) > 1 and (fields or last is None) else "first_event"
    rows = db.column(
        f"SELECT data FROM records WHERE {where} ORDER BY {order} DESC LIMIT ?",
        [*values, -1 if last is None else last],
    )
    records: list[Record] = lean.loads(f"[{','.join(reversed(rows))}]")
    return records


def count(
    db: Db, scope: tuple[str, int, str], statuses: "Sequence[str]", fields: "Mapping[str, object]"
) -> int:
    where, values = _where(scope, statuses, fields)
    return int(db.value(f"SELECT count(*) FROM records WHERE {where}", values))


def tally(db: Db, scope: tuple[str, int, str], statuses: "Sequence[str]", field: str) -> "Record":
    """How many of the records have each value of a field."""
    where, values = _where(scope, statuses, {})
    query = f"SELECT json_extract(data, ?), count(*) FROM records WHERE {where} GROUP BY 1"
    return dict(db.rows(query, [f"$.{field}", *values]))


def _where(
    scope: tuple[str, int, str], statuses: "Sequence[str]", fields: "Mapping[str, object]"
) -> tuple[str, list[object]]:
    where = _SCOPE + (f" AND status IN ({marks(statuses)})" if statuses else "")
    values: list[object] = [*scope, *statuses]
    for name, wanted in fields.items():
        condition = wanted if isinstance(wanted, Where) else Where("IS ?", (wanted,))
        # The path is spelt out for the partial indexes too. Names come from code, never from input.
        where += f" AND json_extract(data, '$.{name}') {condition.test}"
        values += condition.values
    return where, values
