"""The evidence ledger's commands."""
