"""What reviewers have said of a change, and what its description must say."""

import re
from typing import TYPE_CHECKING

from ratchet.delivery.backend import Backend
from ratchet.delivery.model import Change, Review

if TYPE_CHECKING:
    from ratchet.store.catalogue.delivery import MergeFailed


def closes(body: str, number: int) -> bool:
    """Return whether a description's first line is exactly the one that closes the item."""
    first = body.partition("\n")[0].rstrip()
    return re.fullmatch(rf"Closes #(?:{number}|T-0*{number})", first) is not None


def standing(reviews: list[Review]) -> list[Review]:
    """Return each trusted reviewer's last verdict. A comment is none."""
    last = {each.author: each for each in reviews if each.trusted and each.verdict != "comment"}
    return [each for each in last.values() if each.verdict != "dismissed"]


def verdicts(backend: Backend, change: Change) -> list[Review]:
    """Return the verdicts that stand on a change."""
    return standing(backend.reviews(change, line_comments=False))


def rejections(backend: Backend, change: Change) -> list[Review]:
    """Return the rejections that still block the merge, whichever commit they were of."""
    return [review for review in verdicts(backend, change) if review.verdict == "reject"]


def unaddressed(backend: Backend, number: int, change: Change) -> list[Review]:
    """Return the rejections that neither sent the item back nor were answered by a submission."""
    found = rejections(backend, change)
    if not found:
        return []
    reworks = (record for record in backend.records(number) if record.kind == "rework")
    known = {each for record in reworks for each in record.data.get("reviews", ())}
    return [review for review in found if review.id not in known]


def mark_addressed(backend: Backend, number: int, reviews: list[Review], said: str) -> None:
    """Record that these rejections have been acted on, so that none sends the item back twice."""
    backend.record(number, "rework", said, reviews=[review.id for review in reviews])


def current_approvals(backend: Backend, reviews: list[Review], change: Change) -> list[Review]:
    """Return the approvals of the change as it now is, or as it was before updates from main."""
    given = [review for review in standing(reviews) if review.verdict == "approve"]
    heads = [change.head]
    if any(review.commit != change.head for review in given):
        heads += backend.earlier_heads(change)
    return [review for review in given if review.commit in heads]


def remarks(backend: Backend, change: Change) -> list[Review]:
    """Return what a worker should answer. Outsiders could steer an agent, so they are left out."""
    return [
        review
        for review in backend.reviews(change)
        if review.trusted and review.verdict in ("reject", "comment")
    ]


def as_json(backend: Backend, number: int) -> list[dict[str, str | None]]:
    change = backend.latest_change(number)
    if change is None:
        return []
    found = [
        {"author": each.author, "verdict": each.verdict, "commit": each.commit, "text": each.text}
        for each in remarks(backend, change)
    ]
    text = failure_text(backend, number, change)
    if text:
        found.append(
            {"author": "ratchet", "verdict": "reject", "commit": change.head, "text": text}
        )
    return found


def failure_text(backend: Backend, number: int, change: Change) -> str:
    """Return which checks sent the change's present commit back, and their output. May be empty."""
    failures = merge_failures(backend, number, change)
    if not failures or "reason" not in failures[-1]:
        return ""
    return f"{failures[-1]['reason']}\n{failures[-1].get('output', '')}".strip()


def merge_failures(backend: Backend, number: int, change: Change) -> "list[MergeFailed]":
    """Return the failed attempts to merge the change's present commit."""
    failures = [record.data for record in backend.records(number) if record.kind == "merge-failed"]
    return [failure for failure in failures if failure.get("sha") == change.head]
