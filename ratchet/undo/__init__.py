"""Checkpoints of a checkout, and undo. Hooks load this package, so it imports nothing itself."""
