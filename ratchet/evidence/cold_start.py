"""The cold-start scan: would what is on record send a newcomer the wrong way?"""

import os
import re

from ratchet.evidence import queries
from ratchet.evidence.dead_work import DeadWork
from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, Ledger, Record
from ratchet.files.text import one_line, some
from ratchet.store import records

SURFACES_FILE = ".ratchet/cold-start.json"
_BUILDING = ("build", "building", "implement", "implementing")
_DEFERRING = {"before", "not", "no", "don't", "never", "pre", "until", "without"}


def scan(ledger: Ledger) -> Record:
    """Run the cold-start checks.

    Each result has a name, a status (`ok`, `warn` or `fail`) and, unless it is ok, a detail.
    """
    state = ledger.state()
    dead = DeadWork(ledger)
    steps = (state["nextAction"], state["nextCommand"])
    findings = [
        ("objective", "warn", _unset(state, "objective")),
        ("next-action", "warn", _unset(state, "nextAction")),
        ("live-probes", "warn", _live_probes(ledger)),
        ("newest-artifact", "fail", _dead_newest(ledger)),
        ("fog-before-build", "fail", _builds_in_fog(ledger, steps)),
        ("next-names-dead-work", "fail", _names_dead_work(dead, steps)),
        ("defects-on-dead-work", "fail", _defects_on_dead_work(ledger, dead)),
    ]
    # The folder is ignored by git, so a worktree seldom has a copy of its own.
    root = ledger.caller.checkout.root
    home = _first_with_surfaces_file(root, ledger.caller.repo)
    if home:
        from ratchet.evidence import surfaces

        findings += surfaces.check(home, SURFACES_FILE, root, dead)
    checks = []
    for name, level, problem in findings:
        status = level if problem else "ok"
        checks.append({"check": name, "status": status, "detail": one_line(problem, 400)})
    statuses = [check["status"] for check in checks]
    totals = {status: statuses.count(status) for status in ("ok", "warn", "fail")}
    return {"ok": not totals["fail"], "totals": totals, "checks": checks}


def _first_with_surfaces_file(*folders: str) -> str | None:
    for folder in folders:
        if os.path.lexists(os.path.join(folder, SURFACES_FILE)):
            return folder
    return None


def _unset(state: Record, key: str) -> str:
    if state[key].strip():
        return ""
    return f"No {key} is set. Run `ratchet state set {key} TEXT`."


def _live_probes(ledger: Ledger) -> str:
    ids = some([probe["id"] for probe in queries.live_probes(ledger)])
    if not ids:
        return ""
    return f"These probes are still live: {ids}. Retract each as `disposed:` or `promoted:`."


def _dead_newest(ledger: Ledger) -> str:
    newest = ledger.newest("artifacts", kind=records.none_of("probe"))
    if newest is None or newest["status"] not in DEAD_ARTIFACT:
        return ""
    return f"{newest['id']} is {newest['status']}. Add the artifact that takes its place."


def _builds_in_fog(ledger: Ledger, steps: tuple[str, str]) -> str:
    if not any(_builds(step) for step in steps):
        return ""
    ids = some([loop["id"] for loop in queries.fog(ledger)])
    if not ids:
        return ""
    return f"The next step builds while {ids} is open. Map the unknowns first."


def _builds(step: str) -> bool:
    """Return whether a step says to build: `build the parser`, but not `map before we build`."""
    words = re.findall(r"[\w']+", step.lower())
    return any(
        word in _BUILDING and _DEFERRING.isdisjoint(words[max(0, at - 3) : at])
        for at, word in enumerate(words)
    )


def _names_dead_work(dead: DeadWork, steps: tuple[str, str]) -> str:
    ids = some(dead.named_in("\n".join(steps), ("id", "title", "path")))
    if not ids:
        return ""
    return f"The next step names {ids}, which is withdrawn. Set a new next step."


def _defects_on_dead_work(ledger: Ledger, dead: DeadWork) -> str:
    if not dead.artifacts:
        return ""
    with_defects = queries.tally(ledger, "defects", OPEN_DEFECT, "artifact")
    ids = some([artifact["id"] for artifact in dead.artifacts if artifact["id"] in with_defects])
    if not ids:
        return ""
    return f"{ids} is withdrawn, but still has open defects. Supersede or waive them."
