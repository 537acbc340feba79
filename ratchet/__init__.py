"""Ratchet: an agent's work moves only forward, and only on proof."""

__version__ = "0.2.0"
