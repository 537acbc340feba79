"""What a person or an agent types for an item command, checked before anything is written."""

from ratchet.board import inputs
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.store import tasks

_LONGEST_NAME = 200
_LONGEST_REASON = 4000
_LONGEST_DESCRIPTION = 65_536  # GitHub's limit.


def item_number(typed: str) -> int:
    """Return the item number in `42`, `#42` or `T-0042`."""
    try:
        number = tasks.number(inputs.task_id(typed.strip().removeprefix("#")))
    except UsageError:
        number = 0
    if not number:
        raise UsageError(f"{one_line(typed, 40)!r} names no item. Write 42, or T-0042.")
    return number


def name(typed: str, what: str) -> str:
    """Return an owner's or a gate's name, which must be one short printable line."""
    if not typed.strip() or not typed.isprintable() or len(typed) > _LONGEST_NAME:
        raise UsageError(f"The {what} {one_line(typed, 40)!r} is no name. Give one short line.")
    return typed.strip()


def reason(typed: str) -> str:
    return _text(typed.strip(), "reason", _LONGEST_REASON)


def description(typed: str) -> str:
    return _text(typed, "description", _LONGEST_DESCRIPTION)


def _text(typed: str, what: str, longest: int) -> str:
    if len(typed) > longest:
        raise UsageError(f"The {what} is over {longest:,} characters. Shorten it.")
    try:
        return inputs.text(typed, what)
    except RatchetError as error:
        raise UsageError(str(error)) from None
