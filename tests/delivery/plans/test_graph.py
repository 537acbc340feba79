from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.delivery.model import PRIORITIES
from ratchet.delivery.plans import graph
from ratchet.delivery.plans.plan import Plan


def plan(slug, priority="medium", locks=("db",), after=()):
    return Plan(slug, slug, priority, "", {}, blocked_by=tuple(after), locks=tuple(locks))


def test_a_cycle_is_named_in_the_order_of_its_waiting():
    waits = {"c": ["a"], "a": ["b"], "b": ["c", "gone"], "d": ["a"], "e": ["e"]}
    assert graph.cycles(waits) == [["a", "b", "c"], ["e"]]


def test_a_long_chain_is_no_cycle():
    assert graph.cycles({number: [number + 1] for number in range(5000)}) == []


def test_a_lock_goes_by_started_work_then_priority_then_slug():
    plans = [plan("a"), plan("b"), plan("c", "high"), plan("d", "low"), plan("e", locks=["DB"])]
    assert graph.lock_holders(plans, {"d"}) == {
        "d": set(),
        "c": {"d"},
        "a": {"d", "c"},
        "b": {"d", "c", "a"},
        "e": set(),
    }


@given(st.data())
@pytest.mark.slow
def test_plans_that_share_a_lock_never_run_together_and_never_deadlock(data):
    slugs = data.draw(st.permutations("abcdef"))
    plans = [
        plan(
            slug,
            data.draw(st.sampled_from(PRIORITIES)),
            data.draw(st.sets(st.sampled_from("xy"))),
            data.draw(st.sets(st.sampled_from(slugs[:at]), max_size=2)) if at else (),
        )
        for at, slug in enumerate(slugs)
    ]
    holders = graph.lock_holders(plans, set())
    waits = {one.slug: {*one.blocked_by, *holders[one.slug]} for one in plans}
    assert graph.cycles(waits) == []
    for one, other in combinations(plans, 2):
        if set(one.locks) & set(other.locks):
            ahead_of_one, ahead_of_other = (graph.reached(p.slug, waits) for p in (one, other))
            assert other.slug in ahead_of_one or one.slug in ahead_of_other
