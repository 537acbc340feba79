"""Writing the state: the objective, what was decided and assumed, and what is still open."""

from typing import TYPE_CHECKING

from ratchet import clock
from ratchet.board.inputs import text
from ratchet.errors import RatchetError
from ratchet.evidence import inputs, queries
from ratchet.evidence.ledger import UNCLOSED_LOOP, Ledger, Record, RuleViolation

if TYPE_CHECKING:
    from ratchet.store.kinds import EvidenceKind


FOG = "fog:"
KEYS = inputs.StateFields.__struct_encode_fields__
# What can be appended to: its shape, and the prefix of its ids.
COLLECTIONS: dict[str, tuple[type[inputs.Input], str]] = {
    "decisions": (inputs.Decision, "dec"),
    "assumptions": (inputs.Assumption, "asm"),
    "openLoops": (inputs.OpenLoop, "loop"),
    "touchedFiles": (inputs.TouchedFile, "file"),
    "history": (inputs.History, "hist"),
}


def set_value(ledger: Ledger, key: str, value: object) -> Record:
    if key not in KEYS:
        raise RatchetError(f"{key[:40]!r} cannot be set. Set one of: {', '.join(KEYS)}.")
    fields = inputs.read({key: value}, inputs.StateFields, key).fields()
    if ledger.state()[key] != fields[key]:
        ledger.put("state", "state", "state.set", **fields)
    return ledger.state()


def append(ledger: Ledger, collection: str, item: object) -> Record:
    """Add an entry. If an assumption or a loop has the same text already, return that one."""
    if collection not in COLLECTIONS:
        raise RatchetError(
            f"There is no {collection[:40]!r}. Use one of: {', '.join(COLLECTIONS)}."
        )
    shape, prefix = COLLECTIONS[collection]
    fields = inputs.read(item, shape, f"entry for {collection}").fields()
    if "text" in fields:
        fields["text"] = fields["text"].strip()
        repeated = ledger.newest(collection, text=fields["text"])
        if repeated:
            return repeated
        fields["evidence"] = ""
    return create(ledger, collection, prefix, "state.appended", fields)


def create(
    ledger: Ledger, collection: str, prefix: str, kind: "EvidenceKind", fields: Record
) -> Record:
    """Create a record, with the id that the fields give or else the next free one."""
    own = {name: value for name, value in fields.items() if name != "id"}
    if "id" not in fields:
        return ledger.add(collection, prefix, kind, **own)
    if ledger.get(collection, fields["id"]):
        raise RatchetError(f"{fields['id']} is already in {collection}. Leave the id out.")
    return ledger.put(collection, fields["id"], kind, **own)


def close_loop(ledger: Ledger, loop_id: str, evidence: str) -> Record:
    _require_status(ledger, "openLoops", loop_id, UNCLOSED_LOOP)
    evidence = text(evidence, "evidence")
    return ledger.put("openLoops", loop_id, "loop.closed", status="closed", evidence=evidence)


def park_loop(ledger: Ledger, loop_id: str, owner: str, revisit_trigger: str) -> Record:
    _require_status(ledger, "openLoops", loop_id, UNCLOSED_LOOP)
    fields = {"owner": text(owner, "owner"), "revisitTrigger": text(revisit_trigger, "trigger")}
    return ledger.put("openLoops", loop_id, "loop.parked", status="parked", **fields)


def close_assumption(ledger: Ledger, assumption_id: str, outcome: str, evidence: str) -> Record:
    _require_status(ledger, "assumptions", assumption_id, ("untested",))
    if outcome not in ("tested", "killed"):
        raise RatchetError(f"{outcome[:40]!r} is not an outcome. Use tested or killed.")
    fields = {"status": outcome, "evidence": text(evidence, "evidence")}
    return ledger.put("assumptions", assumption_id, "assumption.closed", **fields)


def _require_status(
    ledger: Ledger, collection: str, record_id: str, wanted: tuple[str, ...]
) -> None:
    status = ledger.require(collection, record_id)["status"]
    if status not in wanted:
        raise RuleViolation(
            "AlreadyClosed", f"{record_id} is already {status}. Append a reworded one instead."
        )


def open_fog(ledger: Ledger) -> Record | None:
    """Open the loop that asks for a map, unless one is open or a map is live."""
    if queries.fog(ledger) or ledger.count("artifacts", kind="unknown-map", status=queries.LIVE):
        return None
    fields = {"text": f"{FOG} map the unknowns before building", "evidence": "", "automatic": True}
    return ledger.add("openLoops", "loop", "state.appended", status="open", **fields)


def checkpoint(ledger: Ledger, content: str) -> Record:
    """Mark the state as compiled, at this content hash. It closes nothing."""
    fields = {"lastCompileAt": clock.stamp(), "checkpoint": content, "cleanRev": ledger.next_rev}
    ledger.put("state", "state", "compiled", **fields)
    return ledger.state()


def reset(ledger: Ledger, owner: str, reason: str) -> Record:
    """Begin a new generation. The old one's events stay in the log."""
    authority = {"owner": text(owner, "owner"), "reason": text(reason, "reason")}
    ledger.gen += 1
    ledger.put("state", "state", "reset", reset=authority, cleanRev=ledger.next_rev)
    return ledger.state()
