"""The guard's commands."""
