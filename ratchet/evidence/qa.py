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
    """Create the repo's ledger, unless it exists."""
    if not ledger.exists:
        ledger.put("operations", "created", "created")


def contents(ledger: Ledger) -> Record:
    rows = {name: ledger.find(name) for name in (*_COLLECTIONS, "defects")}
    return rows | {"rev": ledger.ledger_rev, "gen": ledger.gen}


def update(ledger: Ledger, collection: str, item: object) -> Record:
    """Add a row, or change the one with that id."""
    if collection not in _COLLECTIONS:
        hint = ""
        if collection == "defects":
            hint = " Defects have their own commands: see `ratchet defect --help`."
        raise RatchetError(
            f"Only features and tests can be updated, not {collection[:40]!r}.{hint}"
        )
    shape, prefix, defaults = _COLLECTIONS[collection]
    given = inputs.read(item, shape, f"entry for {collection}").fields()
    if given.get("feature"):
        ledger.require("features", given["feature"])
    existing = None
    if "id" in given:
        existing = ledger.get(collection, given["id"])
    if existing is None:
        if "name" not in given:
            raise RatchetError(f'A new entry for {collection} has no "name". Give it one.')
        return state.create(ledger, collection, prefix, "ledger.updated", defaults | given)
    changes = {key: value for key, value in given.items() if value != existing[key]}
    if not changes:
        return existing
    return ledger.put(collection, existing["id"], "ledger.updated", **changes)
