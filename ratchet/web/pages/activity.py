"""Sessions and the herd, checkpoints with their diffs, and restoring one."""

from ratchet import clock
from ratchet.board import names
from ratchet.delivery.arguments import item_number
from ratchet.delivery.herd import retries
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import count, one_line, some
from ratchet.undo import diffs, history, news, restoring, settling
from ratchet.undo.trees import Tree
from ratchet.views import activity, inbox
from ratchet.web.diff_files import ShownFile
from ratchet.web.routing import Done, Visit, action, page

_PAGE_SIZE = 25
_MAX_DIGITS = 18


# Checkpoints and transcripts are outside the log, so no event says that they have changed.
@page("/activity", refresh=2)
def show(visit: Visit) -> str:
    """Render the activity page: who is working, and one page of a checkout's checkpoints."""
    with visit.caller() as caller:
        view = activity.read(caller)
        escalations = inbox.escalations(caller)
        checkouts = activity.checkouts(caller)
    tree = next(iter(checkouts), None)
    if visit.query.get("checkout"):
        tree = _tree(visit)
    entries = []
    if tree:
        entries = history.entries(tree)
    if visit.query.get("before"):
        before = _number(visit.query["before"])
        entries = [entry for entry in entries if entry.id < before]
    return visit.render(
        "activity.html",
        view=view,
        escalations=escalations,
        checkouts=checkouts,
        tree=tree,
        entries=entries[:_PAGE_SIZE],
        has_older=len(entries) > _PAGE_SIZE,
        name_of=names.short_name,
        stamp=clock.stamp,
    )


@action("/herd/retry")
def retry(visit: Visit) -> Done:
    with visit.caller() as caller:
        return Done(retries.ask(caller, item_number(visit.field("item"))))


@page("/activity/checkpoint/{number}")
def checkpoint(visit: Visit) -> str:
    tree = _tree(visit)
    step = diffs.of_step(tree, _number(visit.params["number"]))
    earlier = [each.id for each in history.checkpoints(tree) if each.id < step.entry.id]
    return visit.render(
        "checkpoint.html",
        tree=tree,
        entry=step.entry,
        files=[ShownFile(file.path, file.change, file.patch, file.note) for file in step.files],
        previous=max(earlier, default=None),
        name_of=names.short_name,
        stamp=clock.stamp,
    )


@page("/activity/checkpoint/{number}/restore")
def confirm(visit: Visit) -> str:
    tree = _tree(visit)
    plan = restoring.restore(tree, to=_number(visit.params["number"]), dry_run=True)
    return visit.render("checkpoint_restore.html", tree=tree, plan=plan)


@action("/activity/checkpoint/{number}/restore")
def restore(visit: Visit) -> Done:
    """Return a checkout to a checkpoint, and tell its sessions which files changed."""
    tree = _tree(visit)
    settling.settle(tree.root)
    result = restoring.restore(tree, to=_number(visit.params["number"]))
    news.tell_sessions(tree, result.files)
    if result.failed:
        raise RatchetError(
            f"{count(len(result.failed), 'path')} could not be written. "
            "Remove the cause, and restore again.",
            detail="\n".join(f"{path}: {why}" for path, why in result.failed.items()),
        )
    message = f"Returned to checkpoint {result.returned_to}: {count(len(result.files), 'file')}."
    if result.left:
        message += f" Left alone: {some(list(result.left), 3)}."
    if result.saved_as is not None:
        message += f" To reverse this, restore checkpoint {result.saved_as}."
    return Done(message, go=visit.url("/activity", checkout=tree.root))


def _tree(visit: Visit) -> Tree:
    with visit.caller() as caller:
        return activity.checkout(caller, visit.query.get("checkout", caller.repo))


def _number(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > _MAX_DIGITS:
        raise UsageError(f"{one_line(typed, 40)!r} is not a checkpoint. Choose one under Activity.")
    return int(typed)
