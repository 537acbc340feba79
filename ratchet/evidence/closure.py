"""What stands between an artifact, or the whole workflow, and being closed."""

from collections.abc import Sequence

from ratchet.evidence import queries, targets
from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, Ledger, Record
from ratchet.files.text import count, some
from ratchet.store import records


def current_verdict(ledger: Ledger, artifact: Record) -> Record | None:
    """Return the newest verdict on this artifact's present revision and content."""
    binding = targets.of_artifact(ledger.caller, artifact).binding()
    if not binding["hash"]:
        return None
    return ledger.newest("verdicts", **binding)


def blockers(ledger: Ledger, artifact: Record, *, waive_holes: bool = False) -> list[Record]:
    """Return what keeps an artifact from closing, in the order in which to clear it.

    Each blocker has a `code`, a `message` and the `command` that clears it.
    """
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
    defects = _open_defect_ids(ledger, owners)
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
    """Return the next command on the way to a KEEP: a test run, or else recording the verdict."""
    name = artifact["id"]
    run = _passing_run(ledger, artifact)
    if run is None or (verdict and verdict["at"] >= run["at"]):
        return f"evolve verify {name} --test COMMAND"
    proof = f'"verification": {{"runs": ["{run["id"]}"]}}'
    return f"""evolve log append '{{"target": "{name}", "verdict": "KEEP", {proof}}}'"""


def _passing_run(ledger: Ledger, artifact: Record) -> Record | None:
    """Return the newest run on the artifact's present content, if a KEEP could cite it."""
    binding = targets.of_artifact(ledger.caller, artifact).binding()
    if not binding["hash"]:
        return None
    run = ledger.newest("runs", **binding)
    if run is None or run["status"] != "pass":
        return None
    if run.get("doubt") or queries.later_failure(ledger, run):
        return None
    return run


def cancellation(ledger: Ledger, keep: Record) -> Record | None:
    """Return a failed run that has since cancelled one of the runs that a KEEP cites."""
    for run_id in keep["runs"]:
        run = ledger.get("runs", run_id)
        if not run:
            continue
        failure = queries.later_failure(ledger, run)
        if failure:
            return failure
    return None


def _lineage(ledger: Ledger, artifact: Record) -> list[str]:
    """Return the ids of an artifact and of the earlier ones for the same file that it revises.

    Their defects count too, so that a new id does not get rid of them.
    """
    ids = [artifact["id"]]
    while artifact["revises"]:
        earlier = ledger.get("artifacts", artifact["revises"])
        if not earlier or earlier["id"] in ids or earlier["path"] != artifact["path"]:
            break
        ids.append(earlier["id"])
        artifact = earlier
    return ids


def workflow(ledger: Ledger) -> Record:
    """Return whether the work is `closed`, the `artifact` that decides it, and the `blockers`."""
    artifact = ledger.newest("artifacts", status=queries.LIVE, kind=records.none_of("probe"))
    if artifact is None:
        nothing = _blocker("no-artifact", "there is no live artifact", "artifact add JSON")
        return {"closed": False, "artifact": None, "blockers": [nothing]}
    name = artifact["id"]
    is_closed = artifact["status"] == "closed"
    found = [] if is_closed else blockers(ledger, artifact)
    if is_closed and was_edited(ledger, artifact):
        revise = f"""artifact add '{{"revises": "{name}"}}'"""
        found.append(
            _blocker("edited", f"{artifact['path']} changed after {name} was closed", revise)
        )
    # An artifact that is still open has its own defects among its blockers already.
    owners: list[str | None] = [None]
    if is_closed:
        owners = [name, None]
    defects = _open_defect_ids(ledger, owners)
    if defects:
        found.append(_open_defects("the work", defects))
    return {"closed": is_closed and not found, "artifact": name, "blockers": found}


def was_edited(ledger: Ledger, closed: Record) -> bool:
    """Return whether an artifact's content has changed since it was closed."""
    now = targets.fingerprint(ledger.caller, closed)
    if closed["path"] and now == closed["mainHash"] and now != closed["closedHash"]:
        # The work may not be merged yet, and then only its own worktree has it.
        now = targets.file_hash(closed["closedIn"], closed["path"])
    return bool(now != closed["closedHash"])


def _open_defect_ids(ledger: Ledger, artifact_ids: Sequence[str | None]) -> list[str]:
    """Return the open defects of these artifacts. None stands for defects that have no artifact."""
    ids = []
    for artifact_id in artifact_ids:
        defects = ledger.find("defects", OPEN_DEFECT, artifact=artifact_id)
        ids += [defect["id"] for defect in defects]
    return ids


def _open_defects(owner: str, ids: list[str]) -> Record:
    problem = f"{owner} has {count(len(ids), 'open defect')}: {some(ids)}"
    return _blocker("open-defects", problem, f"defect resolve {ids[0]} --evidence EVIDENCE")


def _blocker(code: str, message: str, command: str) -> Record:
    return {"code": code, "message": message, "command": f"ratchet {command}"}
