"""Failures that a user can act on. Each message is one line that ends with the next step."""


class RatchetError(Exception):
    """A refusal, or a failure outside ratchet."""

    exit_code = 1


class UsageError(RatchetError):
    """The arguments make no sense."""

    exit_code = 2
