"""The queue's block in `ratchet status`."""

from ratchet.board.caller import Caller
from ratchet.delivery import backends, diagnosis
from ratchet.delivery.plans.folder import ring
from ratchet.errors import RatchetError
from ratchet.files.text import count, one_line, some

_SHOWN = 3


def block(caller: Caller) -> tuple[list[str], object]:
    try:
        seen = diagnosis.diagnose_promptly(backends.of(caller))
    except RatchetError as error:
        return [one_line(f"not read. {error}", 400)], {"error": str(error)}
    counts = [f"{total:,} {state}" for state, total in seen.counts.items() if total]
    findings = {
        "cycle": [ring(cycle) for cycle in seen.cycles],
        "bad plan": seen.plan_errors,
        "draft": [
            f"{item.ref} {one_line(item.title, 60)} · holds up {count(blocks, 'item')}"
            for item, blocks in seen.drafts
        ],
        "in flight": _joined([f"{item.ref} {item.state}" for item in seen.in_flight]),
        "high risk, waiting for a person": _joined([item.ref for item in seen.high_risk]),
        "unmerged plans": [seen.planning] if seen.planning else [],
        "uncommitted plans": _joined(seen.uncommitted),
    }
    lines = [" · ".join(counts) or "empty"]
    for name, found in findings.items():
        lines += [f"{name}: {one}" for one in found[:_SHOWN]]
        if len(found) > _SHOWN:
            lines.append(f"{name}: {len(found) - _SHOWN:,} more")
    return [one_line(line, 400) for line in (*lines, f"next: {seen.action}")], seen.as_json()


def _joined(names: list[str]) -> list[str]:
    return [some(names)] if names else []
