"""The backend that keeps items on the board. Each method is one transaction or one git call."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from ratchet import clock, store
from ratchet.board import claims, inputs
from ratchet.board.caller import Caller
from ratchet.board.tasks import create as create_tasks
from ratchet.delivery import model
from ratchet.delivery.backend import NoSuchItem, fresh_main
from ratchet.delivery.local import views, writes
from ratchet.delivery.model import Change, Item, ItemText, Record, Review, State, StatusCheck
from ratchet.errors import RatchetError
from ratchet.store import Db, events, kinds, tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import branches, git

if TYPE_CHECKING:
    from ratchet.store.catalogue.delivery import Submission


class LocalBackend:
    name = "local"

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self._repo = caller.repo
        # By change: the commits of main and the head at the last trial merge, and its result.
        self._conflicts: dict[int, tuple[str, str, bool]] = {}

    def _task(self, db: Db, number: int) -> Task:
        try:
            return self.caller.task(db, tasks.label(number))
        except RatchetError as error:
            raise NoSuchItem(str(error)) from None

    def _log(self, number: int) -> list[Event]:
        with store.reading() as db:
            return views.log_of(db, self._task(db, number))

    # Items

    def items(self, *, closed: bool = False) -> list[Item]:
        with store.reading() as db:
            if closed:
                found = tasks.matching(db, self._repo, statuses=())
                found += tasks.matching(db, self._repo, archived=True)
            else:
                found = tasks.matching(db, self._repo, statuses=tasks.UNFINISHED)
            return sorted(views.item(db, task) for task in found)

    def outlines(self) -> list[Item]:
        with store.reading() as db:
            found = tasks.matching(db, self._repo, statuses=tasks.UNFINISHED)
            return sorted(views.outline(db, task) for task in found)

    def items_of_plans(self, slugs: Collection[str]) -> list[Item]:
        with store.reading() as db:
            found = tasks.naming_plans(db, self._repo, list(slugs))
            items = [views.item(db, task) for task in found]
        return [item for item in items if item.slug in slugs]

    def item(self, number: int) -> Item:
        with store.reading() as db:
            return views.item(db, self._task(db, number))

    def create(self, wording: ItemText) -> Item:
        return self.item(create_tasks(self.caller, [writes.draft(wording)])[0].number)

    def rewrite(self, item: Item, wording: ItemText) -> Item:
        wanted = writes.draft(wording)
        with store.writing() as db:
            task = self._task(db, item.number)
            if views.state(db, task) in model.UNSTARTED:
                writes.rewrite(db, self.caller, task, wanted)
            return views.item(db, self._task(db, item.number))

    def set_state(self, item: Item, state: State, why: str = "") -> bool:
        with store.writing() as db:
            task = self._task(db, item.number)
            if views.state(db, task) != item.state or task.status == "cancelled":
                return False
            writes.move(db, self.caller, task, state, why)
            return True

    def strip_closed(self) -> None:
        """Do nothing, since a closed task has no other status left on it."""

    @kinds.delivery_writer
    def record(self, number: int, kind: str, text: str, **data: object) -> None:
        text = inputs.text(text, kind)
        with store.writing() as db:
            task = self._task(db, number)
            data = {"text": text, **data}
            if kind == "heartbeat":
                data["renews"] = True  # Only the board needs it, so GitHub's marker stays bare.
            self.caller.append_unchecked(db, views.PREFIX + kind, task.repo, task.id, data)

    def records(self, number: int) -> list[Record]:
        return views.records(self._log(number))

    def records_of(self, numbers: Sequence[int]) -> dict[int, list[Record]]:
        with store.reading() as db:
            logs = {n: events.about(db, self._repo, tasks.label(n)) for n in numbers}
        return {number: views.records(log) for number, log in logs.items()}

    def history(self, number: int) -> list[tuple[float, State]]:
        with store.reading() as db:
            return views.history(db, self._task(db, number))

    # Claims

    def claim(self, item: Item, owner: str, attempts: int) -> bool:
        with store.writing() as db:
            task = self._task(db, item.number)
            recorded = model.attempts_in(views.records(views.log_of(db, task)))
            if views.state(db, task) != "ready" or len(recorded) != attempts:
                return False
            writes.claim(db, self.caller, task, owner)
            return True

    def resume(self, item: Item, owner: str) -> None:
        with store.writing() as db:
            task = self._task(db, item.number)
            held_by = model.holder(views.records(views.log_of(db, task)))
            if task.status not in views.HELD or held_by != owner:
                raise RatchetError(f"{task.id} has just changed hands. Run the command again.")
            writes.resume(db, self.caller, task, owner)

    def is_abandoned(self, item: Item) -> bool:
        with store.reading() as db:
            return claims.is_abandoned(db, self.caller, self._task(db, item.number))

    def locked(self, ready: Sequence[Item]) -> list[Item]:
        return []  # The lock and the claim are one transaction.

    def bind(self, item: Item, worktree: str) -> None:
        with store.writing() as db:
            task = self._task(db, item.number)
            if task.worktree != worktree:
                self.caller.record(db, "task.bound", task, worktree=worktree)

    # Branches

    def fetch(self, branch: str) -> str | None:
        return branches.tip(self._repo, branch)

    def branches(self) -> list[str]:
        listing = ("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        return git.run(self._repo, *listing).checked().text.splitlines()

    def last_commit_at(self, branch: str) -> float | None:
        tip = self.fetch(branch)
        if not tip:
            return None
        newest = ("rev-list", "-1", "--timestamp", tip, f"^{fresh_main(self)}", "--")
        found = git.run(self._repo, *newest).checked().text
        return float(found.split()[0]) if found else None

    def share(self, branch: str, commit: str) -> None:
        """Do nothing, since every worker has this repo."""

    def drop_if_empty(self, branch: str) -> None:
        """Do nothing, since there is no remote."""

    # Changes

    def open_changes(self) -> list[Change]:
        with store.reading() as db:
            submitted = tasks.unfinished_with_submission(db, self._repo)
            found = [views.change(task, views.log_of(db, task)) for task in submitted]
        return [change for change in found if change and change.status == "open"]

    def latest_change(self, number: int) -> Change | None:
        with store.reading() as db:
            return self._change(db, number)

    def _change(self, db: Db, number: int) -> Change | None:
        task = self._task(db, number)
        return views.change(task, views.log_of(db, task))

    def require_can_submit(self) -> None:
        """Do nothing, since the board takes a submission from anyone who holds the task."""

    def submit(self, item: Item, head: str, body: str, gates: dict[str, Any]) -> Change:
        facts: Submission = {
            "head": head,
            "body": inputs.text(body, "description"),
            "gates": gates.get("gates", []),
            "runs": gates.get("runs", []),
        }
        with store.writing() as db:
            task = self._task(db, item.number)
            said = f"Submitted {head[:12]}."
            self.caller.record(db, "delivery.submission", task, text=said, **facts)
            change = self._change(db, item.number)
        assert change
        return change

    def reviews(self, change: Change, *, line_comments: bool = True) -> list[Review]:
        return views.verdicts(self._log(change.number))

    def checks(self, change: Change) -> list[StatusCheck]:
        submitted = views.submission(self._log(change.number))
        if not submitted or submitted.data["head"] != change.head:
            return []
        return [
            StatusCheck(gate["name"], gate["status"] == "passed", clock.parse(submitted.at))
            for gate in submitted.data["gates"]
            if gate["status"] != "skipped"
        ]

    def red_checks(self, change: Change) -> list[StatusCheck]:
        """Return no checks. The gates run before a submission is taken, so none fails later."""
        return []

    def log_of(self, check: StatusCheck) -> str:
        return ""

    def is_conflicted(self, change: Change) -> bool | None:
        """Try the merge, unless neither side has moved since the last try."""
        commits = (fresh_main(self), change.head)
        known = self._conflicts.get(change.number)
        if known and known[:2] == commits:
            return known[2]
        conflicted = branches.merged_tree(self._repo, *commits) is None
        self._conflicts[change.number] = (*commits, conflicted)
        return conflicted

    def mark_conflict(self, change: Change, conflicted: bool) -> None:
        with store.writing() as db:
            task = self._task(db, change.number)
            writes.tag(db, self.caller, task, model.CONFLICT, present=conflicted)

    def is_behind(self, change: Change) -> bool:
        return False  # The merge itself runs the checks on the merged tree.

    def update_branch(self, change: Change) -> None:
        """Do nothing, since no change on the board is ever behind."""

    def earlier_heads(self, change: Change) -> list[str]:
        return []

    def start_checks(self, change: Change) -> None:
        """Do nothing, since the checks ran when the change was submitted."""

    def objection(self, change: Change) -> str | None:
        from ratchet.delivery.local import landing  # Readers of the queue need not load it.

        try:
            landing.check(self.caller, change)
        except RatchetError as error:
            return str(error)
        return None

    def merge(self, change: Change) -> str:
        from ratchet.delivery.local import landing

        return landing.merge(self.caller, change)

    # Releases

    def tags(self) -> list[str]:
        return git.run(self._repo, "tag", "--list").checked().text.splitlines()

    def checks_of_main(self, commit: str) -> list[StatusCheck]:
        return []

    def merged_since(self, tag: str | None) -> list[Change]:
        span = [fresh_main(self)]
        if tag:
            span.append(f"^refs/tags/{tag}")
        gained = set(git.run(self._repo, "rev-list", *span, "--").checked().text.split())
        with store.reading() as db:
            landed = events.subjects_with(db, self._repo, f"{views.PREFIX}landed")
            found = [self._change(db, tasks.number(subject)) for subject in landed]
        merged = [change for change in found if change and change.head in gained]
        return sorted(merged, key=lambda change: change.closed_at or 0)

    def publish(self, tag: str, notes: str) -> str | None:
        making = ("tag", "--annotate", "--cleanup=whitespace", "--file=-", "--", tag)
        git.run(self._repo, *making, fresh_main(self), stdin=notes.encode()).checked()
        return None
