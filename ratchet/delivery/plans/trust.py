"""Whether an item says only what was reviewed, so that an agent may be handed it unattended."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import UNSTARTED, Item, blockers_in
from ratchet.delivery.plans import wording
from ratchet.delivery.plans.front_matter import BadPlan
from ratchet.delivery.plans.plan import Plan, located, parse, path_of
from ratchet.files import text
from ratchet.vcs import blobs


def objection(backend: Backend, item: Item) -> str | None:
    """Return why the item may not be handed over, with the next step.

    It judges the text in `item`, so give the agent that very text.
    """
    return objections(backend, [item]).get(item.number)


def objections(backend: Backend, items: Sequence[Item]) -> dict[int, str]:
    """Return the objection to each item that has one. Main and the queue are read once for all."""
    slugs = {item.number: item.slug for item in items}
    planned = {slug for slug in slugs.values() if slug}
    plans, problems = _plans_on_main(backend, sorted(planned))
    named = _items_named(backend, planned, plans)
    by_slug = wording.by_slug(named)
    copies = defaultdict(list)
    for other in named:
        copies[other.slug].append(other)

    main = backend.caller.config.repo.default_branch
    write_one = "Write one"
    if backend.name == "local":
        write_one += " with `ratchet plan adopt`"
    found = {}
    for item in items:
        slug = slugs[item.number]
        others = [other.ref for other in copies[slug] if other.number != item.number]
        reason: str | None
        if not slug:
            reason = f"{item.ref} has no plan file. {write_one}, or work on the item by hand."
        elif others:
            reason = (
                f"{item.ref} shares the slug {slug} with {text.some(others)}. "
                "Remove the plan-id line from each copy."
            )
        elif slug in problems:
            reason = problems[slug]
        else:
            reason = _difference(item, plans[slug], by_slug, main)
        if reason:
            found[item.number] = reason
    return found


def _plans_on_main(backend: Backend, slugs: list[str]) -> tuple[dict[str, Plan], dict[str, str]]:
    """Return the plans that can be read from main, and what is wrong with each of the others."""
    plans: dict[str, Plan] = {}
    problems: dict[str, str] = {}
    if not slugs:
        return plans, problems
    main = backend.caller.config.repo.default_branch
    files = blobs.read_files(backend.caller.repo, fresh_main(backend), list(map(path_of, slugs)))
    for slug in slugs:
        path = path_of(slug)
        if path not in files:
            problems[slug] = f"{path} is not on {main}. Have it reviewed and merged."
            continue
        try:
            plans[slug], _ = parse(slug, files[path], check_criteria=False)
        except BadPlan as error:
            problems[slug] = f"On {main}, {located(slug, error.line, str(error))}"
    return plans, problems


def _items_named(backend: Backend, slugs: set[str], plans: Mapping[str, Plan]) -> list[Item]:
    """Return the items of these slugs, and of the plans that their plans refer to."""
    wanted = set(slugs)
    for plan in plans.values():
        wanted.update(plan.blocked_by)
        if plan.repaid_by:
            wanted.add(plan.repaid_by)
    if not wanted:
        return []
    return backend.items_of_plans(wanted)


def _difference(item: Item, plan: Plan, by_slug: Mapping[str, Item], main: str) -> str | None:
    behind: tuple[int, ...] = ()
    if plan.locks:
        # No file says who held a lock at the last sync. Such a line is only a number, so trust it.
        behind = blockers_in(item.body)
    words = wording.for_plan(plan, by_slug, behind=behind)
    changed = [part for part in wording.differences(item, words) if part in ("title", "body")]
    if not changed:
        return None
    # A sync edits no item that has been started.
    first = "Run" if item.state in UNSTARTED else "Requeue it and run"
    return (
        f"{item.ref} differs from {path_of(plan.slug)} on {main} in its {' and '.join(changed)}. "
        f"{first} `ratchet plan sync` on {main}, or have the change merged into the plan."
    )
