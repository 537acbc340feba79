"""A change's review flags: the task's on the board, and those of its commits on GitHub."""

import re
from collections.abc import Sequence

from ratchet import store
from ratchet.board import approval, flags
from ratchet.board.flags import Flag, acceptance, files
from ratchet.delivery import feedback
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import Change, Item, Review
from ratchet.store import tasks
from ratchet.vcs import git

_HEADING = "## Review flags"
_SECTION = re.compile(rf"\n*^{_HEADING}\n\n(?:- .*\n)+\nTo accept .*", re.MULTILINE)
_ACCEPTS = re.compile(r"^[ \t]*`?(?:accept:|--accept)(.*)", re.IGNORECASE | re.MULTILINE)


def of_commit(backend: Backend, number: int, head: str, main: str) -> list[Flag]:
    """Return the flags of an item whose work ends at `head`."""
    caller = backend.caller
    if backend.name == "local":
        with store.reading() as db:
            task = caller.task(db, tasks.label(number))
        return flags.of_task(caller, task)
    base = git.merge_base(caller.repo, head, main) or main
    return files.flags(caller.checkout, base, head)


def described(body: str, raised: Sequence[Flag]) -> str:
    """Return a pull request's description with these flags in place of any that it listed."""
    body = _SECTION.sub("", body)
    if not raised:
        return body
    # As code, a test's text can neither mention anyone nor close an issue.
    lines = [f"- **{flag.id}**: `` {flag.detail.replace('`', '')} ``" for flag in raised]
    advice = f"To accept them, approve with the line `{_acceptance(raised)}` in your review."
    return "\n".join([body.rstrip(), "", _HEADING, "", *lines, "", advice])


def objection(
    backend: Backend, number: int, change: Change, approvals: Sequence[Review], labels: set[str]
) -> str | None:
    """Return why open flags hold a pull request up. On the board, the done gate asks instead."""
    if backend.name == "local" or not backend.caller.config.review.strict:
        return None
    return _why_open(backend, number, change, approvals, labels)


def why_unaccepted(backend: Backend, item: Item, change: Change) -> str | None:
    """Return which flags a person has yet to accept, and how, on either backend."""
    if backend.name != "local":
        approvals = feedback.current_approvals(backend, backend.reviews(change), change)
        return _why_open(backend, item.number, change, approvals, {*item.labels, *change.labels})
    raised = of_commit(backend, item.number, change.head, fresh_main(backend))
    still_open = [flag for flag in raised if flag.is_open]
    if not still_open:
        return None
    command = acceptance.command(item.ref, still_open)
    return f"{_listed(still_open)} To accept them, run `{command} --as-owner`."


def _why_open(
    backend: Backend, number: int, change: Change, approvals: Sequence[Review], labels: set[str]
) -> str | None:
    """Return which of a pull request's flags these approvals leave open."""
    backend.fetch(change.branch)
    if git.resolve(backend.caller.repo, f"{change.head}^{{commit}}") is None:
        return "Its commit could not be fetched, so its review flags are unknown."
    accepted = set()
    for review in approvals:
        if approval.is_enough(labels, by_person=review.human):
            lines = " ".join(_ACCEPTS.findall(review.text))
            accepted.update(re.findall(r"[\w-]+", lines.lower()))
    raised = of_commit(backend, number, change.head, fresh_main(backend))
    still_open = [flag for flag in raised if flag.is_open and flag.id not in accepted]
    if not still_open:
        return None
    advice = f"Approve it with the line `{_acceptance(still_open)}` in the review."
    return f"{_listed(still_open)} {advice}"


def _listed(still_open: Sequence[Flag]) -> str:
    return f"It has open review flags: {', '.join(flag.id for flag in still_open)}."


def _acceptance(raised: Sequence[Flag]) -> str:
    return "Accept: " + ", ".join(flag.id for flag in raised)
