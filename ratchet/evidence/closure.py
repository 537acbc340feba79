"""What stands between an artifact, or the whole workflow, and being closed."""

from ratchet.evidence import queries, targets
from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, Ledger, Record
from ratchet.files.text import count, some
from ratchet.store import records


def current_verdict(ledger: Ledger, artifact: Record) -> Record | None:
    """The newest verdict on this artifact, at its present revision and content."""
    binding = targets.of_artifact(ledger.caller, artifact).binding()
    return ledger.newest("verdicts", **binding) if binding["hash"] else None


def blockers(ledger: Ledger, artifact: Record, *, waive_holes: bool = False) -> list[Record]:
    """In order, each with a `code`, a `message` and the `command` that clears it."""
    name = artifact["id"]
    if artifact["status"] in DEAD_ARTIFACT:
        return [_blocker("dead", f"{name} is {artifact['status']}", "artifact add JSON")]
    if artifact["kind"] == "probe":
        retract = f'retract {name} --reason "disposed: …"'
        return [_blocker("probe", f"{name} is a probe, which never closes", retract)]
    found = []
    verdict = current_verdict(ledger, artifact)
    if verdict is None or verdict["verdict"] != "KEEP":
        problem = f"{name} has no KEEP for its present content (rev {artifact['rev']})"
        found.append(_blocker("no-keep", problem, _toward_keep(ledger, artifact, verdict)))
    else:
        red = cancellation(ledger, verdict)
        if red:
            failure = f"`{red['command'][:80]}` failed later ({red['id']})"
            problem = f"{name}'s KEEP is cancelled: {failure}"
            found.append(_blocker("no-keep", problem, _toward_keep(ledger, artifact, verdict)))
    owners = _lineage(ledger, artifact)
    defects = [d["id"] for o in owners for d in ledger.find("defects", OPEN_DEFECT, artifact=o)]
    if defects:
        found.append(_open_defects(name, defects))
    if artifact["holes"] and not waive_holes:
        problem = (
            f"{name} has {count(len(artifact['holes']), 'hole')}: {some(artifact['holes'], 3)}"
        )
        waive = f"artifact close {name} --waive-holes --owner OWNER --reason REASON"
        found.append(_blocker("holes", problem, waive))
    return found


def _toward_keep(ledger: Ledger, artifact: Record, verdict: Record | None) -> str:
    """Verify it; or, once a run has passed that no verdict has weighed, record the verdict."""
    name, binding = artifact["id"], targets.of_artifact(ledger.caller, artifact).binding()
    run = ledger.newest("runs", **binding) if binding["hash"] else None
    is_green = run and run["status"] == "pass" and not queries.later_failure(ledger, run)
    if not (run and is_green) or run.get("doubt") or (verdict and verdict["at"] >= run["at"]):
        return f"evolve verify {name} --test COMMAND"
    proof = f'"verification": {{"runs": ["{run["id"]}"]}}'
    return f"""evolve log append '{{"target": "{name}", "verdict": "KEEP", {proof}}}'"""


def cancellation(ledger: Ledger, keep: Record) -> Record | None:
    """A red run that has since cancelled one of those that a KEEP rests on."""
    cited = filter(None, (ledger.get("runs", run) for run in keep["runs"]))
    return next(filter(None, (queries.later_failure(ledger, run) for run in cited)), None)


def _lineage(ledger: Ledger, artifact: Record) -> list[str]:
    """It, and the artifacts of the same file that it revises: a new id sheds no defect."""
    ids = [artifact["id"]]
    while artifact["revises"]:
        earlier = ledger.get("artifacts", artifact["revises"])
        if not earlier or earlier["id"] in ids or earlier["path"] != artifact["path"]:
            break
        ids.append(earlier["id"])
        artifact = earlier
    return ids


def workflow(ledger: Ledger) -> Record:
    """`closed`, the `artifact` that decides it, and the `blockers`. With none, it can be closed."""
    artifact = ledger.newest("artifacts", status=queries.LIVE, kind=records.none_of("probe"))
    if artifact is None:
        nothing = _blocker("no-artifact", "there is no live artifact", "artifact add JSON")
        return {"closed": False, "artifact": None, "blockers": [nothing]}
    name, is_closed = artifact["id"], artifact["status"] == "closed"
    found = [] if is_closed else blockers(ledger, artifact)
    if is_closed and was_edited(ledger, artifact):
        revise = f"""artifact add '{{"revises": "{name}"}}'"""
        found.append(
            _blocker("edited", f"{artifact['path']} changed after {name} was closed", revise)
        )
    owners = (name, None) if is_closed else (None,)
    defects = [d["id"] for o in owners for d in ledger.find("defects", OPEN_DEFECT, artifact=o)]
    if defects:
        found.append(_open_defects("the work", defects))
    return {"closed": is_closed and not found, "artifact": name, "blockers": found}


def was_edited(ledger: Ledger, closed: Record) -> bool:
    now = targets.fingerprint(ledger.caller, closed)
    if closed["path"] and now == closed["mainHash"] and now != closed["closedHash"]:
        # The work may not be merged yet, and then only its own worktree has it.
        now = targets.file_hash(closed["closedIn"], closed["path"])
    return bool(now != closed["closedHash"])


def _open_defects(owner: str, ids: list[str]) -> Record:
    problem = f"{owner} has {count(len(ids), 'open defect')}: {some(ids)}"
    return _blocker("open-defects", problem, f"defect resolve {ids[0]} --evidence EVIDENCE")


def _blocker(code: str, message: str, command: str) -> Record:
    return {"code": code, "message": message, "command": f"ratchet {command}"}
