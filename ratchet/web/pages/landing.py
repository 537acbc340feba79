"""Land a task from any page, and follow its progress."""

from ratchet import store
from ratchet.board import inputs
from ratchet.web import landings
from ratchet.web.routing import Done, Visit, action, page


@action("/task/{task_id}/land")
def land(visit: Visit) -> Done:
    why = inputs.text(visit.field("why"), "reason", may_be_blank=True).strip()
    with visit.caller() as caller:
        with store.reading() as db:
            task = caller.task_to_change(db, visit.params["task_id"])
        landings.start(caller, task.id, why=why or None)
    if visit.field("stay"):
        return Done(f"Landing {task.id}.")
    return Done(f"Landing {task.id}.", go=visit.url(f"/task/{task.id}"))


@page("/task/{task_id}/landing")
def progress(visit: Visit) -> str:
    run = landings.latest(visit.root, inputs.task_id(visit.params["task_id"]))
    return visit.render("landing_progress.html", run=run)
