"""The events of a repo's evidence. They all have one shape, and the kind tells people why."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


@kind("evidence.operation", "evidence", alive=True)
@kind("evidence.reset", "evidence", alive=True)
@kind("evidence.created", "evidence", alive=True)
@kind("evidence.compiled", "evidence", alive=True)
@kind("evidence.verdict", "evidence", alive=True)
@kind("evidence.run", "evidence", alive=True)
@kind("evidence.ledger.updated", "evidence", alive=True)
@kind("evidence.defect.changed", "evidence", alive=True)
@kind("evidence.defect.added", "evidence", alive=True)
@kind("evidence.artifact.retracted", "evidence", alive=True)
@kind("evidence.artifact.closed", "evidence", alive=True)
@kind("evidence.artifact.revised", "evidence", alive=True)
@kind("evidence.artifact.added", "evidence", alive=True)
@kind("evidence.loop.parked", "evidence", alive=True)
@kind("evidence.loop.closed", "evidence", alive=True)
@kind("evidence.assumption.closed", "evidence", alive=True)
@kind("evidence.state.appended", "evidence", alive=True)
@kind("evidence.state.set", "evidence", alive=True)
class RecordChanged(TypedDict):
    """It sets the fields in `set` on one record, and gives the revisions after that."""

    collection: str
    id: str
    set: dict[str, object]
    task: str | None
    gen: int
    rev: int
    ledgerRev: int
