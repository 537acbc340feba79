"""Runs: commands that ratchet ran itself, each tied to the content that it saw."""

from collections.abc import Callable

from ratchet import proof
from ratchet.board import proofs
from ratchet.board.caller import Caller
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import targets
from ratchet.evidence.state import Record


def record(
    caller: Caller,
    command: str,
    name: str | None,
    artifact_id: str | None,
    start: str | None = None,
) -> Record:
    """Run a command in the checkout, about a target if one is named. A red run is recorded too."""
    ledgers.require_writer(caller)
    proofs.vet(caller, command, caller.checkout.root, to_run=True)
    root, timeout = caller.checkout.root, caller.config.evidence.timeout_s
    return witness(
        caller,
        lambda content: proof.run(command, folder=root, content=content, timeout=timeout),
        name,
        artifact_id,
        start,
    )


def witness(
    caller: Caller,
    run: Callable[[str], proof.Proof],
    name: str | None,
    artifact_id: str | None = None,
    start: str | None = None,
) -> Record:
    """Call `run` with the target's hash, and record what came of it."""
    before = targets.Target("", None, None)
    if name:
        with ledgers.reading(caller) as ledger:
            before = targets.resolve(ledger, name, artifact_id, start)
    ran = run(before.hash or "")
    with ledgers.writing(caller) as ledger:
        bound = before.binding()
        after = targets.resolve(ledger, before.name, bound["artifactId"]) if name else before
        status = "void" if after.binding() != bound else "pass"
        return ledger.add_run(
            ran,
            caller.checkout.root,
            target=before.name,
            status=status if ran.passed else "fail",
            **bound,
        )


def ending(run: Record) -> str:
    if run["status"] == "void":
        return f"{run['id']} is void, because {run['target']} changed while it ran"
    how = "timed out" if run["timedOut"] else f"exited {run['exitCode']}"
    return f"`{run['command'][:200]}` {how} ({run['id']})"
