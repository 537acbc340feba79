"""Runs: commands that ratchet ran itself, each tied to the content that it saw."""

from ratchet.board.caller import Caller
from ratchet.board.runner import Origin, Runner
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import targets
from ratchet.evidence.ledger import Record
from ratchet.proof import Proof


def record(
    caller: Caller,
    command: str,
    name: str | None,
    artifact_id: str | None,
    start: str | None = None,
) -> Record:
    """Run a command in the checkout and record it, pass or fail. `name` is its target, if any."""
    ledgers.require_writer(caller)
    timeout = caller.config.evidence.timeout_s
    runner = Runner(caller, caller.checkout.root, Origin.ARGUMENT, timeout)
    return run_and_record(caller, runner, command, name, artifact_id, start)


def verify(caller: Caller, command: str, target: targets.EvidenceTarget) -> Record:
    """Run a test of a target. If it passes on code, also find out whether it depends on it."""
    run = record(caller, command, target.name, target.binding()["artifactId"])
    if run["status"] != "pass" or not target.is_code_file():
        return run
    from ratchet.evidence import dependence  # Only this step needs a scratch checkout.

    return dependence.examine(caller, run)


def run_and_record(
    caller: Caller,
    runner: Runner,
    command: str,
    name: str | None,
    artifact_id: str | None = None,
    start: str | None = None,
) -> Record:
    """Run a command and record it with the target's hash. It is void if the target changed."""
    before = targets.EvidenceTarget("", None, None)
    if name:
        with ledgers.reading(caller) as ledger:
            before = targets.resolve(ledger, name, artifact_id, start)
    stored: Record = {}

    def store(ran: Proof) -> None:
        stored.update(_store(caller, ran, before))

    runner.run(command, content=before.hash or "", record=store)
    return stored


def _store(caller: Caller, ran: Proof, before: targets.EvidenceTarget) -> Record:
    with ledgers.writing(caller) as ledger:
        bound = before.binding()
        after = before
        if before.name:
            after = targets.resolve(ledger, before.name, bound["artifactId"])
        if not ran.passed:
            status = "fail"
        elif after.binding() != bound:
            status = "void"
        else:
            status = "pass"
        root = caller.checkout.root
        return ledger.add_run(ran, root, target=before.name, status=status, **bound)


def doubt(run: Record) -> str:
    """Say why a passing run is no proof of its target."""
    why = run.get("doubt") or "it was never tried with that file broken"
    return f"{run['id']} is no proof of {run['target']}: {why}."


def ending(run: Record) -> str:
    """Say how a run that did not pass has ended."""
    if run["status"] == "void":
        return f"{run['id']} is void, because {run['target']} changed while it ran"
    how = "timed out" if run["timedOut"] else f"exited {run['exitCode']}"
    return f"`{run['command'][:200]}` {how} ({run['id']})"
