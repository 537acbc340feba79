"""Finding a repo's tasks by the words in their titles, bodies, notes and handoffs."""

from ratchet import store
from ratchet.board import unmerged
from ratchet.board.caller import Caller
from ratchet.store import search, tasks
from ratchet.store.tasks import Task

_LEAD = 40
_EXCERPT = 160


class Hit:
    """A task, the kind of text that matched best, and the part of it around the match."""

    __slots__ = ("excerpt", "kind", "task")

    def __init__(self, task: Task, kind: str, excerpt: str) -> None:
        self.task = task
        self.kind = kind
        self.excerpt = excerpt

    def as_json(self) -> dict[str, object]:
        match = {"in": self.kind, "text": self.excerpt}
        return self.task.as_json() | {"archived": self.task.archived, "match": match}


def find(caller: Caller, query: str, *, limit: int | None) -> tuple[list[Hit], int]:
    """Return the best hits, archived tasks included, and how many there are in all."""
    words = words_of(query)
    with store.reading() as db:
        ranked = search.ranked(db, caller.repo, words)
        hits = []
        for number, passage in ranked[:limit]:
            kind, text = search.passage(db, passage)
            hits.append(Hit(caller.task(db, tasks.label(number)), kind, _excerpt(text, words)))
    unmerged.mark(caller, [hit.task for hit in hits])
    return hits, len(ranked)


def words_of(query: str) -> list[str]:
    """Return a query's words, each once, in a form that the index takes."""
    # SQLite takes no lone surrogate, and FTS5 would end the query at a NUL.
    storable = query.encode(errors="replace").decode().replace("\0", " ")
    return list(dict.fromkeys(storable.split()))


def _excerpt(text: str, words: list[str]) -> str:
    """Return the part of a text around the first of the words."""
    lowered = text.lower()
    positions = [lowered.find(word.lower()) for word in words]
    first = min((at for at in positions if at >= 0), default=0)
    start = max(0, first - _LEAD)
    end = start + _EXCERPT
    excerpt = " ".join(text[start:end].split())
    if start > 0:
        excerpt = "…" + excerpt
    if end < len(text):
        excerpt += "…"
    return excerpt
