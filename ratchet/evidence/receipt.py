"""The receipt: what someone new to the work needs, in eight sections of bounded size.

A list in it is `{"total": N, "shown": [the first few]}`, and long text is cut.
"""

import threading
from typing import Any

from ratchet.board.caller import Caller
from ratchet.evidence import closure, cold_start, git_state, queries, targets
from ratchet.evidence import ledger as ledgers
from ratchet.evidence.confidence import confidence
from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, UNCLOSED_LOOP, Ledger, Record
from ratchet.evidence.summary import first_step, summary
from ratchet.store import records, results
from ratchet.vcs import content, git

SECTIONS = ("target", "delta", "proof", "verdict", "risk", "authority", "state", "next")
_SHOWN = 3
_FILES_SHOWN = 8
_CLOSED_REHASHED = 20
_MAX_TEXT = 400


def build(caller: Caller) -> Record:
    """Build the receipt. This writes nothing, in the repo or in the state folder."""
    with ledgers.reading(caller) as ledger:
        state = ledger.state()
        scores = confidence(ledger)
        last = ledger.newest("verdicts", queries.RULINGS)
        severities = queries.tally(ledger, "defects", OPEN_DEFECT, "severity")
        receipt = {
            "target": _pick(state, "title", "objective", "bottleneck")
            | {"evolve": _pick_if_any(last, "target", "goal")},
            "delta": _delta(ledger, state),
            "proof": _proof(ledger, last),
            "verdict": {"last": _pick_if_any(last, "id", "verdict", "target", "chosenMutation")}
            | _pick(scores, "layers", "cannotSee"),
            "risk": _risk(ledger, last, severities),
            "authority": _authority(ledger),
            "state": _state(ledger, state, severities),
            "next": _stored_steps(ledger, state) | {"workflow": scores["closure"]},
        }
        noted = _noted_files(ledger, state)

    refs, seen = _ask_git(caller, state)
    is_uncompiled = state["dirty"] or bool(state["checkpoint"] and seen)
    touched = _few(sorted({*seen, *noted}), most=_FILES_SHOWN)
    receipt["delta"] |= {"touched": touched, "uncompiled": is_uncompiled}
    receipt["authority"]["level"] = git_state.authority(caller.checkout, refs)
    receipt["state"]["git"] = refs
    grave = receipt["risk"]["defects"]["shown"]
    receipt["next"]["step"] = first_step(state | {"dirty": is_uncompiled}, grave, scores["closure"])
    return {name: _cut(receipt[name]) for name in SECTIONS}


def next_step(ledger: Ledger) -> str:
    """Return the next step, judging by the records alone and not by git."""
    return str(summary(ledger)["next"])


def _ask_git(caller: Caller, state: Record) -> tuple[Record, list[str]]:
    """Ask git for the refs and the changed files at the same time.

    This uses a bare thread, because `concurrent.futures` is slow to import.
    """
    answers: list[list[str] | Exception] = []

    def list_files() -> None:
        try:
            answers.append(_changed_files(caller, state))
        except Exception as error:
            answers.append(error)

    thread = threading.Thread(target=list_files)
    thread.start()
    try:
        refs = git_state.status_refs(caller.checkout)
    finally:
        thread.join()
    if isinstance(answers[0], Exception):
        raise answers[0]
    return refs, answers[0]


def _changed_files(caller: Caller, state: Record) -> list[str]:
    """Return the files changed since the checkpoint, or since HEAD if that cannot be told."""
    if state["checkpoint"]:
        changed = content.changed_since(caller.checkout, state["checkpoint"])
        if changed is not None:
            return changed
    return git.uncommitted_files(caller.checkout.root)


def _noted_files(ledger: Ledger, state: Record) -> list[str]:
    since = records.after(state["lastCompileAt"] or "")
    return [file["path"] for file in ledger.find("touchedFiles", updatedAt=since)]


def _delta(ledger: Ledger, state: Record) -> Record:
    artifact = ledger.newest("artifacts")
    return {
        "lastCompileAt": state["lastCompileAt"],
        "lastArtifact": _pick_if_any(artifact, "id", "kind", "title", "status", "rev"),
    }


def _proof(ledger: Ledger, last: Record | None) -> Record:
    keep = ledger.newest("verdicts", ["KEEP"])
    card = _keep_card(ledger, keep) if keep else None
    judged = keep or last
    seam = None
    if judged and judged["seam"]:
        seam = _seam(judged["seam"])
    return {
        "keep": card,
        "seam": seam,
        "landedTasks": results.landed_tasks(ledger.db, ledger.caller.repo),
        "keptByLoops": results.kept_attempts(ledger.db, ledger.caller.repo),
        "defectsCleared": _latest(ledger, "defects", ["resolved"], ("id", "proof")),
    }


def _keep_card(ledger: Ledger, keep: Record) -> Record:
    if keep["artifactId"]:
        now = targets.of_artifact(ledger.caller, ledger.require("artifacts", keep["artifactId"]))
    else:
        now = targets.EvidenceTarget(
            keep["target"], None, targets.file_hash(ledger.caller.checkout.root, keep["target"])
        )
    runs = [_pick(ledger.require("runs", run), "id", "command") for run in keep["runs"][:_SHOWN]]
    return _pick(keep, "id", "target", "chosenMutation", "proof", "artifactId", "rev", "hash") | {
        "runs": _few(runs, len(keep["runs"])),
        "manualChecks": _few(keep["verification"]["manualChecks"]),
        "stale": not now.binding().items() <= keep.items(),
        "undoneBy": _undone_by(ledger, keep),
        "dependsOnTarget": keep.get("dependsOnTarget"),
    }


