"""Messages that wait to be told to a session's agent, at its next prompt or tool call.

Each session has a folder with one file a message, so writers need no lock. An empty folder does
not exist, which lets a hook find out with one failed `stat` that nothing waits.
"""

import os
import time

from ratchet import home

FOLDER = "mail"
# A host cuts what a hook tells the model at 10,000 characters, and a hook has more to say.
MAX_CHARACTERS = 9000
_ROOM = 9900
_ATTEMPTS = 5


def post(session: str, text: str) -> None:
    """Leave a message for a session, by the id under which the board knows it."""
    if len(text) > MAX_CHARACTERS:
        text = text[: MAX_CHARACTERS - 1] + "…"
    name = f"{time.time_ns():020d}-{os.getpid()}.txt"
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            home.write(FOLDER, home.session_file(session), name, data=text.encode(errors="replace"))
            return
        except FileNotFoundError:  # A reader has just removed the empty folder.
            if attempt == _ATTEMPTS:
                raise


def split(text: str, length: int) -> list[str]:
    """Cut a text into parts that a host counts as at most `length`, at line ends if it can."""
    parts = []
    while text:
        part = text[:length]
        if _length(part) > length:
            part = part[: length // 2]
        if len(part) < len(text) and "\n" in part[len(part) // 2 :]:
            part = part[: part.rindex("\n") + 1]
        parts.append(part)
        text = text[len(part) :]
    return parts


def take(session: str, beside: str = "") -> list[str]:
    """Remove and return a session's messages, oldest first. Each goes to one caller only.

    `beside` is what else the hook has to say. Those that do not fit with it wait for the next call.
    """
    box = home.session_file(session)
    messages: list[str] = []
    for name in home.names(FOLDER, box):
        if not name.endswith(".txt"):
            continue
        text = home.read(FOLDER, box, name).decode(errors="replace")
        if (messages or beside) and _length("\n".join([*messages, text, beside])) > _ROOM:
            break
        try:
            os.unlink(home.path(FOLDER, box, name))
        except OSError:
            continue  # Another hook took it.
        messages.append(text)
    try:
        os.rmdir(home.path(FOLDER, box))
    except OSError:
        pass  # More is waiting.
    return messages


def _length(text: str) -> int:
    """Return a text's length as a host written in JavaScript counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2
