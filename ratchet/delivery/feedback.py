"""What reviewers have said of a change, and what its description must say."""

import re

from ratchet.delivery.backend import Backend
from ratchet.delivery.model import Change, Review


def closes(body: str, number: int) -> bool:
    """Return whether a description's first line is exactly the one that closes the item."""
    first = body.partition("\n")[0].rstrip()
    return re.fullmatch(rf"Closes #(?:{number}|T-0*{number})", first) is not None


def standing(reviews: list[Review]) -> list[Review]:
    """Return each trusted reviewer's last verdict. A comment is none."""
    last = {each.author: each for each in reviews if each.trusted and each.verdict != "comment"}
    return [each for each in last.values() if each.verdict != "dismissed"]


def rejections(backend: Backend, change: Change) -> list[Review]:
    """Return the rejections that still block the merge, whichever commit they were of."""
    return [review for review in standing(backend.reviews(change)) if review.verdict == "reject"]


def unaddressed(backend: Backend, number: int, change: Change) -> list[Review]:
    """Return the rejections that neither sent the item back nor were answered by a submission."""
    found = rejections(backend, change)
    if not found:
        return []
    heeded = (record for record in backend.records(number) if record.kind == "rework")
    known = {each for record in heeded for each in record.data.get("reviews", ())}
    return [review for review in found if review.id not in known]


def heed(backend: Backend, number: int, reviews: list[Review], said: str) -> None:
    backend.record(number, "rework", said, reviews=[review.id for review in reviews])


def approvals(reviews: list[Review], change: Change) -> list[Review]:
    """Return the approvals that stand, and are of the change as it now is."""
    return [
        review
        for review in standing(reviews)
        if review.verdict == "approve" and review.commit == change.head
    ]


def remarks(backend: Backend, change: Change) -> list[Review]:
    """Return what a worker should answer. Outsiders could steer an agent, so they are left out."""
    return [
        review
        for review in backend.reviews(change)
        if review.trusted and review.verdict in ("reject", "comment")
    ]


def as_json(backend: Backend, number: int) -> list[dict[str, str | None]]:
    change = backend.latest_change(number)
    return [
        {"author": each.author, "verdict": each.verdict, "commit": each.commit, "text": each.text}
        for each in (remarks(backend, change) if change else [])
    ]
