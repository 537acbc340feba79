"""Simulated users: each persona walks through a scenario, and a report merges the replies."""
