"""What a host's transcript says about its session, and about the turn that is stopping."""

import os

from ratchet import lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.hosts.host import Host

_TAIL_BYTES = 2 * 1024 * 1024
_HEAD_BYTES = 16 * 1024


def was_only_talk(host: "Host", path: str | None) -> bool:
    """Whether no tool was called since the person's last prompt. False if it cannot be told."""
    for line in reversed(_read(path, _TAIL_BYTES, from_end=True).split(b"\n")):
        if not line.endswith((b"}", b"}\r")):
            continue  # A parse that fails costs the import of `json`.
        try:
            record = lean.loads(line.decode())
            if host.is_tool_record(record):
                return False
            if host.is_prompt_record(record):
                return True
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue  # A torn line, or a record of another shape.
    return False


def head(path: str | None) -> bytes:
    return _read(path, _HEAD_BYTES, from_end=False)


def _read(path: str | None, size: int, *, from_end: bool) -> bytes:
    if not path or not os.path.isfile(path):  # Opening a pipe would hang the hook.
        return b""
    try:
        with open(path, "rb", buffering=0) as file:
            if from_end:
                file.seek(max(0, os.fstat(file.fileno()).st_size - size))
            return file.read(size)
    except OSError:
        return b""
