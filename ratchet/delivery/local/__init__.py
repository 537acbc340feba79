"""The board as a backend. An item is a task, and a record is an event `delivery.<kind>` on it."""

from ratchet.delivery.local.backend import LocalBackend

__all__ = ["LocalBackend"]
