"""Workspace handles: random names for the checkouts that one connection has opened."""

import os
import secrets

from ratchet.vcs import checkout
from ratchet.vcs.checkout import Checkout


class InvalidRequest(Exception):
    """The request names a handle, tool, resource or prompt that does not exist."""


class _OpenWorkspace:
    def __init__(self, opened: Checkout) -> None:
        self.checkout = opened
        self._stat = os.stat(opened.root)
        # While it is open, the system cannot give its inode to a folder made in its place.
        self._held: int | None = None
        if os.name != "nt":
            self._held = os.open(opened.root, os.O_RDONLY)

    def is_unchanged(self) -> bool:
        root = self.checkout.root
        try:
            is_same_folder = os.path.samestat(self._stat, os.stat(root))
        except OSError:
            return False
        now = checkout.find(root)
        if not is_same_folder or now is None:
            return False
        return now.root == root and now.main == self.checkout.main

    def release(self) -> None:
        if self._held is not None:
            os.close(self._held)


class Handles:
    def __init__(self) -> None:
        self._workspaces: dict[str, _OpenWorkspace] = {}

    def issue(self, opened: Checkout) -> str:
        """Return the checkout's handle, which stays the same for as long as its folder does."""
        for handle, known in self.valid().items():
            if known.root == opened.root:
                return handle
        handle = secrets.token_hex(24)
        self._workspaces[handle] = _OpenWorkspace(opened)
        return handle

    def checkout(self, handle: object) -> Checkout:
        """Return a handle's checkout. Every kind of bad handle gets the same error."""
        valid = self.valid()
        if isinstance(handle, str) and handle in valid:
            return valid[handle]
        raise InvalidRequest("That workspace handle is not valid here. Open the workspace again.")

    def valid(self) -> dict[str, Checkout]:
        """Revoke for good each handle whose folder was replaced, and return the rest."""
        for handle, workspace in list(self._workspaces.items()):
            if not workspace.is_unchanged():
                self._workspaces.pop(handle).release()
        return {handle: workspace.checkout for handle, workspace in self._workspaces.items()}
