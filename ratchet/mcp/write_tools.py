"""The tools that write evidence. Waivers, reset and running commands stay on the command line."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from ratchet.evidence import artifacts, defects, inputs, qa, receipt, scores, state
from ratchet.evidence.ledger import Ledger
from ratchet.mcp.operations import LedgerOperation, StateOperation
from ratchet.mcp.request import Request
from ratchet.mcp.tool import Result, Tool, keys
from ratchet.vcs import content

Item = dict[str, Any]

_APPENDABLE = "; ".join(f"{name}: {keys(shape)}" for name, (shape, _) in state.COLLECTIONS.items())
_QA_ROWS = f"features: {keys(inputs.Feature)}; tests: {keys(inputs.Test)}"


class StateSet(StateOperation):
    """Set one field of the state, such as the objective or the next action."""

    name = "state.set"
    key: Annotated[str, Meta(description=keys(inputs.StateFields))]
    value: str | list[str]

    def write(self, ledger: Ledger) -> Result:
        return {"state": state.set_value(ledger, self.key, self.value)}


class StateAppend(StateOperation):
    """Record a decision, an assumption, an open loop, a touched file or a line of history."""

    name = "state.append"
    collection: Annotated[str, Meta(extra_json_schema={"enum": list(state.COLLECTIONS)})]
    item: Annotated[Item, Meta(description=_APPENDABLE)]

    def write(self, ledger: Ledger) -> Result:
        return {"record": state.append(ledger, self.collection, self.item)}


class LoopClose(StateOperation):
    """Close an open loop, saying what settled it."""

    name = "open_loop.close"
    id: str
    evidence: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": state.close_loop(ledger, self.id, self.evidence)}


class LoopPark(StateOperation):
    """Park an open loop with an owner, and what should bring it back. It still counts as open."""

    name = "open_loop.park"
    id: str
    owner: str
    revisit_trigger: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": state.park_loop(ledger, self.id, self.owner, self.revisit_trigger)}


class AssumptionClose(StateOperation):
    """End an assumption: tested if it held, killed if it did not."""

    name = "assumption.close"
    id: str
    outcome: Literal["tested", "killed"]
    evidence: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": state.close_assumption(ledger, self.id, self.outcome, self.evidence)}


class CompileDone(StateOperation):
    """Checkpoint the state, once all is written down, and get the next step. It closes nothing."""

    name = "compile.done"

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        # This runs git, and so comes before the transaction.
        now = content.tree_hash(caller.checkout)

        def checkpoint(ledger: Ledger) -> Result:
            return {"state": state.checkpoint(ledger, now), "next": receipt.next_step(ledger)}

        return self.commit(caller, checkpoint)


class ScoreAperture(StateOperation):
    """Say how much process a piece of work needs. Each factor is 0 (safe) to 2, and 1 if left out.
    If a map is required before building, this opens a loop that asks for one."""

    name = "score.aperture"
    ambiguity: int | UnsetType = UNSET
    terrain: int | UnsetType = UNSET
    taste: int | UnsetType = UNSET
    blast_radius: int | UnsetType = UNSET
    reversibility: int | UnsetType = UNSET

    def write(self, ledger: Ledger) -> Result:
        common = StateOperation.__struct_encode_fields__
        factors = {name: value for name, value in self.fields().items() if name not in common}
        score = scores.aperture(factors)
        fog_loop = None
        if score["mapRequired"]:
            fog_loop = state.open_fog(ledger)
        return score | {"fogLoop": fog_loop}


class ArtifactAdd(StateOperation):
    """Record an artifact, or revise the one with that id. Its path is from the repo's top."""

    name = "artifact.add"
    item: Annotated[Item, Meta(description=keys(inputs.Artifact))]

    def write(self, ledger: Ledger) -> Result:
        return {"record": artifacts.add(ledger, self.item)}


class ArtifactClose(StateOperation):
    """Close an artifact that has a KEEP for its present content, no holes and no open defects."""

    name = "artifact.close"
    id: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": artifacts.close(ledger, self.id)}


class ArtifactRetract(StateOperation):
    """Withdraw an artifact. A probe's reason starts with `disposed:` or `promoted:`."""

    name = "artifact.retract"
    id: str
    reason: str
    superseded_by: str | None = None

    def write(self, ledger: Ledger) -> Result:
        return {"record": artifacts.retract(ledger, self.id, self.reason, self.superseded_by)}


class DefectAdd(StateOperation):
    """File a defect. The same summary again is merged, and can only raise the severity."""

    name = "defect.add"
    item: Annotated[Item, Meta(description=keys(inputs.Defect))]

    def write(self, ledger: Ledger) -> Result:
        return {"record": defects.add(ledger, self.item)}


class DefectResolve(StateOperation):
    """Resolve a defect on your word, shown as asserted. One with a repro needs the command line."""

    name = "defect.resolve"
    id: str
    evidence: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": defects.resolve_as_asserted(ledger, self.id, self.evidence)}


class DefectReopen(StateOperation):
    """Reopen a defect that has come back."""

    name = "defect.reopen"
    id: str
    reason: str

    def write(self, ledger: Ledger) -> Result:
        return {"record": defects.reopen(ledger, self.id, self.reason)}


class DefectSupersede(StateOperation):
    """End a defect because the artifact `by` replaces the one that has it."""

    name = "defect.supersede"
    id: str
    by: str
    reason: str = ""

    def write(self, ledger: Ledger) -> Result:
        return {"record": defects.supersede(ledger, self.id, self.by, self.reason)}


class LedgerUpdate(LedgerOperation):
    """Add a feature or a test to the QA ledger, or change the one with that id."""

    name = "ledger.update"
    collection: Literal["features", "tests"]
    item: Annotated[Item, Meta(description=_QA_ROWS)]

    def write(self, ledger: Ledger) -> Result:
        return {"record": qa.update(ledger, self.collection, self.item)}


TOOLS: tuple[type[Tool], ...] = (
    StateSet, StateAppend, LoopClose, LoopPark, AssumptionClose, CompileDone, ScoreAperture,
    ArtifactAdd, ArtifactClose, ArtifactRetract,
    DefectAdd, DefectResolve, DefectReopen, DefectSupersede, LedgerUpdate,
)  # fmt: skip
