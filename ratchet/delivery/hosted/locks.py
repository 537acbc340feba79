"""Claims. The lock is a ref, which GitHub lets only one caller create.

When the reply to that is lost, a ref that exists may be ours or a rival's: both would point at
main. So each who may have won then comments, naming the turn that it claims, and the first comment
for a turn stands.
"""

import secrets
from collections.abc import Sequence

from ratchet.delivery.hosted.branches import Branches
from ratchet.delivery.hosted.issues import Issues
from ratchet.delivery.model import BRANCH_PREFIX, HELD, Item, Record, branch_of, holder
from ratchet.errors import RatchetError
from ratchet.github.client import Refused

_LOCK_PREFIX = "ratchet/claim/"
_UNSURE = object()


def lock_of(number: int, attempts: int) -> str:
    """Return the branch that locks an item's next attempt. The first lock is the work branch."""
    if not attempts:
        return branch_of(number)
    return f"{_LOCK_PREFIX}{number}-{attempts}"


class Locks(Issues, Branches):
    def records_of(self, numbers: Sequence[int]) -> dict[int, list[Record]]:
        return {number: self.records(number) for number in numbers}

    def records(self, number: int) -> list[Record]:
        standing = _standing(self._marked(number))
        for record in standing:
            if record.kind == "claim":
                # These only settle a race, which is over.
                record.data.pop("turn", None)
                record.data.pop("bid", None)
        return standing

    def claim(self, item: Item, owner: str, attempts: int) -> bool:
        before = self.records(item.number)
        lock = lock_of(item.number, attempts)
        if _count(before, "attempt") != attempts:
            return False
        is_ours = self._take(lock)
        if is_ours is False or (is_ours is None and holder(before)):
            return False
        fresh = self.item(item.number)
        if fresh.state == "ready":
            if not self._win_turn(item.number, owner, before):
                return False
            if self.set_state(fresh, "in-progress"):
                self._assign(item.number)
                return True
        # An item that is held keeps the lock: a rival in doubt may have begun on this branch.
        if is_ours and self.item(item.number).state not in HELD:
            self.drop_if_empty(lock)
        return False

    def resume(self, item: Item, owner: str) -> None:
        self.record(item.number, "claim", f"Resumed by {owner}.", owner=owner)

    def is_abandoned(self, item: Item) -> bool:
        """Return False, since a holder on another machine is known only by its heartbeats."""
        return False

    def locked(self, ready: Sequence[Item]) -> list[Item]:
        if not ready:
            return []
        taken = {*self._starting_with(BRANCH_PREFIX), *self._starting_with(_LOCK_PREFIX)}
        ever_locked = {name.rpartition("-")[0] for name in taken} | taken
        return [
            item
            for item in ready
            if ever_locked & {item.branch, f"{_LOCK_PREFIX}{item.number}"}
            and lock_of(item.number, _count(self.records(item.number), "attempt")) in taken
        ]

    def bind(self, item: Item, worktree: str) -> None:
        """Do nothing, since GitHub has no use for a path on this machine."""

    def _drop_locks(self, number: int) -> None:
        for lock in self._starting_with(f"{_LOCK_PREFIX}{number}-"):
            try:
                self._delete(lock)
            except Refused as refusal:
                # A workflow that an older ratchet installed may not. The lock is only clutter.
                if refusal.status != 403:
                    raise

    def _take(self, lock: str) -> bool | None:
        """Create the lock's ref. Return whether we made it, or None if a lost reply hides that."""
        start = self._tip(self.main)
        if start is None:
            raise RatchetError(
                f"GitHub has no branch {self.main}. "
                "Push it, or set [repo] default_branch in ratchet.toml."
            )

        def look() -> object:
            return _UNSURE if self._tip(lock) else None

        asked = {"ref": f"refs/heads/{lock}", "sha": start}
        try:
            made = self.client.write_once("POST", "/git/refs", asked, look=look)
        except Refused as refusal:
            # A rule against new branches is a 422 too, and no rival's doing.
            if refusal.status == 422 and ("already exists" in refusal.reason or self._tip(lock)):
                return False
            raise
        if made is _UNSURE:
            return None
        return True

    def _win_turn(self, number: int, owner: str, before: list[Record]) -> bool:
        """Post a claim, and return whether it was the first for its turn."""
        bid = secrets.token_hex(8)
        turn = _count(before, "claim")
        self.record(number, "claim", f"Claimed by {owner}.", owner=owner, turn=turn, bid=bid)
        marked = self._marked(number)
        if not any(record.data.get("bid") == bid for record in marked):
            raise RatchetError(
                f"The claim on #{number} does not count, because its author lacks write access. "
                "Use the token of a person who has it."
            )
        # A sweep may have taken our lock for a dead one's, and opened the next.
        is_current = _count(marked, "attempt") == _count(before, "attempt")
        return is_current and any(record.data.get("bid") == bid for record in _standing(marked))

    def _assign(self, number: int) -> None:
        try:
            login = self.client.get("/user")["login"]
        except Refused:
            return  # A workflow's own token belongs to no user.
        self.client.write("POST", f"/issues/{number}/assignees", {"assignees": [login]})


def _standing(marked: list[Record]) -> list[Record]:
    """Return the records without the claims that lost the race for their turn."""
    standing = []
    turns = []
    for record in marked:
        if record.kind == "claim" and "turn" in record.data:
            if record.data["turn"] in turns:
                continue
            turns.append(record.data["turn"])
        standing.append(record)
    return standing


def _count(records: list[Record], kind: str) -> int:
    return sum(record.kind == kind for record in records)
