"""What users type, checked before anything is stored."""

from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.store.tasks import label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_TEXT_BYTES = 1024 * 1024
_MAX_SESSION_LENGTH = 200
_MAX_ID_DIGITS = 18  # Any number this long fits SQLite's integers.


def task_id(typed: str) -> str:
    """Return an id in the form `T-0001`. It may also be typed as `t-1` or `1`."""
    digits = typed.strip().upper()
    if digits.startswith("T"):
        digits = digits[1:].removeprefix("-")
    if not (digits.isascii() and digits.isdecimal() and len(digits) <= _MAX_ID_DIGITS):
        raise UsageError(f"{one_line(typed, 40)!r} is not a task id. Write it as T-0001, or 1.")
    return label(int(digits))


def session_id(typed: str) -> str:
    if not typed.strip() or "/" in typed or not typed.isprintable():
        problem = "is blank, or holds a slash or a control character"
    elif len(typed) > _MAX_SESSION_LENGTH:
        problem = "is too long"
    else:
        return typed
    raise RatchetError(
        f"The session id {one_line(typed, 40)!r} {problem}. Take one from `ratchet session list`."
    )


def tree_hash(typed: str) -> str:
    """Return a content hash that is safe to give to git."""
    if len(typed) not in (40, 64) or typed.strip("0123456789abcdef"):
        raise UsageError(
            f"{one_line(typed, 40)!r} is not a content hash. "
            "Take `tree` from `ratchet task diff ID --json`."
        )
    return typed


def text(typed: str, what: str, *, may_be_blank: bool = False) -> str:
    """Return text unchanged, or refuse it if it cannot be stored. `what` names it in the error."""
    try:
        size = len(typed.encode())
    except UnicodeEncodeError:
        raise RatchetError(f"The {what} is not valid UTF-8. Convert it, then try again.") from None
    if size > MAX_TEXT_BYTES:
        raise RatchetError(f"The {what} is over 1 MB. Save it in a file, and name the file.")
    if "\0" in typed:
        raise RatchetError(f"The {what} holds a NUL byte. Remove that, then try again.")
    if not typed.strip() and not may_be_blank:
        raise RatchetError(f"The {what} is blank. Give it some text.")
    return typed


def tags(typed: "Sequence[str]") -> list[str]:
    return sorted({text(tag, "tag").strip() for tag in typed})
