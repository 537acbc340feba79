"""What the board and GitHub each provide. A backend stores and locks; it decides nothing."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from ratchet.board.caller import Caller
from ratchet.delivery.model import Change, Item, ItemText, Record, Review, State, StatusCheck
from ratchet.errors import RatchetError
from ratchet.store import kinds

if TYPE_CHECKING:
    from ratchet.board.landing.results import NotLanded


class NoSuchItem(RatchetError):
    """The number names nothing here, or a pull request."""


class MergeRefused(RatchetError):
    """This commit was turned down for good, so trying it again is no use."""


class RedAfterMerge(MergeRefused):
    """The change breaks a check once it is merged with main. `detail` is the check's output."""


class MergeDeclined(RatchetError):
    """The repo's rules or its state stop the merge. The same commit may be tried again."""


class MergeDelayed(RatchetError):
    """The change is not at fault, and a later merge may succeed."""


class ChecksUnreadable(RatchetError):
    """The token may not read a commit's checks, which is not the same as there being none."""


def refusal_of(result: "NotLanded") -> RatchetError:
    """Return the error for a landing that left main as it was."""
    if result.kind == "red-on-base":
        return MergeDelayed(result.reason, detail=result.output)
    if result.kind == "red-check":
        return RedAfterMerge(result.reason, detail=result.output)
    return MergeRefused(f"{result.reason} Merge {result.base} into it, and submit again.")


class Backend(Protocol):
    """Any failure is a `RatchetError`. Nothing is cached: each question reads afresh."""

    name: str
    caller: Caller

    # Items

    def items(self, *, closed: bool = False) -> list[Item]:
        """Return the open items, oldest first. With `closed`, include the closed ones."""

    def outlines(self) -> list[Item]:
        """Return the open items for a reader that needs no criteria, which may be slow to find."""

    def items_of_plans(self, slugs: Collection[str]) -> list[Item]:
        """Return the open and closed items that have one of these slugs, oldest first."""

    def item(self, number: int) -> Item: ...

    def create(self, wording: ItemText) -> Item:
        """Create an item as a draft, and return it."""

    def rewrite(self, item: Item, wording: ItemText) -> Item:
        """Give an unstarted item these words and just these labels. Its state stays."""

    def set_state(self, item: Item, state: State, why: str = "") -> bool:
        """Move an item, unless it has left `item.state`. Only the board keeps the `why`.

        Closing strips the state; `ready` unassigns.
        """

    def strip_closed(self) -> None:
        """Take the state off the items that someone else closed."""

    @kinds.delivery_writer
    def record(self, number: int, kind: str, text: str, **data: object) -> None:
        """Leave a fact on an item. `text` says it to people."""

    def records(self, number: int) -> list[Record]:
        """Return an item's records, oldest first, except any that an outsider wrote."""

    def records_of(self, numbers: Sequence[int]) -> dict[int, list[Record]]:
        """Return the records of several items, by number."""

    def history(self, number: int) -> list[tuple[float, State]]:
        """Return each state that the item entered, and when. `closed` means that it was done."""

    # Claims

    def claim(self, item: Item, owner: str, attempts: int) -> bool:
        """Take the lock, recheck that the item is ready, record a `claim`, and set in-progress.

        Of all who ask after the same number of attempts, one gets True.
        """

    def resume(self, item: Item, owner: str) -> None:
        """Record a `claim` for a holder who has come back, perhaps in a new session."""

    def is_abandoned(self, item: Item) -> bool:
        """Return whether the item's holder is known to be dead."""

    def locked(self, ready: Sequence[Item]) -> list[Item]:
        """Return the ready items whose lock is taken, as after a crash in the middle of a claim."""

    def bind(self, item: Item, worktree: str) -> None:
        """Record the worktree in which the work happens on this machine."""

    # Branches

    def fetch(self, branch: str) -> str | None:
        """Fetch a branch and return its tip, or None if the backend has no such branch."""

    def branches(self) -> list[str]: ...

    def last_commit_at(self, branch: str) -> float | None:
        """Return the time of the branch's newest commit that main lacks, if it has one."""

    def share(self, branch: str, commit: str) -> None:
        """Put a commit where the branch's next owner finds it, on whichever machine."""

    def drop_if_empty(self, branch: str) -> None:
        """Delete the remote branch, if there is one and it holds nothing that main lacks."""

    # Changes

    def open_changes(self) -> list[Change]:
        """Return all open changes, oldest first, whether or not they are for an item."""

    def latest_change(self, number: int) -> Change | None:
        """Return the item's open change, or else its newest. Foreign changes are left out."""

    def require_can_submit(self) -> None:
        """Fail now if no change could be offered from here, before an agent is paid to make one."""

    def submit(self, item: Item, head: str, body: str, gates: dict[str, Any]) -> Change:
        """Offer this commit of the item's branch, in its one change, with its risk label."""

    def reviews(self, change: Change, *, line_comments: bool = True) -> list[Review]:
        """Return verdicts and comments, oldest first. Line comments cost GitHub one more call."""

    def checks(self, change: Change) -> list[StatusCheck]:
        """Return the checks of the change's head commit."""

    def red_checks(self, change: Change) -> list[StatusCheck]:
        """Return the checks that have failed on its head since it was submitted."""

    def log_of(self, check: StatusCheck) -> str:
        """Return a failed check's log, if it has one besides its `output`."""

    def is_conflicted(self, change: Change) -> bool | None:
        """Return whether the change conflicts with main, or None while that is not known."""

    def mark_conflict(self, change: Change, conflicted: bool) -> None: ...

    def is_behind(self, change: Change) -> bool:
        """Return whether the change must be updated before its checks can see the present main."""

    def update_branch(self, change: Change) -> None:
        """Merge main into its branch. That may take a moment to show."""

    def earlier_heads(self, change: Change) -> list[str]:
        """Return the change's earlier heads that differ from it only by updates from main."""

    def start_checks(self, change: Change) -> None:
        """Start the checks of an updated head, if the update itself may not have."""

    def objection(self, change: Change) -> str | None:
        """Return why the backend would refuse a merge, apart from reviews and checks."""

    def merge(self, change: Change) -> str:
        """Merge just `change.head` and close the item. Returns the commit on main.

        Main never moves to a tree that no check has seen.
        """

    # Releases

    def tags(self) -> list[str]: ...

    def checks_of_main(self, commit: str) -> list[StatusCheck]:
        """Return the checks that the backend has run on a commit of main."""

    def merged_since(self, tag: str | None) -> list[Change]:
        """Return the changes merged since a tag, or all merged changes, oldest first."""

    def publish(self, tag: str, notes: str) -> str | None:
        """Release main's tip. Returns the release's address, if it has one."""


def fresh_main(backend: Backend) -> str:
    """Fetch the default branch and return its tip."""
    branch = backend.caller.config.repo.default_branch
    commit = backend.fetch(branch)
    if commit:
        return commit
    raise RatchetError(
        f"There is no commit on {branch}. Make one, or set [repo] default_branch in ratchet.toml."
    )


def item_changes(backend: Backend) -> list[tuple[int, Change]]:
    """Return the open changes that could land, each with its item's number."""
    return [(each.item, each) for each in backend.open_changes() if each.item and not each.foreign]
