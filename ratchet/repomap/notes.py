"""Sentences for files that have no header. Each line of the file is a path, a tab and its note.

They are kept in the main checkout, so that they serve every worktree and outlive it.
"""

from pathlib import Path

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.files import lock, text, user_files
from ratchet.repomap import NOTES
from ratchet.repomap.headers import MAX_SENTENCE
from ratchet.vcs.checkout import Checkout


def load(checkout: Checkout) -> dict[str, str]:
    """Return the notes by path. Each path is spelled as `text.one_line` gives it."""
    rows = (line.partition("\t") for line in _lines(user_files.inside(checkout.main, NOTES)))
    return {path: text.one_line(note.strip(), MAX_SENTENCE) for path, _, note in rows}


def store(checkout: Checkout, path: str, sentence: str) -> None:
    sentence = sentence.strip()
    if len(sentence.splitlines()) != 1:
        raise RatchetError("A note is one line of text. Give one sentence, in quotes.")
    if len(sentence) > MAX_SENTENCE:
        raise RatchetError(
            f"The note has {len(sentence)} characters, and the most is {MAX_SENTENCE}. Shorten it."
        )
    target = user_files.inside(checkout.main, NOTES)
    lead = f"{text.one_line(path)}\t"
    with lock.held(f"{home.make_folder()}/map-notes.lock", wait=30, doing="writing a map note"):
        others = [line for line in _lines(target) if not line.startswith(lead)]
        lines = sorted([*others, lead + text.one_line(sentence)])
        user_files.replace(target, "".join(f"{line}\n" for line in lines).encode())


def _lines(path: Path) -> list[str]:
    if not path.exists():
        return []
    return [line for line in text.decode(path.read_bytes()).split("\n") if line]
