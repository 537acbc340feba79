"""The loops' commands."""
