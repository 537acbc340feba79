"""The fold of the herd's events, into the tables by which `herd.py` finds them."""

from typing import TYPE_CHECKING, cast

from ratchet.store.connection import Db

if TYPE_CHECKING:
    from ratchet.store.catalogue.herd import OfAnyItem
    from ratchet.store.kinds import Event

NO_ISSUE = 0
"""Stands for the item of an event that is about the herd as a whole."""
LAUNCHES = ("herd.dispatch", "herd.resume", "herd.rework")


def fold(db: Db, event: "Event") -> None:
    """Index a herd event. Release 0.1.0 imported them unchecked, so keys may be missing."""
    issue = cast("OfAnyItem", event.data).get("issue")
    if type(issue) is not int:
        issue = NO_ISSUE
    db.run("INSERT INTO herd_events (issue, event) VALUES (?, ?)", (issue, event.id))
    if event.kind in (*LAUNCHES, "herd.review"):
        db.run(
            "INSERT INTO herd_workers (path, issue) VALUES (?, ?) ON CONFLICT DO NOTHING",
            (event.repo, issue),
        )
    elif event.kind in ("herd.worker-exit", "herd.review-exit"):
        db.run("DELETE FROM herd_workers WHERE path = ? AND issue = ?", (event.repo, issue))
    if event.kind == "herd.dispatch" and isinstance(event.data.get("adapter"), str):
        db.run(
            "INSERT INTO herd_turns (path, adapter, issue) VALUES (?, ?, ?) "
            "ON CONFLICT (path, adapter) DO UPDATE SET issue = excluded.issue",
            (event.repo, event.data["adapter"], issue),
        )
