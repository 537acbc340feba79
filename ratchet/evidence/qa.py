"""The QA ledger: features and their tests, beside the defects."""

from ratchet.errors import RatchetError
from ratchet.evidence import inputs, state
from ratchet.evidence.ledger import Ledger, Record

# Each collection's shape, the prefix of its ids, and what a new row begins with.
_COLLECTIONS: dict[str, tuple[type[inputs.Input], str, Record]] = {
    "features": (
        inputs.Feature,
        "feat",
        {"area": "", "workflow": "", "routes": [], "status": "discovered"},
    ),
    "tests": (
        inputs.Test,
        "test",
        {"feature": None, "kind": "unit", "status": "missing", "lastRun": None},
    ),
}


def create(ledger: Ledger) -> None:
    """Make sure that the repo has records. Again, it changes nothing."""
    if not ledger.exists:
        ledger.put("operations", "created", "created")


def contents(ledger: Ledger) -> Record:
    rows = {name: ledger.find(name) for name in (*_COLLECTIONS, "defects")}
    return rows | {"rev": ledger.ledger_rev, "gen": ledger.gen}


def update(ledger: Ledger, collection: str, item: object) -> Record:
    """Add a row, or change the one with that id."""
    if collection not in _COLLECTIONS:
        hint = " Defects have their own verbs: see `ratchet defect --help`." * (
            collection == "defects"
        )
        raise RatchetError(
            f"Only features and tests can be updated, not {collection[:40]!r}.{hint}"
        )
    shape, prefix, defaults = _COLLECTIONS[collection]
    given = inputs.read(item, shape, f"entry for {collection}").fields()
    if given.get("feature"):
        ledger.require("features", given["feature"])
    existing = ledger.get(collection, given["id"]) if "id" in given else None
    if existing is None:
        if "name" not in given:
            raise RatchetError(f'A new entry for {collection} has no "name". Give it one.')
        return state.create(ledger, collection, prefix, "ledger.updated", defaults | given)
    changes = {key: value for key, value in given.items() if value != existing[key]}
    return (
        ledger.put(collection, existing["id"], "ledger.updated", **changes) if changes else existing
    )
