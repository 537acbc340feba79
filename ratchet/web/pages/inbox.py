"""The home page: what needs the person in all repos, and the actions that deal with it."""

from functools import partial

from ratchet import home
from ratchet.board import budgets, moves, names, questions
from ratchet.errors import RatchetError
from ratchet.guard import blocks
from ratchet.views import diff, herd, review
from ratchet.views.inbox import InboxItem
from ratchet.web import changes, diff_files, landings, seen
from ratchet.web.routing import Done, Visit, action, page

_MOST_SHOWN = 100


@page("/", refresh=5)
def show(visit: Visit) -> str:
    """Render the inbox of all repos, or only its items of the kind that the address gives."""
    items = changes.inbox_items()
    kind = visit.query.get("kind")
    chosen = [item for item in items if kind in (None, item.kind)]
    return visit.render(
        "inbox.html",
        items=items,
        kind=kind,
        shown=chosen[:_MOST_SHOWN],
        left_out=len(chosen[_MOST_SHOWN:]),
        item_id=_item_id,
        review_panel=partial(_review_panel, visit),
        landings=landings.unfinished(),
        herds=herd.running_in(visit.repos),
        session_name=names.short_name,
    )


@action("/inbox/answer")
def answer(visit: Visit) -> Done:
    with visit.caller() as caller:
        task = questions.answer(caller, visit.field("task"), visit.field("text"))
    return Done(f"Answered {task.id}.")


@action("/inbox/allow")
def allow(visit: Visit) -> Done:
    number = visit.field("block")
    if not number.isdecimal():
        raise RatchetError("Give a block's number. `ratchet guardrails log` lists them.")
    blocks.allow(int(number))
    return Done(f"That call may run once, within {blocks.ALLOW_SECONDS // 60} minutes.")


@action("/inbox/requeue")
def requeue(visit: Visit) -> Done:
    with visit.caller() as caller:
        moved = moves.move(caller, visit.field("task"), "ready")
    return Done(f"{moved.task.id} is back in the queue.")


@action("/inbox/budget")
def raise_budget(visit: Visit) -> Done:
    usd = budgets.parse_amount(visit.field("usd"))
    with visit.caller() as caller:
        if visit.field("task"):
            name = budgets.change_for_task(caller, visit.field("task"), usd).id
        else:
            name = names.short_name(budgets.set_for_session(caller, visit.field("session"), usd))
    return Done(f"{name} has {budgets.describe(usd)}.")


@action("/inbox/dismiss")
def dismiss_landing(visit: Visit) -> Done:
    landings.forget(str(visit.root), visit.field("task"))
    return Done("")


def _item_id(item: InboxItem) -> str:
    return home.key(item.repo, item.key)


def _review_panel(visit: Visit, item: InboxItem) -> dict[str, object]:
    """Return what a review in place shows, with the mark that binds an approval to it."""
    assert item.task
    try:
        with visit.caller(item.repo) as caller:
            change = diff.read(caller, item.task)
            found = review.read(caller, item.task, change.tree)
    except RatchetError as error:
        return {"problem": str(error)}

    def source(file: diff_files.ShownFile) -> str:
        path = f"/task/{item.task}/file"
        return visit.url(path, repo=item.repo, file=file.id, version=file.version)

    return {
        "problem": None,
        "review": found,
        "files": [diff_files.of_task_file(file) for file in change.files],
        "source": source,
        "seen": str(seen.current_mark(found.view, change.shown_tree)),
    }
