"""Builds an item's text from its plan, followed by the lines that sync adds."""

import re
from collections.abc import Iterable, Mapping

from ratchet.delivery.model import Item, ItemText, blockers_in
from ratchet.delivery.plans.plan import HOLD_LINE, Plan

_TICK = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)])[ \t]+)\[[xX]\]", re.M)


def for_plan(
    plan: Plan,
    items: Mapping[str, Item],
    *,
    behind: Iterable[int] = (),
    held_for: str | None = None,
) -> ItemText:
    """Return the text of a plan's item.

    `items` are by slug, and a slug that has no item gets no line. `behind` are lock holders.
    """
    blockers = {items[slug].number for slug in plan.blocked_by if slug in items} | set(behind)
    added = [f"Blocked by #{number}" for number in sorted(blockers)]
    if plan.repaid_by and plan.repaid_by in items:
        added.append(f"Repaid by #{items[plan.repaid_by].number}")
    if held_for:
        added.append(
            f"Held in draft: it matches {held_for}. Release it with retroactive_ok in its plan."
        )
    parts = (plan.body, "\n".join(added), f"<!-- plan-id: {plan.slug} -->")
    return ItemText(plan.title, "\n\n".join(filter(None, parts)), plan.priority, plan.labels)


def held_for(item: Item) -> str | None:
    """Return the branch or the pull request for which an item is held in draft, if any."""
    found = re.search(rf"^{HOLD_LINE}\s*$", item.body, re.M)
    return found[1] if found else None


def differences(item: Item, wording: ItemText) -> list[str]:
    """Return which of an item's title, body, priority, blockers and labels differ."""
    pairs = {
        "title": (item.title, wording.title),
        "body": (_plain(item.body), _plain(wording.body)),
        "priority": (item.priority, wording.priority),
        "blockers": (item.blocked_by, blockers_in(wording.body)),
        # GitHub answers with a label's first spelling.
        "labels": tuple({*map(str.casefold, words.labels)} for words in (item, wording)),
    }
    return [name for name, (has, wanted) in pairs.items() if has != wanted]


def by_slug(items: Iterable[Item]) -> dict[str, Item]:
    """Return each slug's item. Where several share a slug, take the oldest that has a state."""
    found: dict[str, Item] = {}
    for item in sorted(items, key=lambda item: (item.state is None, item.number)):
        slug = item.slug
        if slug:
            found.setdefault(slug, item)
    return found


def _plain(body: str) -> str:
    """Return a body without what a browser changes: line ends, and the ticks in boxes."""
    return _TICK.sub(r"\1[ ]", re.sub(r"\r\n?", "\n", body)).strip()
