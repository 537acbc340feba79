"""What the end of a host's transcript says about the turn that is stopping."""

import os

from ratchet import lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TAIL_BYTES = 2 * 1024 * 1024
# The host hands the model background results and hooks' feedback as if a person had typed them.
_HOST_PROMPTS = ("<task-notification>", "Stop hook feedback:")


def is_from_person(prompt: str) -> bool:
    return not prompt.lstrip().startswith(_HOST_PROMPTS)


def was_only_talk(path: str | None) -> bool:
    """Whether no tool was called since the person's last prompt. False if it cannot be told."""
    for line in reversed(_tail(path).split(b"\n")):
        if b'"user"' not in line and b'"assistant"' not in line:
            continue
        try:
            record = lean.loads(line.decode())
            blocks = _blocks(record["message"]["content"])
            if any(block["type"] in ("tool_use", "tool_result") for block in blocks):
                return False
            if _is_prompt(record, blocks):
                return True
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue  # A torn line, or a record of another shape.
    return False


def _blocks(content: "Any") -> "list[dict[str, Any]]":
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _is_prompt(record: "dict[str, Any]", blocks: "list[dict[str, Any]]") -> bool:
    if record["type"] != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return False
    return all(is_from_person(block.get("text", "")) for block in blocks)


def _tail(path: str | None) -> bytes:
    if not path or not os.path.isfile(path):  # Opening a pipe would hang the hook.
        return b""
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            return file.read(_TAIL_BYTES)
    except OSError:
        return b""
