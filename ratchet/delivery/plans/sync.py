"""Make the queue say what the plan files say.

An item is born a draft that carries its slug, and every later step is worked out from what the
backend holds. So a sync that is cut off is finished by the next.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet.delivery import machine
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import UNSTARTED, Item, ItemText, State, blockers_in, resting_state
from ratchet.delivery.plans import FOLDER, folder, graph, wording
from ratchet.delivery.plans.plan import Plan, path_of
from ratchet.delivery.plans.retroactive import ExistingWork

_STAND_INS = 10**17  # A dry run numbers its items from here, above any real one.


class PlanResult(NamedTuple):
    slug: str
    action: str
    """`created`, `updated`, `unchanged`, or `skipped` for an item that may not be edited."""
    item: Item

    def as_json(self) -> dict[str, Any]:
        fields = {"slug": self.slug, "action": self.action, **self.item.as_json()}
        if self.item.number >= _STAND_INS:
            fields |= {"issue": None, "ref": None}
        return fields


class SyncReport(NamedTuple):
    outcomes: list[PlanResult]
    warnings: list[str]


def sync(backend: Backend, *, dry_run: bool = False) -> SyncReport:
    found = folder.read(backend.caller.checkout.root)
    found.require_valid()
    if dry_run:
        return _Sync(backend, found, dry_run=True).run()
    with machine.alone(backend.caller, "sync", "syncing the plans"):
        return _Sync(backend, found, dry_run=False).run()


class _Sync:
    def __init__(self, backend: Backend, found: folder.Folder, *, dry_run: bool) -> None:
        self.backend = backend
        self.folder = found
        self.dry_run = dry_run
        self.everything = backend.items(closed=True)
        self.closed = {item.number for item in self.everything if item.state == "closed"}
        self.items = wording.by_slug(self.everything)

    def run(self) -> SyncReport:
        """Create an item for each new plan, update the open ones, and report on every plan."""
        plans = self.folder.plans
        unmatched = self._adopt_tasks()
        new = [plan for plan in plans.values() if plan.slug not in self.items]
        existing = ExistingWork(self.backend)
        for plan in new:
            held_for = None
            if not plan.retroactive_ok:
                held_for = existing.like(plan)
            self.items[plan.slug] = self._create(
                wording.for_plan(plan, self.items, held_for=held_for)
            )
        open_plans = [plan for plan in plans.values() if self.items[plan.slug].state != "closed"]
        started = {slug for slug in plans if self.items[slug].state not in (*UNSTARTED, None)}
        # A cancelled item will never finish, so nothing may queue behind it for a lock.
        open_plans = [plan for plan in open_plans if not self.items[plan.slug].cancelled]
        holders = graph.lock_holders(open_plans, started)
        waits = {plan.slug: {*plan.blocked_by, *holders[plan.slug]} for plan in open_plans}
        actions = dict.fromkeys(plans, "unchanged")
        # In this order, a dependency that is turned round is never a cycle halfway through.
        for slug in graph.blockers_first(waits):
            actions[slug] = self._update(plans[slug], holders[slug])
        actions |= {plan.slug: "created" for plan in new}
        outcomes = [PlanResult(slug, action, self.items[slug]) for slug, action in actions.items()]
        return SyncReport(outcomes, [*self.folder.warnings, *unmatched, *self._warnings()])

    def _adopt_tasks(self) -> list[str]:
        """Give each new plan the task that it names. Return a warning for each that gets none."""
        planless = {item.ref: item for item in self.everything if not item.slug}
        warnings = []
        for plan in self.folder.plans.values():
            if plan.slug in self.items or not plan.task:
                continue
            item = planless.get(plan.task)
            # On a colleague's board the same id is another task, which must not be overwritten.
            if item and item.title.split() == plan.title.split():
                self.items[plan.slug] = planless.pop(plan.task)
            else:
                problem = f"There is no {plan.task} with this title, so the plan gets a new item."
                warnings.append(plan.says("task", problem))
        return warnings

    def _create(self, words: ItemText) -> Item:
        if not self.dry_run:
            return self.backend.create(words)
        return _reworded(Item(_STAND_INS + len(self.items), "new", "", "", "", (), "draft"), words)

    def _update(self, plan: Plan, holders: set[str]) -> str:
        item = self.items[plan.slug]
        behind = [self.items[slug].number for slug in holders]
        if plan.locks:
            # A finished holder keeps its line, as any finished blocker does.
            is_started = item.state not in UNSTARTED
            behind += [n for n in blockers_in(item.body) if n in self.closed or is_started]
        held_for = None
        if not plan.retroactive_ok:
            held_for = wording.held_for(item)
        words = wording.for_plan(plan, self.items, behind=behind, held_for=held_for)
        differs = bool(wording.differences(item, words))
        if item.state not in UNSTARTED or item.cancelled:
            return "skipped" if differs else "unchanged"
        wanted = item
        new_words = None
        if differs:
            wanted = _reworded(item, words)
            new_words = words
        state: State = "draft"
        if not held_for:
            state = self._resting_state(wanted)
        if not differs and state == item.state:
            return "unchanged"
        if self.dry_run:
            self.items[plan.slug] = wanted._replace(state=state)
            return "updated"
        return self._write(plan, new_words, state)

    def _resting_state(self, item: Item) -> State:
        if item.parked:
            return "blocked"
        return resting_state(item, lambda number: number not in self.closed)

    def _write(self, plan: Plan, words: ItemText | None, state: State) -> str:
        item = self.items[plan.slug]
        if words:
            item = self.items[plan.slug] = self.backend.rewrite(item, words)
        if item.state not in UNSTARTED:
            return "skipped"  # A worker has claimed it since the items were listed.
        if item.state != state and self.backend.set_state(item, state, "Its plan was synced."):
            self.items[plan.slug] = item._replace(state=state)
        return "updated"

    def _warnings(self) -> Iterator[str]:
        plans = self.folder.plans
        known = {*plans, *self.folder.archived, *self.items}
        for plan in plans.values():
            item = self.items[plan.slug]
            for blocker in plan.blocked_by:
                if blocker not in known:
                    yield plan.says("blocked_by", folder.no_such_plan(blocker, known))
            match = wording.held_for(item)
            if item.state == "draft" and match:
                advice = "If the work is still to do, say so in `retroactive_ok:`."
                yield plan.says("title", f"Held in draft, because it matches {match}. {advice}")
            if item.state is None:
                yield plan.says("title", f"{item.ref} has no state label, or several. Give it one.")
        for item in self.everything:
            slug = item.slug
            if not slug:
                continue
            own = self.items[slug]
            if own.number != item.number:
                yield f"{item.ref} has the slug of {own.ref}, {slug}. Remove its plan-id line."
            elif item.state in UNSTARTED and slug not in {*plans, *self.folder.archived}:
                yield f"{item.ref} has lost {path_of(slug)}. Restore the file, or close the item."
        if not plans and not self.folder.archived:
            yield f"There are no plans. Write one as {FOLDER}/0001-short-slug.md."


def _reworded(item: Item, words: ItemText) -> Item:
    return item._replace(**words._asdict(), blocked_by=blockers_in(words.body))
