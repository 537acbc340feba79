"""Whose approval is enough. Closing a task and merging a change both ask here."""

from collections.abc import Collection

from ratchet.store.events import Event

HIGH_RISK = "risk:high"
HERD_PREFIX = "herd-"
"""Begins a herd worker's owner id, which is also its session's id."""


def is_herd_worker(session: str) -> bool:
    """Return whether a session is a herd's worker. No approval of such a worker counts."""
    return session.startswith(HERD_PREFIX)


def is_enough(labels: Collection[str], *, by_person: bool) -> bool:
    """Return whether an approval that counts may let work with these labels through."""
    return by_person or HIGH_RISK not in labels


def tags_since_claim(history: list[Event]) -> set[str]:
    """Return every tag that a task has had since it was first claimed.

    Whoever does the work cannot lower the bar for it by taking `risk:high` off.
    """
    tags: set[str] = set()
    is_claimed = False
    for event in history:
        if event.kind == "task.claimed":
            is_claimed = True
        elif event.kind == "task.created":
            tags = set(event.data["tags"])
        elif event.kind == "task.edited" and "tags" in event.data:
            if not is_claimed:
                tags.clear()
            tags.update(event.data["tags"])
    return tags
