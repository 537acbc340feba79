"""What the queue holds, why it may be empty, and the one thing to do about it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet.board import herd_lock
from ratchet.delivery import feedback, model
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import (
    HELD,
    HIGH_RISK,
    OPEN_STATES,
    PLANNING_BRANCH,
    Item,
)
from ratchet.delivery.plans import folder, graph, wording
from ratchet.delivery.plans.plan import path_of
from ratchet.errors import RatchetError
from ratchet.vcs import git

PATIENCE_SECONDS = 10.0


class Diagnosis(NamedTuple):
    items: list[Item]
    cycles: list[list[str]]
    """Each cycle lists slugs if it is among the plans, and items if it is in the queue."""
    drafts: list[tuple[Item, int]]
    """Each draft that holds up other items, with their number, the highest first."""
    high_risk: list[Item]
    """In review, with no person's approval of the latest commit."""
    planning: str | None
    """The pull request or the branch that holds unmerged plans."""
    uncommitted: list[str]
    plan_errors: list[str]
    itemless: list[str]
    """Plans with no open item. To tell new from finished would take reading every closed item."""
    herd_is_running: bool = False

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(item.state for item in self.items)
        return {state: counted[state] for state in OPEN_STATES}

    @property
    def in_flight(self) -> list[Item]:
        return self._in(*HELD)

    @property
    def action(self) -> str:
        return next(self._actions())

    def _in(self, *states: str | None) -> list[Item]:
        return [item for item in self.items if item.state in states]

    def _actions(self) -> Iterator[str]:
        """Yield what could be done next: work that is there, then what would set some free."""
        ready = model.ready_items(self.items)
        if not self.herd_is_running:
            for item in ready:
                yield f"{item.ref} is ready. Run `ratchet deliver next`, or `ratchet herd run`."
        for cycle in self.cycles:
            yield f"Break the cycle at {cycle[0]}, then run `ratchet plan sync`."
        if self.plan_errors:
            yield "Fix the plan files, then run `ratchet plan sync`."
        for item in self.high_risk:
            yield f"Have a person review {item.ref}."
        for item in self._in("changes-requested"):
            yield f"Rework {item.ref}. Run `ratchet deliver next`."
        open_numbers = {item.number for item in self.items}
        for item in self._in("blocked"):
            if not item.parked and open_numbers.isdisjoint(item.blocked_by):
                yield f"{item.ref} waits for nothing. Run `ratchet deliver unblock`."
        for item, _ in self.drafts:
            yield _advice_for_draft(item)
        if self.planning:
            yield f"Review and merge {self.planning}."
        if self.uncommitted:
            yield "Commit the plan files, then run `ratchet plan sync`."
        for item in self._in("in-review"):
            yield f"Review {item.ref}. Once it is approved, run `ratchet deliver merge`."
        for item in ready:
            yield f"{item.ref} is ready, and a herd is running. See `ratchet herd status`."
        for item in self._in("in-progress"):
            yield f"Wait for {item.ref}. If its worker is gone, run `ratchet deliver sweep`."
        for item in self._in("blocked"):
            if item.parked:
                yield f"{item.ref} waits for a decision. Close it, or make it ready."
        if self.itemless:
            yield (
                "Run `ratchet plan sync` to queue new plans, "
                "then `ratchet plan archive` to put away finished ones."
            )
        blockers = {number for item in self.items for number in item.blocked_by}
        for item in self._in("draft", None):
            if item.state:
                yield _advice_for_draft(item)
            elif item.slug or item.number in blockers:
                yield f"Give {item.ref} one state label, or close it."
        yield "Write a plan in plan/, then run `ratchet plan sync`."

    def as_json(self) -> dict[str, Any]:
        return {
            "counts": self.counts,
            "cycles": self.cycles,
            "drafts": [item.as_json() | {"blocks": blocks} for item, blocks in self.drafts],
            "inFlight": [item.as_json() for item in self.in_flight],
            "highRisk": [item.as_json() for item in self.high_risk],
            "planning": self.planning,
            "uncommitted": self.uncommitted,
            "planErrors": self.plan_errors,
            "action": self.action,
        }


