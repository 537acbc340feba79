"""The herd: headless agents, one to an item, started and looked after by one process.

Start with `supervisor.py`, which polls the queue, and `journal.py`, which holds all that the herd
knows. An item then goes through `work/`, `review/` and `landing/`.
"""
