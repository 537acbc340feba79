"""From plan files to merged changes. Every failure returns the item to the queue with its reason.

`model` names the things, and `backend` is all that the board and GitHub must each provide. The
rules are in the other modules, once for both.
"""
