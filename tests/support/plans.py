"""Plan files in a desk's checkout, and their items."""

from ratchet.delivery.model import ItemText
from tests.support.delivery import plan_text
from tests.support.run import ok


def write(desk, slug, title=None, **keys):
    return desk.repo.write(f"plan/{slug}.md", plan_text(title or f"Do {slug}", **keys))


def sync(desk, *flags):
    """What a sync did, by slug."""
    ran = ok("plan", "sync", "--json", *flags, cwd=desk.repo.path)
    return {one["slug"]: one["action"] for one in ran.json["plans"]}


def items(desk):
    return {item.slug: item for item in desk.backend.items(closed=True)}


def states(desk):
    return {slug: item.state for slug, item in items(desk).items()}


def move(desk, slug, state):
    assert desk.backend.set_state(items(desk)[slug], state)


def edit(desk, slug, **changes):
    """Change an item behind its plan's back. Returns it as it then is."""
    item = items(desk)[slug]
    words = ItemText(item.title, item.body, item.priority, item.labels)
    return desk.backend.rewrite(item, words._replace(**changes))
