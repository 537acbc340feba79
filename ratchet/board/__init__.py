"""The board: tasks, the sessions that hold them, and what a session is told about them.

A function that takes a `Db` works in its caller's transaction. The rest open their own.
"""
