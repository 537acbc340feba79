from ratchet.delivery.model import ItemText
from ratchet.delivery.plans.trust import objection
from tests.support.delivery import plan_text
from tests.support.plans import edit, items, move, sync, write


def merged(desk, plans):
    """Put plans on main, as Windows saves them, and sync."""
    desk.push(
        {f"plan/{slug}.md": text.replace("\n", "\r\n").encode("utf-16") for slug, text in plans}
    )
    sync(desk)


def objections(desk):
    return [objection(desk.backend, item) for item in desk.backend.items()]


def test_synced_items_are_trusted_as_work_goes_on(desk):
    first = plan_text("A", locks=["db"], stub="true", repaid_by="c")
    later = plan_text("C", blocked_by=["b", "unknown"])
    merged(desk, [("a", first), ("b", plan_text("B", locks=["db"])), ("c", later)])
    assert objections(desk) == [None] * 3
    move(desk, "a", "closed")
    edit(desk, "c", body=items(desk)["c"].body.replace("[ ]", "[X]").replace("\n", "\r\n"))
    edit(desk, "b", priority="low", labels=("extra",))
    assert objections(desk) == [None] * 2


def test_an_edited_item_is_not(desk):
    merged(desk, [("a", plan_text("A")), ("b", plan_text("B", blocked_by=["a"]))])
    body = items(desk)["b"].body
    assert "in its title." in objection(desk.backend, edit(desk, "a", title="Other"))
    for edited in (f"{body}\nAnd more.", f"<!-- x -->{body}", body.replace("Blocked by #1", "")):
        assert "in its body." in objection(desk.backend, edit(desk, "b", body=edited))
    sync(desk)
    assert objections(desk) == [None] * 2


def test_only_main_counts(desk):
    merged(desk, [("a", plan_text("A"))])
    desk.repo.git("switch", "-qc", "unreviewed")
    write(desk, "a", "Changed")
    write(desk, "b")
    desk.repo.commit()
    sync(desk)
    desk.add()
    changed, unmerged, planless = objections(desk)
    assert "differs from plan/a.md on main" in changed
    assert "plan/b.md is not on main" in unmerged
    assert "has no plan file" in planless


def test_a_copy_of_finished_work_is_not_trusted(desk):
    merged(desk, [("a", plan_text("A"))])
    original = items(desk)["a"]
    move(desk, "a", "closed")
    copy = desk.backend.create(ItemText(original.title, original.body, original.priority))
    assert f"shares the slug a with {original.ref}" in objection(desk.backend, copy)


def test_a_bad_plan_on_main_stops_only_its_own_item(local):
    merged(local, [("a", plan_text("A")), ("b", plan_text("B"))])
    local.push({"plan/a.md": plan_text("A", priority="soon")})
    bad, good = objections(local)
    assert (bad.startswith("On main, plan/a.md:3:"), good) == (True, None)
