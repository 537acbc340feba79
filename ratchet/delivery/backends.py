"""The backend that a repo has chosen."""

from ratchet.board.caller import Caller
from ratchet.delivery.backend import Backend
from ratchet.errors import RatchetError


def for_caller(caller: Caller) -> Backend:
    """Return the backend that `[delivery] backend` names in the caller's config."""
    # A setting that could not be read may say `github`, so the default must not stand in for it.
    caller.config.require("delivery.backend")
    name = caller.config.delivery.backend
    if name == "local":
        from ratchet.delivery.local import LocalBackend

        return LocalBackend(caller)
    if name == "github":
        from ratchet.delivery.hosted import GitHubBackend

        return GitHubBackend(caller)
    raise RatchetError(
        f'There is no backend {name!r}. Set [delivery] backend to "local" or "github".'
    )
