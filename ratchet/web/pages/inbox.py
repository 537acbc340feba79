"""The home page: what needs the person in all repos, and the actions that deal with it."""

from ratchet import home
from ratchet.board import moves, names, questions
from ratchet.board.landing import tasks as landing
from ratchet.board.landing.results import Landed
from ratchet.errors import RatchetError
from ratchet.guard import blocks
from ratchet.web import changes
from ratchet.web.routing import Done, Visit, action, page

_MOST_SHOWN = 100


@page("/", refresh=5)
def show(visit: Visit) -> str:
    items = changes.inbox_items()
    kind = visit.query.get("kind")
    chosen = [item for item in items if kind in (None, item.kind)]
    return visit.render(
        "inbox.html",
        items=items,
        kind=kind,
        shown=chosen[:_MOST_SHOWN],
        left_out=len(chosen[_MOST_SHOWN:]),
        short_key=home.key,
        session_name=names.of,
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


@action("/inbox/land")
def land(visit: Visit) -> Done:
    with visit.caller() as caller:
        (outcome,) = landing.land(caller, [visit.field("task")], why=visit.field("why") or None)
    if outcome.error:
        raise outcome.error
    assert isinstance(outcome.result, Landed)
    landed = f"{outcome.task.id} landed on {outcome.result.base} at {outcome.result.commit[:12]}."
    return Done("\n".join([landed, *outcome.notes]))
