"""Defects: filing, merging and ending them."""

from ratchet import clock
from ratchet.board.caller import Caller
from ratchet.board.inputs import text
from ratchet.evidence import inputs, runs, state
from ratchet.evidence import ledger as ledgers
from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, Ledger, Record, RuleViolation
from ratchet.files.text import some


def add(ledger: Ledger, item: object) -> Record:
    """File a defect, or merge it into an open one with the same summary.

    A merge can raise the severity, but never lowers it.
    """
    given = inputs.read(item, inputs.Defect, "defect").fields()
    given["summary"] = " ".join(given["summary"].split())
    if given["feature"]:
        ledger.require("features", given["feature"])
    if given["artifact"]:
        ledger.require("artifacts", given["artifact"])
    for defect in ledger.find("defects", OPEN_DEFECT):
        is_same = defect["summary"].casefold() == given["summary"].casefold()
        if is_same and given["artifact"] in (None, defect["artifact"]):
            return _merge(ledger, defect, given)
    fields = {"severity": "medium", "status": "open"} | given
    fields["artifact"] = given["artifact"] or _only_open_artifact(ledger)
    fields["log"] = [_entry(fields["status"], "filed")]
    return state.create(ledger, "defects", "def", "defect.added", fields)


def _only_open_artifact(ledger: Ledger) -> str | None:
    ids = [artifact["id"] for artifact in ledger.live_artifacts() if artifact["status"] != "closed"]
    if len(ids) > 1:
        message = f'Several artifacts are open: {some(ids)}. Name one with "artifact".'
        raise RuleViolation("AttachmentAmbiguous", message)
    return ids[0] if ids else None


def _merge(ledger: Ledger, defect: Record, given: Record) -> Record:
    severities = (defect["severity"], given.get("severity", defect["severity"]))
    merged = {
        "severity": min(severities, key=inputs.SEVERITIES.index),
        # The first repro stands, or filing again could swap it for one that passes.
        "repro": defect["repro"] or given["repro"],
        "feature": defect["feature"] or given["feature"],
        "status": defect["status"],
    }
    if given.get("status") == "patched":
        merged["status"] = "patched"
    other_repro = given["repro"] not in ("", merged["repro"])
    if merged.items() <= defect.items() and not other_repro:
        return defect
    note = "filed again"
    if other_repro:
        note += f", with the repro: {given['repro']}"
    return _move(ledger, defect, merged.pop("status"), note, **merged)


def resolve(caller: Caller, defect_id: str, evidence: str, command: str | None = None) -> Record:
    """Resolve a defect if the command, or else its repro, passes.

    With neither, the defect is resolved on the caller's word.
    """
    text(evidence, "evidence")
    ledgers.require_writer(caller)
    with ledgers.reading(caller) as ledger:
        defect = _open(ledger, defect_id)
    command = defect["repro"].strip() if command is None else text(command, "command")
    run = None
    if command:
        run = runs.record(caller, command, defect["artifact"], None)
    if run and run["status"] != "pass":
        message = f"{defect_id} is not resolved: {runs.ending(run)}. Fix it, then try again."
        raise RuleViolation("ProofFailed", message, detail=run["tail"])
    with ledgers.writing(caller) as ledger:
        return _resolved(ledger, _open(ledger, defect_id), evidence, run)


def resolve_as_asserted(ledger: Ledger, defect_id: str, evidence: str) -> Record:
    """Resolve a defect for a caller that cannot run commands. One with a repro is refused."""
    defect = _open(ledger, defect_id)
    if defect["repro"].strip():
        raise RuleViolation(
            "HumanAuthorityRequired",
            f"{defect_id} has a repro, which must pass. Run `ratchet defect resolve {defect_id}`.",
        )
    return _resolved(ledger, defect, text(evidence, "evidence"), None)


def _resolved(ledger: Ledger, defect: Record, evidence: str, run: Record | None) -> Record:
    proof: Record = {"proof": "asserted", "run": None, "ran": None}
    if run:
        proof = {"proof": "executed", "run": run["id"], "ran": run["command"]}
    return _move(ledger, defect, "resolved", evidence, evidence=evidence, **proof)


def reopen(ledger: Ledger, defect_id: str, reason: str) -> Record:
    defect = ledger.require("defects", defect_id)
    if defect["status"] in ("open", "reopened"):
        raise RuleViolation("AlreadyOpen", f"{defect_id} is still open. See `ratchet defect list`.")
    return _move(ledger, defect, "reopened", text(reason, "reason"), proof=None)


def waive(ledger: Ledger, defect_id: str, owner: str, reason: str) -> Record:
    authority = {"owner": text(owner, "owner"), "reason": text(reason, "reason")}
    return _move(ledger, _open(ledger, defect_id), "waived", reason, **authority)


def supersede(ledger: Ledger, defect_id: str, by: str, reason: str = "") -> Record:
    defect = _open(ledger, defect_id)
    successor = ledger.require("artifacts", by)
    if by == defect["artifact"] or successor["status"] in DEAD_ARTIFACT:
        raise RuleViolation(
            "RetractRefused",
            f"{by} cannot supersede {defect_id}. "
            "Name a live artifact that replaces the one with the defect.",
        )
    reason = text(reason, "reason", may_be_blank=True) or f"by {by}"
    return _move(ledger, defect, "superseded", reason, supersededBy=by, reason=reason)


def _open(ledger: Ledger, defect_id: str) -> Record:
    defect = ledger.require("defects", defect_id)
    if defect["status"] not in OPEN_DEFECT:
        raise RuleViolation(
            "AlreadyClosed",
            f"{defect_id} is already {defect['status']}. See `ratchet defect reopen --help`.",
        )
    return defect


def _move(ledger: Ledger, defect: Record, status: str, note: str, /, **fields: object) -> Record:
    log = [*defect["log"], _entry(status, note)]
    return ledger.put("defects", defect["id"], "defect.changed", status=status, log=log, **fields)


def _entry(status: str, note: str) -> Record:
    return {"at": clock.stamp(), "status": status, "note": note}
