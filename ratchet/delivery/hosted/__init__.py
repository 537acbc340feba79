"""The queue on GitHub: issues, refs and pull requests. Nothing is kept on this machine."""

from contextlib import suppress

from ratchet.board.caller import Caller
from ratchet.delivery.backend import NoSuchItem
from ratchet.delivery.hosted.changes import Changes
from ratchet.delivery.hosted.checks import Checks
from ratchet.delivery.hosted.locks import Locks
from ratchet.delivery.hosted.preflight import Preflight
from ratchet.delivery.model import Change, Item, Review, State, number_on
from ratchet.github import client


class GitHubBackend(Locks, Changes, Checks, Preflight):
    name = "github"

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.client = client.connect(caller.repo)

    def set_state(self, item: Item, state: State, why: str = "") -> bool:
        moved = super().set_state(item, state, why)
        if moved and state == "closed":
            self._drop_locks(item.number)
        return moved

    def reviews(self, change: Change, *, line_comments: bool = True) -> list[Review]:
        """Return the reviews. The latest claimant is an author too, and so is not trusted."""
        found = super().reviews(change, line_comments=line_comments)
        number = number_on(change.branch)
        if number is None or not any(r.trusted and r.verdict == "approve" for r in found):
            return found
        claimants = [author for author, record in self._signed(number) if record.kind == "claim"]
        for position, review in enumerate(found):
            if review.author in claimants[-1:]:
                found[position] = review._replace(trusted=False)
        return found

    def merge(self, change: Change) -> str:
        from ratchet.board.landing import merging  # Readers of the queue need not load it.

        with merging.landing_lock(self.caller):
            if self.caller.config.delivery.merge_without_ci and not self.checks(change):
                self._check_here(change)
            self._require_current(change)
            commit = self._merge(change)
        # GitHub closes the issue a moment later, if the body still says so, and leaves its label.
        with suppress(NoSuchItem):
            if change.item and not self.set_state(self.item(change.item), "closed"):
                self.set_state(self.item(change.item), "closed")
        return commit
