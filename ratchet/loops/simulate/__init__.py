"""Simulated users: each of the `personas` `walks` a scenario, and a `report` merges the replies."""
