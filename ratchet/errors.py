"""Failures that a user can act on. Each message is one line that ends with the next step."""


class RatchetError(Exception):
    """A refusal, or a failure outside ratchet. `detail` is another program's output."""

    exit_code = 1

    def __init__(self, message: str, *, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class UsageError(RatchetError):
    """The arguments make no sense."""

    exit_code = 2


class CannotStart(RatchetError):
    """A loop could not begin. Its exit codes 1 and 2 say how a run went, so this is 3."""

    exit_code = 3
