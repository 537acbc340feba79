"""The values to hide in a worker's log."""

from ratchet.guard.redact_output import secret_values as secrets_in

__all__ = ["secrets_in"]
