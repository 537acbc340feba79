"""Where the work stands and what to do next, by the records alone."""

from ratchet.board.reminders import excerpt
from ratchet.evidence import closure, queries
from ratchet.evidence.ledger import OPEN_DEFECT, Ledger, Record


def summary(ledger: Ledger) -> Record:
    """Return the few facts that `status` shows of the evidence."""
    state = ledger.state()
    workflow = closure.workflow(ledger)
    return {key: state[key] for key in ("objective", "phase", "dirty", "rev")} | {
        "openDefects": ledger.count("defects", OPEN_DEFECT),
        "closed": workflow["closed"],
        "next": first_step(state, queries.gravest_defects(ledger, 1), workflow),
    }


def first_step(state: Record, grave: list[Record], workflow: Record) -> str:
    """Return the most urgent step. `grave` holds the open critical and high defects."""
    if not state["objective"].strip():
        return "lock an objective: `ratchet state set objective TEXT`"
    if grave:
        defect = grave[0]
        resolve = f"ratchet defect resolve {defect['id']} --evidence EVIDENCE"
        return f"clear the {defect['severity']} defect {defect['id']}: `{resolve}`"
    if workflow["blockers"]:
        blocker = workflow["blockers"][0]
        return f"{excerpt(blocker['message'], 120)}: `{blocker['command']}`"
    if not workflow["closed"]:
        return f"close {workflow['artifact']}: `ratchet artifact close {workflow['artifact']}`"
    if state["dirty"]:
        return "checkpoint: `ratchet compile done`"
    stored: str = state["nextCommand"].strip() or state["nextAction"].strip()
    return stored or "nothing is pending"
