"""Adding, revising, closing and retracting artifacts."""

from ratchet.board.inputs import text
from ratchet.errors import RatchetError
from ratchet.evidence import closure, inputs, queries, state, targets
from ratchet.evidence.ledger import DEAD_ARTIFACT, Ledger, Record, RuleViolation

PROBE_HOLE = "disposal: pending"
_ENDED = ("closed", *DEAD_ARTIFACT)


def add(ledger: Ledger, item: object, *, start: str | None = None) -> Record:
    """Add an artifact, or revise the one that has the given id."""
    given = inputs.read(item, inputs.Artifact, "artifact").fields()
    if given.get("status", "").strip().lower() in _ENDED:
        raise RatchetError(
            f"The status {given['status']} cannot be set directly. "
            "Use `ratchet artifact close` or `ratchet retract`."
        )
    if given.get("path"):
        given["path"] = targets.inside(ledger.caller, given["path"], start=start)
    earlier = None
    if given.get("revises"):
        earlier = ledger.require("artifacts", given["revises"])
    if "id" in given:
        existing = ledger.get("artifacts", given["id"])
        if existing:
            return _revise(ledger, existing, given)

    fields: Record = {
        "kind": "artifact",
        "path": None,
        "status": "v0",
        "holes": [],
        "revises": None,
    }
    if earlier:
        fields |= _inherited_fields(earlier)
    fields = _completed(ledger, fields | given)
    artifact = state.create(ledger, "artifacts", "art", "artifact.added", fields | {"rev": 1})
    if artifact["kind"] == "unknown-map":
        for loop in queries.fog(ledger):
            if loop.get("automatic"):
                state.close_loop(ledger, loop["id"], f"mapped in {artifact['id']}")
    return artifact


def _inherited_fields(earlier: Record) -> Record:
    """Return the fields that a new artifact takes from the one that it revises."""
    inherited = {name: earlier[name] for name in ("kind", "title", "path")}
    if earlier["status"] not in _ENDED and earlier["kind"] != "probe":
        inherited["holes"] = earlier["holes"]
    return inherited


def _revise(ledger: Ledger, existing: Record, given: Record) -> Record:
    _require_unended(existing)
    name = existing["id"]
    if given.get("kind", existing["kind"]) != existing["kind"]:
        raise RatchetError(
            f"{name} is a {existing['kind']}, and a kind is fixed. Add a new artifact."
        )
    revised = _completed(ledger, existing | given)
    changes = {key: value for key, value in revised.items() if value != existing[key]}
    if not changes:
        return existing
    return ledger.put("artifacts", name, "artifact.revised", rev=existing["rev"] + 1, **changes)


def _completed(ledger: Ledger, fields: Record) -> Record:
    """Return the fields with a title, a hash and, for a probe, the hole that each probe has."""
    fields.setdefault("title", fields["path"])
    if not fields["title"]:
        raise RatchetError("The artifact has neither a title nor a path. Give it one.")
    if fields["kind"] == "probe" and PROBE_HOLE not in fields["holes"]:
        fields["holes"] = [*fields["holes"], PROBE_HOLE]
    return fields | {"hash": targets.fingerprint(ledger.caller, fields)}


def close(
    ledger: Ledger,
    artifact_id: str,
    *,
    waive_holes: bool = False,
    owner: str = "",
    reason: str = "",
) -> Record:
    """Close an artifact, unless something still blocks it."""
    artifact = ledger.require("artifacts", artifact_id)
    if artifact["status"] == "closed":
        _require_unended(artifact)
    blockers = closure.blockers(ledger, artifact, waive_holes=waive_holes)
    if blockers:
        first = blockers[0]
        message = f"{artifact_id} cannot close: {first['message']}. Run `{first['command']}`."
        raise RuleViolation("ClosureBlocked", message)
    if (artifact["holes"] or not artifact["path"]) and not (owner.strip() and reason.strip()):
        what = "with holes" if artifact["holes"] else "that has no file"
        message = f"Closing an artifact {what} needs approval. Pass --owner and --reason."
        raise RuleViolation("HumanAuthorityRequired", message)
    main_hash = None
    if artifact["path"]:
        main_hash = targets.file_hash(ledger.caller.repo, artifact["path"])
    return ledger.put(
        "artifacts",
        artifact_id,
        "artifact.closed",
        status="closed",
        closedHash=targets.fingerprint(ledger.caller, artifact),
        closedIn=ledger.caller.checkout.root,
        mainHash=main_hash,
        waivedHoles=artifact["holes"],
        owner=text(owner, "owner", may_be_blank=True),
        reason=text(reason, "reason", may_be_blank=True),
    )


def retract(
    ledger: Ledger, artifact_id: str, reason: str, superseded_by: str | None = None
) -> Record:
    """Withdraw an artifact. It stays readable."""
    artifact = ledger.require("artifacts", artifact_id)
    _require_unended(artifact)
    reason = text(reason, "reason").strip()
    successor = None
    if superseded_by:
        successor = ledger.require("artifacts", superseded_by)
    if successor and (successor["id"] == artifact_id or successor["status"] in DEAD_ARTIFACT):
        raise RuleViolation(
            "RetractRefused",
            f"{superseded_by} cannot replace {artifact_id}. Name another live artifact.",
        )
    if artifact["kind"] == "probe":
        is_promoted = reason.startswith("promoted:") and successor and successor["kind"] != "probe"
        if not (is_promoted or reason.startswith("disposed:")):
            raise RuleViolation(
                "RetractRefused",
                "A probe ends with a reason that starts `disposed:`, or `promoted:` with "
                "--superseded-by naming an artifact that is not a probe.",
            )
    status = "superseded" if successor else "retracted"
    fields = {"status": status, "reason": reason, "supersededBy": superseded_by}
    return ledger.put("artifacts", artifact_id, "artifact.retracted", **fields)


def _require_unended(artifact: Record) -> None:
    name = artifact["id"]
    status = artifact["status"]
    if status in _ENDED:
        code = "ArtifactClosed" if status == "closed" else "RetractRefused"
        raise RuleViolation(
            code,
            f'{name} is {status}, and cannot change. Add a new artifact with "revises": "{name}".',
        )
