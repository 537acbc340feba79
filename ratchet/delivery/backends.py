"""The backend that a repo has chosen."""

from ratchet.board.caller import Caller
from ratchet.delivery.backend import Backend
from ratchet.errors import RatchetError


def of(caller: Caller) -> Backend:
    # What was not read may say `github`, and the default would then be the wrong queue.
    for error in caller.config.errors:
        if "invalid TOML" in error or "delivery.backend" in error:
            raise RatchetError(error)
    name = caller.config.text("delivery.backend")
    if name == "local":
        from ratchet.delivery.local import LocalBackend

        return LocalBackend(caller)
    if name == "github":
        from ratchet.delivery.hosted import GitHubBackend

        return GitHubBackend(caller)
    raise RatchetError(
        f'There is no backend {name!r}. Set [delivery] backend to "local" or "github".'
    )
