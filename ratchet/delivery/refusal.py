"""Why an item command did nothing. Programs read the result and the exit code."""

from typing import Any

from ratchet.errors import RatchetError

_EXIT_CODES = {
    "foreign": 3,
    "not-ready": 4,
    "not-held": 4,
    "unsafe": 4,
    "uncommitted": 4,
    "empty": 4,
    "conflict": 4,
    "red": 5,
}


class Refusal(RatchetError):
    def __init__(self, result: str, message: str, *, detail: str = "", **facts: Any) -> None:
        super().__init__(message, detail=detail)
        self.result = result
        self.exit_code = _EXIT_CODES[result]
        self.facts = facts