def _undone_by(ledger: Ledger, keep: Record) -> str | None:
    """Return the id of a later verdict on the same content, or of a later failed run."""
    newest = ledger.newest("verdicts", target=keep["target"], hash=keep["hash"])
    if newest and newest["id"] != keep["id"]:
        return str(newest["id"])
    failure = closure.cancellation(ledger, keep)
    if failure:
        return str(failure["id"])
    return None


def _seam(seam: Record) -> Record:
    waived_by = None
    if queries.is_waived_seam(seam):
        waived_by = seam["waiver"]["by"]
    return _pick(seam, "testedSeam", "shipSeam", "seamMatch", "independentFromBuilderMethod") | {
        "waivedBy": waived_by,
        "justifiesShipping": queries.is_exact_seam(seam) or queries.is_waived_seam(seam),
    }


def _risk(ledger: Ledger, last: Record | None, severities: Record) -> Record:
    fields = ("id", "status", "holes")
    holed = _latest(ledger, "artifacts", (), fields, holes=queries.NOT_EMPTY, status=queries.LIVE)
    for artifact in holed["shown"]:
        artifact["holes"] = _few(artifact["holes"])
    grave = [_pick(d, "id", "severity", "summary") for d in queries.gravest_defects(ledger, _SHOWN)]
    remaining = last["remainingRisks"] if last else []
    return {
        "remaining": _few(remaining),
        "holes": holed,
        "defects": _few(grave, sum(severities.get(name, 0) for name in queries.GRAVE)),
        "editedAfterClose": _few([_pick(a, "id", "path") for a in _edited_after_close(ledger)]),
    }


def _edited_after_close(ledger: Ledger) -> list[Record]:
    """Return the closed artifacts that were edited since, unless a later one has their file."""
    closed = ledger.find("artifacts", ["closed"], last=_CLOSED_REHASHED)
    return [
        artifact
        for artifact in reversed(closed)
        if closure.was_edited(ledger, artifact)
        and artifact == ledger.newest("artifacts", path=artifact["path"], status=queries.LIVE)
    ]


def _authority(ledger: Ledger) -> Record:
    signed = ("id", "owner", "reason")
    waived: Record = {"seam.waiver.by": records.NOT_BLANK, "seam.waiver.reason": records.NOT_BLANK}
    on_seams = _latest(ledger, "verdicts", ["KEEP"], ("id", "seam"), **waived)
    for verdict in on_seams["shown"]:
        waiver = verdict.pop("seam")["waiver"]
        verdict |= {"owner": waiver["by"], "reason": waiver["reason"]}
    retracted = ("id", "reason", "supersededBy")
    return {
        "waivers": {
            "seam": on_seams,
            "defect": _latest(ledger, "defects", ["waived"], signed),
            "closure": _latest(ledger, "artifacts", ["closed"], signed, owner=records.NOT_BLANK),
        },
        "retractions": _latest(ledger, "artifacts", DEAD_ARTIFACT, retracted),
        "reset": (ledger.get("state", "state") or {}).get("reset"),
        "gates": ["proof", "seam", "closure"],
    }


def _state(ledger: Ledger, state: Record, severities: Record) -> Record:
    return _pick(state, "phase", "rev", "gen") | {
        "openDefects": severities,
        "untestedAssumptions": _latest(ledger, "assumptions", ["untested"], ("id", "text")),
        "openLoops": _latest(ledger, "openLoops", UNCLOSED_LOOP, ("id", "text", "status")),
        "fog": _few([loop["id"] for loop in queries.fog(ledger)]),
        "probes": _few([probe["id"] for probe in queries.live_probes(ledger)]),
        "coldStart": cold_start.scan(ledger)["totals"],
    }


def _stored_steps(ledger: Ledger, state: Record) -> Record:
    pointing = ledger.newest("verdicts", nextEdge=queries.NOT_EMPTY)
    edge = pointing["nextEdge"] if pointing else ""
    return {"action": state["nextAction"], "command": state["nextCommand"], "edge": edge}


def _latest(
    ledger: Ledger,
    collection: str,
    statuses: tuple[str, ...] | list[str],
    keys: tuple[str, ...],
    **fields: object,
) -> Record:
    found = ledger.find(collection, statuses, last=_SHOWN, **fields)
    total = len(found)
    if total == _SHOWN:
        total = ledger.count(collection, statuses, **fields)
    return _few([_pick(record, *keys) for record in reversed(found)], total)


def _few(items: list[Any], total: int | None = None, most: int = _SHOWN) -> Record:
    if total is None:
        total = len(items)
    return {"total": total, "shown": items[:most]}


def _pick(record: Record, *keys: str) -> Record:
    return {key: record[key] for key in keys}


def _pick_if_any(record: Record | None, *keys: str) -> Record | None:
    if record is None:
        return None
    return _pick(record, *keys)


def _cut(value: Any) -> Any:
    """Shorten every long text in a JSON value."""
    if isinstance(value, dict):
        return {key: _cut(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cut(item) for item in value]
    if isinstance(value, str) and len(value) > _MAX_TEXT:
        return value[:_MAX_TEXT] + "…"
    return value