def diagnose(backend: Backend) -> Diagnosis:
    """Gather the queue's items, and whatever in them or in the plans may be holding work up."""
    root = backend.caller.checkout.root
    items = backend.outlines()
    found = folder.read(root, check_criteria=False)
    if backend.name == "local":
        items = [_with_verdict(backend, item) for item in items]
    refs = {item.number: item.ref for item in items}
    rings = graph.cycles({item.number: item.blocked_by for item in items if item.blocked_by})
    return Diagnosis(
        items,
        cycles=[*found.cycles, *([refs[number] for number in ring] for ring in rings)],
        drafts=_blocking_drafts(items),
        high_risk=[item for item in items if _waits_for_a_person(backend, item)],
        planning=_planning(backend, found.archived),
        uncommitted=folder.uncommitted(root),
        plan_errors=found.errors,
        itemless=sorted(set(found.plans) - {item.slug for item in items}),
        herd_is_running=herd_lock.is_running(backend.caller.checkout),
    )


def diagnose_promptly(backend: Backend) -> Diagnosis:
    """Diagnose within a time limit, because the GitHub client waits out limits and outages."""
    if backend.name == "local":
        return diagnose(backend)
    import threading

    answers: list[Diagnosis | Exception] = []

    def ask() -> None:
        try:
            answers.append(diagnose(backend))
        except Exception as error:
            answers.append(error)

    asker = threading.Thread(target=ask, daemon=True)
    asker.start()
    asker.join(PATIENCE_SECONDS)
    if not answers:
        raise RatchetError(f"GitHub gave no answer in {PATIENCE_SECONDS:g} s. Try again later.")
    if isinstance(answers[0], Exception):
        raise answers[0]
    return answers[0]


def _blocking_drafts(items: list[Item]) -> list[tuple[Item, int]]:
    waiters: defaultdict[int, set[int]] = defaultdict(set)
    for item in items:
        if item.state == "blocked":
            for blocker in item.blocked_by:
                waiters[blocker].add(item.number)
    roots = (item for item in items if item.state == "draft" and item.number in waiters)
    counted = [(item, len(graph.reached(item.number, waiters))) for item in roots]
    return sorted(counted, key=lambda pair: -pair[1])


def _waits_for_a_person(backend: Backend, item: Item) -> bool:
    if item.state != "in-review" or HIGH_RISK not in item.labels:
        return False
    change = backend.latest_change(item.number)
    if change is None or change.status != "open":
        return False
    approvals = feedback.current_approvals(backend, backend.reviews(change), change)
    return not any(review.human for review in approvals)


def _with_verdict(backend: Backend, item: Item) -> Item:
    """Return the item as it will be once `deliver next` has applied its rejections."""
    if item.state != "in-review":
        return item
    change = backend.latest_change(item.number)
    if change and feedback.unaddressed(backend, item.number, change):
        return item._replace(state="changes-requested")
    return item


def _planning(backend: Backend, archived: set[str]) -> str | None:
    if backend.name != "local":
        ours = (change for change in backend.open_changes() if not change.foreign)
        return next((f"#{one.number}" for one in ours if one.branch == PLANNING_BRANCH), None)
    repo = backend.caller.repo
    branch = f"refs/heads/{PLANNING_BRANCH}"
    main = f"refs/heads/{backend.caller.config.repo.default_branch}"

    def differing(span: str) -> set[str]:
        names = git.names(git.run(repo, "diff", "--name-only", "--no-renames", "-z", span, "--"))
        return set(filter(folder.is_plan_path, names))

    added = differing(f"{main}...{branch}") - set(map(path_of, archived))
    # After a squash merge the branch is still ahead of main, so compare the files too.
    if added and added & differing(f"{main}..{branch}"):
        return PLANNING_BRANCH
    return None


def _advice_for_draft(draft: Item) -> str:
    """Return the advice that would make a draft ready."""
    if not draft.slug:
        return f"Give {draft.ref} acceptance criteria, and make it ready."
    needed = "retroactive_ok" if wording.held_for(draft) else "acceptance criteria"
    return f"Add {needed} to {path_of(draft.slug)}, then run `ratchet plan sync`."
