"""Who waits for whom: cycles, and the order that locks impose."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from ratchet.delivery.model import PRIORITIES
from ratchet.delivery.plans.plan import Plan

Node = TypeVar("Node", str, int)


def cycles(waits: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """Return cycles that share no member.

    Each begins at its least member, and each member waits for the next.
    """
    left = {node: sorted(waits[node]) for node in sorted(waits)}
    found = []
    while True:
        try:
            TopologicalSorter(left).prepare()
        except CycleError as error:
            members = error.args[1][:0:-1]
            first = members.index(min(members))
            found.append(members[first:] + members[:first])
            for member in members:
                del left[member]
        else:
            return sorted(found)


def blockers_first(waits: Mapping[str, Iterable[str]]) -> list[str]:
    ordered = TopologicalSorter({slug: sorted(waits[slug]) for slug in sorted(waits)})
    return [slug for slug in ordered.static_order() if slug in waits]


def lock_holders(plans: Collection[Plan], started: Collection[str]) -> dict[str, set[str]]:
    """Return, for each open plan, all the plans that go ahead of it on a lock.

    If each waited only for the first, the rest would be freed together when that one closed.
    """
    waiters: defaultdict[str, set[str]] = defaultdict(set)
    for plan in plans:
        for blocker in plan.blocked_by:
            waiters[blocker].add(plan.slug)
    queues: defaultdict[str, set[str]] = defaultdict(set)
    holders: dict[str, set[str]] = {}
    in_turn = sorted(
        plans,
        key=lambda plan: (plan.slug not in started, PRIORITIES.index(plan.priority), plan.slug),
    )
    for plan in in_turn:
        ahead = {slug for lock in plan.locks for slug in queues[lock] if plan.slug not in started}
        # One that already waits for this plan cannot go first, or neither would ever start.
        if ahead:
            ahead -= reached(plan.slug, waiters)
        holders[plan.slug] = ahead
        for slug in holders[plan.slug]:
            waiters[slug].add(plan.slug)
        for lock in plan.locks:
            queues[lock].add(plan.slug)
    return holders


def reached(start: Node, edges: Mapping[Node, set[Node]]) -> set[Node]:
    seen: set[Node] = set()
    front = [start]
    while front:
        new = edges.get(front.pop(), set()) - seen
        seen |= new
        front += new
    return seen
