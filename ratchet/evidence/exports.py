"""The full handoff: the receipt, and then every record that it leaves out."""

import json

from ratchet.board.caller import Caller
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import receipt
from ratchet.evidence.ledger import Record
from ratchet.evidence.receipt_markdown import bullet, render

_HEADINGS = {
    "decisions": "Decisions",
    "assumptions": "Assumptions",
    "openLoops": "Open loops",
    "artifacts": "Artifacts",
    "defects": "Defects",
    "verdicts": "Verdicts",
    "runs": "Runs",
    "features": "Features",
    "tests": "Tests",
    "touchedFiles": "Touched files",
    "history": "History",
}
_ONLY_IN_JSON = ("id", "updatedAt", "session", "agent", "log", "checkpoint")


def everything(caller: Caller) -> Record:
    summary = receipt.build(caller)
    with ledgers.reading(caller) as ledger:
        lists = {name: ledger.find(name) for name in _HEADINGS}
        return {"receipt": summary, "state": ledger.state(), **lists}


def markdown(handoff: Record) -> str:
    lines = ["# Receipt", "", render(handoff["receipt"]), "", "# Records", "", "## Stored state"]
    lines += _fields(handoff["state"])
    for name, heading in _HEADINGS.items():
        if handoff[name]:
            lines += ["", f"## {heading}"]
        for record in handoff[name]:
            lines += [bullet("id", record["id"]), *(f"  {line}" for line in _fields(record))]
    return "\n".join(lines)


def _fields(record: Record) -> list[str]:
    lines = []
    for key, value in record.items():
        if key in _ONLY_IN_JSON or value in (None, "", []):
            continue
        if not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        lines.append(bullet(key, value))
    return lines
