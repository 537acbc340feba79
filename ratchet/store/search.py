"""Full-text search. The fold keeps `passages`, and triggers keep the FTS5 index in step with it."""

from ratchet.store.connection import Db

# A passage's id is its task's number followed by a slot, so the index alone names the task.
TITLE = 0
BODY = 1
_SLOTS = 2**32
# Thai to Myanmar, Khmer, Chinese and Japanese put no spaces between words for the index to find.
_UNSPACED = (("\u0e00", "\u109f"), ("\u1780", "\u17ff"), ("\u2e80", "\u9fff"))


def put(db: Db, task: int, slot: int, text: str) -> None:
    """Set a task's title or body."""
    passage = task * _SLOTS + slot
    # Not REPLACE, which would fire no delete trigger and leave the old words in the index.
    db.run("DELETE FROM passages WHERE id = ?", (passage,))
    if text:
        kind = "title" if slot == TITLE else "body"
        _insert(db, passage, kind, text)


def add(db: Db, task: int, kind: str, text: str) -> None:
    """Add a note or a handoff."""
    first = task * _SLOTS
    last = db.value(
        "SELECT max(id) FROM passages WHERE id BETWEEN ? AND ?", (first, first + _SLOTS - 1)
    )
    _insert(db, max(last or 0, first + BODY) + 1, kind, text)


def _insert(db: Db, passage: int, kind: str, text: str) -> None:
    db.run("INSERT INTO passages (id, kind, text) VALUES (?, ?, ?)", (passage, kind, text))


def ranked(db: Db, repo: str, words: list[str]) -> list[tuple[int, int]]:
    """Return the tasks that hold every word, each with the passage that holds the most of them.

    Those with more of the words in their title come first, and then the newest.
    """
    counts: dict[int, int] = {}
    candidates = set(db.column("SELECT id FROM tasks WHERE repo = ?", (repo,)))
    for word in words:
        passages = [each for each in _passages_with(db, word) if each // _SLOTS in candidates]
        candidates = {each // _SLOTS for each in passages}
        if not candidates:
            return []
        for each in passages:
            counts[each] = counts.get(each, 0) + 1
    best: dict[int, int] = {}
    for passage, count in counts.items():
        task = passage // _SLOTS
        if task in candidates and (task not in best or count > counts[best[task]]):
            best[task] = passage
    order = sorted(best, key=lambda task: (counts.get(task * _SLOTS, 0), task), reverse=True)
    return [(task, best[task]) for task in order]


def passage(db: Db, passage_id: int) -> tuple[str, str]:
    """Return a passage's kind and its text."""
    [(kind, text)] = db.rows("SELECT kind, text FROM passages WHERE id = ?", (passage_id,))
    return kind, text


def _passages_with(db: Db, word: str) -> list[int]:
    unspaced = any(low <= letter <= high for letter in word for low, high in _UNSPACED)
    if unspaced or not any(letter.isalnum() for letter in word):
        return db.column("SELECT id FROM passages WHERE instr(text, ?)", (word,))
    # Inside double quotes nothing is query syntax.
    phrase = '"' + word.replace('"', '""') + '"*'
    return db.column("SELECT rowid FROM passage_index WHERE passage_index MATCH ?", (phrase,))
