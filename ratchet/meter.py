"""What the host's classic status line leaves out: the last turn's start, and the held task."""

import mmap

from ratchet import fast_startup, store
from ratchet.store import tasks
from ratchet.vcs import checkout

_PROMPT_KEY = b'"promptId":"'
_INPUT_SIDE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def held_task(folder: str, session: str) -> tasks.Task | None:
    """Return the session's latest claim in a repo that has opted in. This creates no database."""
    found = checkout.governing(folder)
    if not (found and store.exists()):
        return None
    with store.reading(upgrade=False) as db:
        held = tasks.held_by(db, session)
    return next((one for one in held if one.repo == found.main and one.status != "blocked"), None)


def fill_before(transcript: str, prompt_id: str) -> int | None:
    """Return the tokens in the context window when a turn began.

    This is None for a session's first turn, and for the first after a compaction.
    """
    try:
        with open(transcript, "rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return None  # Not written yet, or still empty.
    with data:
        end = _start_of_turn(data, prompt_id)
        if data.find(b'"subtype":"compact_boundary"', end) >= 0:
            return None
        while end > 0:
            start = data.rfind(b"\n", 0, end - 1) + 1
            line = data[start:end]
            end = start
            if b'"subtype":"compact_boundary"' in line:
                return None
            if b'"type":"assistant"' not in line:
                continue
            fill = _input_tokens(line)
            if fill:
                return fill
    return None


def _start_of_turn(data: mmap.mmap, prompt_id: str) -> int:
    """Return a turn's offset. The search is from the end, so a long session costs no more."""
    own = _PROMPT_KEY + prompt_id.encode(errors="replace") + b'"'
    start = len(data)
    while True:
        at = data.rfind(_PROMPT_KEY, 0, start)
        if at < 0 or data[at : at + len(own)] != own:
            break
        start = data.rfind(b"\n", 0, at) + 1
    return start


def _input_tokens(line: bytes) -> int:
    """Return a response's input tokens; 0 for a torn line, or a message that the host made up."""
    try:
        usage = fast_startup.loads(line.decode(errors="replace"))["message"]["usage"]
        return sum(int(usage.get(key) or 0) for key in _INPUT_SIDE)
    except (ValueError, LookupError, TypeError, AttributeError):
        return 0
