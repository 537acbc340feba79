"""Merging the commit that was approved, and only if main stays green with it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ratchet import clock, store
from ratchet.board import approval
from ratchet.board.caller import Caller
from ratchet.delivery import feedback, flags, outcome, red_checks, upkeep
from ratchet.delivery.backend import (
    Backend,
    MergeDeclined,
    MergeDelayed,
    MergeRefused,
    RedAfterMerge,
    item_changes,
)
from ratchet.delivery.model import Change, Item, Review, StatusCheck
from ratchet.delivery.outcome import ItemResult
from ratchet.errors import RatchetError
from ratchet.files.text import some

_HIGH_RISK_MINUTES = 15
_NO_APPROVAL = "It has no approval that counts."


def merge(backend: Backend, *, dry_run: bool = False) -> list[ItemResult]:
    consider = partial(merge_one, backend, dry_run=dry_run)
    outcomes = outcome.of_changes(item_changes(backend), consider)
    if any(each.result == "merged" for each in outcomes):
        outcomes += upkeep.unblock(backend)  # A workflow's own token starts no other workflow.
    return outcomes


def merge_one(
    backend: Backend,
    number: int,
    change: Change,
    *,
    dry_run: bool = False,
    also_approved: Sequence[Review] = (),
) -> ItemResult:
    """Merge a change if it may be. `also_approved` are approvals that the backend cannot hold."""
    try:
        # Most pull requests wait for a review, and each further question costs a call.
        may_stop_early = backend.name != "local" and not dry_run and not also_approved
        if may_stop_early and _is_unreviewed(backend, change):
            return ItemResult(number, "waiting", _NO_APPROVAL)
        return _try_merge(backend, backend.item(number), change, also_approved, dry_run=dry_run)
    except MergeDelayed as error:
        return ItemResult(number, "waiting", str(error))
    except MergeDeclined as error:
        return ItemResult(number, "failed", str(error))
    except RedAfterMerge as error:
        red_checks.send_back(backend, number, change, str(error), error.detail, may_rerun=False)
        return ItemResult(number, "failed", str(error))
    except MergeRefused as error:
        backend.record(number, "merge-failed", f"Not merged: {error}", sha=change.head)
        return ItemResult(number, "failed", str(error))


def _is_unreviewed(backend: Backend, change: Change) -> bool:
    return not change.draft and not feedback.verdicts(backend, change)


def _try_merge(
    backend: Backend, item: Item, change: Change, also_approved: Sequence[Review], *, dry_run: bool
) -> ItemResult:
    number = item.number
    reason = _not_offered(backend, item, change)
    if reason:
        return ItemResult(number, "waiting", reason)

    checks = backend.checks(change)
    verdicts = [*feedback.verdicts(backend, change), *also_approved]
    approvals = feedback.current_approvals(backend, verdicts, change)
    was_updated = any(review.commit != change.head for review in approvals)
    if was_updated and not checks and not dry_run:
        backend.start_checks(change)
    if not dry_run:
        _send_back_if_red(backend, number, change, checks)

    labels = {*item.labels, *change.labels}
    reason = (
        _not_green(backend, checks)
        or _not_approved(verdicts, approvals, labels)
        or flags.objection(backend, number, change, approvals, labels)
        or _not_mergeable(backend, change)
        or _update_if_behind(backend, change, dry_run=dry_run)
        or _too_soon(checks, labels)
        or backend.objection(change)
    )
    if reason:
        return ItemResult(number, "waiting", reason)
    approvers = [review.author for review in approvals]
    tier = "high" if approval.HIGH_RISK in labels else "normal"
    said = f"{change.head[:12]}, of {tier} risk, approved by {some(approvers)}."
    if dry_run:
        return ItemResult(number, "would-merge", said)
    commit = backend.merge(change)
    if backend.name != "local":
        _log_for_receipt(backend.caller, number, commit)
    backend.record(
        number,
        "merge",
        f"Merged {said}",
        sha=change.head,
        commit=commit,
        tier=tier,
        checks=[check.name for check in checks],
        verdict={"approvedBy": approvers},
    )
    return ItemResult(number, "merged", said)


def _log_for_receipt(caller: Caller, number: int, commit: str) -> None:
    """Log a merge on GitHub. That backend needs no database, so none is made and it may fail."""
    if not store.exists():
        return
    said = f"Merged #{number} as {commit[:12]}."
    with suppress(RatchetError), store.writing() as db:
        caller.append(
            db,
            "delivery.landed",
            caller.repo,
            "repo",
            {"text": said, "commit": commit, "issue": number},
        )


def _not_mergeable(backend: Backend, change: Change) -> str | None:
    if backend.is_conflicted(change):
        return "It conflicts with main."
    return None


def _update_if_behind(backend: Backend, change: Change, *, dry_run: bool) -> str | None:
    """Bring main into a change that lacks it. Returns why the change must then wait."""
    if not backend.is_behind(change):
        return None
    if dry_run:
        return "It is behind main. A merge would update its branch, and wait for its checks."
    backend.update_branch(change)
    return "It was behind main, so its branch was updated. It waits for its checks to run again."


def _send_back_if_red(
    backend: Backend, number: int, change: Change, checks: list[StatusCheck]
) -> None:
    red = [check for check in checks if check.is_red]
    own = red_checks.caused_by_change(backend, red)
    if red and not own:
        names = some([check.name for check in red])
        raise MergeDelayed(f"Checks failed: {names}. They are already red on main.")
    red_checks.send_back_once(backend, number, change, own)


def _not_offered(backend: Backend, item: Item, change: Change) -> str | None:
    if change.draft:
        return "It is a draft."
    if item.state not in ("in-review", "changes-requested"):
        return f"The item is {item.state or 'in no state'}, not in review."
    failures = feedback.merge_failures(backend, item.number, change)
    if any(not failure.get("may_rerun") for failure in failures):
        return "This commit failed to merge before. Submit a new one."
    return None


def _not_green(backend: Backend, checks: list[StatusCheck]) -> str | None:
    if not checks and not backend.caller.config.delivery.merge_without_ci:
        return "It has no checks."
    red = [check.name for check in checks if check.passed is False]
    if red:
        return f"Checks failed: {some(red)}."
    running = [check.name for check in checks if check.passed is None]
    if running:
        return f"Checks are still running: {some(running)}."
    return None


def _not_approved(verdicts: list[Review], approvals: list[Review], labels: set[str]) -> str | None:
    against = [review.author for review in verdicts if review.verdict == "reject"]
    if against:
        return f"{some(against)} asked for changes, and has not approved since."
    if not verdicts:
        return _NO_APPROVAL
    if not approvals:
        return "The approval is of an older commit."
    if not approval.is_enough(labels, by_person=any(review.human for review in approvals)):
        return "It is of high risk, and no person has approved it."
    return None


def _too_soon(checks: list[StatusCheck], labels: set[str]) -> str | None:
    if approval.HIGH_RISK not in labels:
        return None
    finished = max((check.finished_at or 0 for check in checks), default=0)
    if clock.now() - finished < _HIGH_RISK_MINUTES * 60:
        return f"It is of high risk, and waits {_HIGH_RISK_MINUTES} minutes after its last check."
    return None
