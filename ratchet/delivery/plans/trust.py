"""Whether an item says only what was reviewed, so that an agent may be handed it unattended."""

from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import UNSTARTED, Item, blockers_in
from ratchet.delivery.plans import wording
from ratchet.delivery.plans.front_matter import BadPlan
from ratchet.delivery.plans.plan import located, parse, path_of
from ratchet.files import text
from ratchet.vcs import git


def objection(backend: Backend, item: Item) -> str | None:
    """Why not, with the next step. It judges the text in `item`: give the agent that very text."""
    if not (slug := item.slug):
        return f"{item.ref} has no plan file. Write one, or work on the item by hand."
    everything = backend.items(closed=True)
    if others := [one.ref for one in everything if one.slug == slug and one.number != item.number]:
        return (
            f"{item.ref} shares the slug {slug} with {text.some(others)}. "
            "Remove the plan-id line from each copy."
        )
    main, path = backend.caller.config.repo.default_branch, path_of(slug)
    stored = git.run(backend.caller.repo, "cat-file", "blob", f"{fresh_main(backend)}:{path}")
    if not stored.ok:
        return f"{path} is not on {main}. Have it reviewed and merged."
    try:
        plan, _ = parse(slug, stored.stdout)
    except BadPlan as error:
        return f"On {main}, {located(slug, error.line, str(error))}"
    # Who held a lock at the last sync is in no file, and a line that names a number asks nothing.
    behind = blockers_in(item.body) if plan.locks else ()
    words = wording.of(plan, wording.by_slug(everything), behind=behind)
    if changed := [part for part in wording.differences(item, words) if part in ("title", "body")]:
        # A sync edits no item that has been started.
        first = "Run" if item.state in UNSTARTED else "Requeue it and run"
        return (
            f"{item.ref} differs from {path} on {main} in its {' and '.join(changed)}. "
            f"{first} `ratchet plan sync` on {main}, or have the change merged into the plan."
        )
    return None
