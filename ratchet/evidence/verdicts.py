"""Verdicts on a change, and the gates that a KEEP must pass: no proof, no keep."""

from ratchet.evidence import evolving, inputs, queries, runs, targets
from ratchet.evidence.ledger import DEAD_ARTIFACT, Ledger, Record, RuleViolation
from ratchet.evidence.targets import EvidenceTarget


def append(ledger: Ledger, item: object, *, start: str | None = None) -> Record:
    """Record a verdict. Only a KEEP is gated."""
    given = inputs.read(item, inputs.VerdictInput, "verdict")
    target = targets.resolve(ledger, given.target, given.artifact_id, start)
    fields = given.fields() | target.binding()
    fields |= {"target": target.name, "mode": target.mode(given.mode), "runs": [], "proof": None}
    if given.verdict == "KEEP":
        fields["runs"] = _proof_gate(ledger, target, given.verification, fields["mode"])
        fields["proof"] = "executed" if fields["runs"] else "asserted"
        if fields["mode"] == "code":
            _seam_gate(fields["seam"])
        if target.is_code_file():
            fields["dependsOnTarget"] = _dependence_gate(ledger, target, fields)
    return ledger.add("verdicts", "verdict", "verdict", status=given.verdict, **fields)


def _proof_gate(
    ledger: Ledger, target: EvidenceTarget, cited: inputs.Verification, mode: str
) -> list[str]:
    """Return the ids of the cited runs, or refuse the KEEP if they do not prove this content."""
    target.require_content()
    verify = f"Run `ratchet evolve verify {target.name} --test COMMAND`, and cite the run's id."
    if target.artifact and target.artifact["status"] in DEAD_ARTIFACT:
        name = target.artifact["id"]
        status = target.artifact["status"]
        raise RuleViolation(
            "ProofRequired", f"{name} is {status}, and cannot be kept. Name a live one."
        )
    if cited.result.strip().lower() in ("fail", "failed", "red"):
        raise RuleViolation("ProofRequired", "A KEEP cannot have a failed result. Record a REVERT.")
    questions = {question for asked in evolving.MANUAL_CHECKS.values() for question in asked}
    answers = [check for check in cited.manual_checks if check.strip("- ") not in questions]
    if not cited.runs and (mode == "code" or not answers):
        other = "" if mode == "code" else ", or a manual check with its answer"
        raise RuleViolation(
            "ProofRequired", f"A KEEP needs a run that ratchet recorded{other}. {verify}"
        )
    proven = []
    for citation in cited.runs:
        run = _cited_run(ledger, target, citation)
        if run is None:
            problem = "a typed result matches no recorded run"
            raise RuleViolation("ProofRequired", f"That is no proof: {problem}. {verify}")
        flaw = _flaw(ledger, target, run)
        if flaw:
            raise RuleViolation("ProofRequired", f"That is no proof: {flaw}. {verify}")
        proven.append(run["id"])
    return proven


def _cited_run(
    ledger: Ledger, target: EvidenceTarget, citation: str | inputs.TypedRun
) -> Record | None:
    if isinstance(citation, str):
        return ledger.require("runs", citation)
    if not citation.passed:
        raise RuleViolation(
            "ProofRequired", "A KEEP cannot cite a run that failed. Record a REVERT."
        )
    if citation.id:
        return ledger.require("runs", citation.id)
    return ledger.newest("runs", target=target.name, command=citation.command)


def _flaw(ledger: Ledger, target: EvidenceTarget, run: Record) -> str | None:
    """Return why a run does not prove the target's present content, or None if it does."""
    if run["status"] != "pass":
        return runs.ending(run)
    if run["target"] != target.name:
        return f"{run['id']} was not a run of {target.name}"
    if target.artifact and run["artifactId"] is None:
        return f"{run['id']} was made before {target.artifact['id']} was added"
    if any(run[key] != value for key, value in target.binding().items()):
        return f"{run['id']} saw older content of {target.name}, or another revision"
    failure = queries.later_failure(ledger, run)
    if failure:
        return f"{runs.ending(failure)} after {run['id']}"
    return None


def _dependence_gate(ledger: Ledger, target: EvidenceTarget, keep: Record) -> bool:
    """Return whether a cited run depends on the file. If none does, the KEEP needs a waiver."""
    cited = [ledger.require("runs", run_id) for run_id in keep["runs"]]
    if any(run.get("dependsOnTarget") for run in cited):
        return True
    if queries.is_waived_seam(keep["seam"]):
        return False
    raise RuleViolation(
        "ProofRequired",
        f"{runs.doubt(cited[-1])} Run `ratchet evolve verify {target.name} --test COMMAND` "
        "with a test that uses the file, and cite that run's id.",
    )


def _seam_gate(seam: Record | None) -> None:
    if queries.is_waived_seam(seam):
        return
    if not queries.is_exact_seam(seam):
        problem = 'a seam with "seamMatch": "exact" and the same "testedSeam" and "shipSeam"'
    elif not (seam or {}).get("independentFromBuilderMethod"):
        problem = 'a seam with "independentFromBuilderMethod": true'
    else:
        return
    raise RuleViolation(
        "SeamRequired",
        f'A KEEP of code needs {problem}. Test what ships, or add "waiver" with "by" and "reason".',
    )
