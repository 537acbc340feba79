"""Taking an item, keeping it, and giving it back with the reason."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ratchet.delivery import feedback, model, worktrees
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import HELD, Item, holder
from ratchet.delivery.refusal import Refusal
from ratchet.errors import RatchetError

if TYPE_CHECKING:
    from ratchet.store.catalogue.delivery import AttemptEnded

_WHY_NOT_READY = {
    "draft": "is a draft. Give its plan acceptance criteria, and run `ratchet plan sync`",
    "blocked": "is blocked. See why with `ratchet status`",
    "in-review": "is in review. Take another with `ratchet deliver next`",
    "closed": "is closed. Take another with `ratchet deliver next`",
    None: "needs exactly one state label. Give it one",
}


def start(backend: Backend, number: int, owner: str) -> dict[str, Any]:
    """Claim an item, or resume the owner's claim, and give it a worktree."""
    item = backend.item(number)
    records = backend.records(number)
    attempts = model.attempts_in(records)
    held_by = holder(records)
    is_own = item.state in HELD and held_by == owner
    if not is_own:
        _require_ready(backend, item, held_by)
    # The worktree may still name an earlier owner, whose claim another machine swept.
    worktrees.require_usable(backend.caller, item, {owner, *(a.get("owner") for a in attempts)})
    main = fresh_main(backend)
    if is_own:
        backend.resume(item, owner)
    elif not backend.claim(item, owner, len(attempts)):
        raise _foreign(item, holder(backend.records(number)))
    try:
        root = worktrees.provide(backend, item, owner, main)
    except (RatchetError, OSError) as error:
        if not is_own:
            with suppress(RatchetError):  # Then the sweep will free it.
                requeue(backend, number, reason=f"No worktree could be made: {error}")
        raise
    result = "resumed"
    if not is_own:
        result = "claimed"
        item = item._replace(state="in-progress")
    warnings = worktrees.make_ready(backend.caller, item, root)
    remarks = []
    if is_own or attempts:
        remarks = feedback.as_json(backend, number)
    return {
        "result": result,
        **item.as_json(),
        "owner": owner,
        "branch": item.branch,
        "worktree": root,
        "body": item.body,
        "priorAttempts": attempts,
        "warnings": warnings,
        "feedback": remarks,
    }


def _require_ready(backend: Backend, item: Item, held_by: str | None) -> None:
    if item.state in model.AT_WORK:
        raise _foreign(item, held_by)
    if item.cancelled:
        message = f"{item.ref} was cancelled. Take another with `ratchet deliver next`."
        raise Refusal("not-ready", message, state=item.state)
    if item.state != "ready":
        message = f"{item.ref} {_WHY_NOT_READY[item.state]}."
        raise Refusal("not-ready", message, state=item.state)
    waiting = [other.ref for other in _open_blockers(backend, item)]
    if waiting:
        message = f"{item.ref} waits for {', '.join(waiting)}. Finish that first."
        raise Refusal("not-ready", message, state="blocked")


def _open_blockers(backend: Backend, item: Item) -> list[Item]:
    return [other for other in map(backend.item, item.blocked_by) if other.state != "closed"]


def _foreign(item: Item, held_by: str | None) -> Refusal:
    return Refusal(
        "foreign",
        f"{item.ref} is held by {held_by or 'someone else'}. "
        "Take another with `ratchet deliver next`.",
        owner=held_by,
    )


def require_held(backend: Backend, number: int, *, owner: str | None = None) -> tuple[Item, str]:
    """Return a claimed item and its holder, who must be `owner`, or else the worktree's."""
    item = backend.item(number)
    held_by = holder(backend.records(number))
    if item.state not in HELD or not held_by:
        raise Refusal(
            "not-held",
            f"{item.ref} has no claim on it. "
            f"Take it with `ratchet deliver start --issue {number} --owner ID`.",
            state=item.state,
        )
    root = worktrees.find(backend.caller, number)
    if root and not owner:
        owner = worktrees.owner_of(root)
    if owner and owner != held_by:
        raise _foreign(item, held_by)
    return item, held_by


def heartbeat(backend: Backend, number: int) -> dict[str, Any]:
    item, owner = require_held(backend, number)
    backend.record(number, "heartbeat", f"{owner} is still at work on this.")
    return {"result": "renewed", **item.as_json(), "owner": owner}


def requeue(
    backend: Backend,
    number: int,
    *,
    reason: str,
    gate: str | None = None,
    owner: str | None = None,
    swept: bool = False,
) -> dict[str, Any]:
    """Give an item back, and record why its attempt ended.

    The attempt is recorded first, since the next claim's lock is named by the count.
    """
    item = backend.item(number)
    records = backend.records(number)
    attempts = model.attempts_in(records)
    held_by = holder(records)
    if item.state not in (*HELD, "ready"):
        message = f"{item.ref} is {item.state or 'in no state'}, so there is nothing to give back."
        raise Refusal("not-held", f"{message} See `ratchet status`.", state=item.state)
    is_held = item.state in HELD
    attempt = len(attempts)
    if is_held and owner and held_by and owner != held_by:
        raise _foreign(item, held_by)
    is_repeat = not held_by and bool(attempts) and attempts[-1].get("reason") == reason
    if is_held and not is_repeat:
        attempt += 1
        record_attempt(backend, number, attempt, held_by or owner, gate, reason, swept)
    warnings = worktrees.give_up(backend, item)
    backend.drop_if_empty(item.branch)
    if is_held:
        state: model.State = "blocked" if _open_blockers(backend, item) else "ready"
        backend.set_state(item, state, reason)
    return {
        "result": "requeued",
        **backend.item(number).as_json(),
        "attempt": attempt,
        "worktree": worktrees.find(backend.caller, number),
        "warnings": warnings,
    }


def record_attempt(
    backend: Backend,
    number: int,
    attempt: int,
    owner: str | None,
    gate: str | None,
    reason: str,
    swept: bool,
) -> None:
    """Record on an item that an attempt has ended, with the reason and any gate that failed."""
    facts: AttemptEnded = {"attempt": attempt, "owner": owner, "gate": gate, "reason": reason}
    if swept:
        facts["swept"] = True
    summary = f"Attempt {attempt} ended"
    if gate:
        summary += f" at the gate {gate}"
    backend.record(number, "attempt", f"{summary}: {reason}", **facts)
