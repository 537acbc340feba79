"""What a host's transcript says about its session, and about the turn that is stopping."""

import os

from ratchet import fast_startup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.hosts.host import Host, ToolCall

_TAIL_BYTES = 2 * 1024 * 1024
_HEAD_BYTES = 16 * 1024


def calls_of_turn(host: "Host", path: str | None) -> "list[ToolCall] | None":
    """Return the tool calls since the person's last prompt, or None if that cannot be told."""
    calls: list[ToolCall] = []
    for line in reversed(_read(path, _TAIL_BYTES, from_end=True).split(b"\n")):
        if not line.endswith((b"}", b"}\r")):
            continue  # A parse that fails costs the import of `json`.
        is_tool_record = False
        try:
            record = fast_startup.loads(line.decode())
            is_tool_record = host.is_tool_record(record)
            if is_tool_record:
                calls += host.recorded_calls(record)
            elif host.is_prompt_record(record):
                return calls
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # Any other is a torn line, or a record of another shape.
            if is_tool_record:
                return None
    return None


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
