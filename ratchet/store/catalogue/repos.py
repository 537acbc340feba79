"""The event by which a board follows its repo."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


@kind("repo.moved", "repo")
class BoardMoved(TypedDict):
    """The board of the event's `repo` is now that of `to`.
    `folders` gives the new path of each folder that moved with it.
    """

    to: str
    folders: dict[str, str]
