"""The page of one task: what it is for, what it changed, and the owner's verdict on it."""

from functools import partial

from ratchet.board import flags, names, questions, reviews, tasks
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError, UsageError
from ratchet.views import diff, history, review
from ratchet.views import task as task_view
from ratchet.web import diff_files, landings, line_comments, seen
from ratchet.web.diff_files import ShownFile
from ratchet.web.routing import Done, Visit, action, page

_HISTORY_SHOWN = 200


# An edit to a file is in no log, so only drawing the page again can find it.
@page("/task/{task_id}", refresh=3)
def show(visit: Visit) -> str:
    """Render a task with its diff, and point out files that changed since the owner saw it."""
    with visit.caller() as caller:
        change, problem = _change(caller, visit.params["task_id"], visit.query.get("since", ""))
        found = review.read(caller, visit.params["task_id"], change.tree)
        task = found.view.task
        now = seen.current_mark(found.view, change.shown_tree)
        bound = seen.parse(visit.query.get("seen", ""))
        # Where there was no work to read, or there is no verdict to give, nothing is at stake.
        if bound is None or not bound.tree or found.why_no_verdict:
            bound = now
        if problem:
            now = bound
        unseen = []
        if bound.tree != now.tree:
            unseen = _files_since(caller, task.id, bound)
    options = {name: visit.query.get(name, "") for name in ("layout", "since")}
    here = partial(visit.url, f"/task/{task.id}", **options, seen=str(bound))
    return visit.render(
        "task.html",
        task=task,
        review=found,
        change=change,
        problem=problem,
        files=[diff_files.of_task_file(file) for file in change.files],
        bound=bound,
        now=now,
        unseen=unseen,
        options=options,
        here=here,
        source=partial(_address_of_file, visit, task.id, options),
        run=landings.latest(task.repo, task.id),
        events=found.view.events[::-1][:_HISTORY_SHOWN],
        summary=history.summary,
        name_of=names.short_name,
    )


@page("/task/{task_id}/file")
def folded_file(visit: Visit) -> str:
    """Draw one large file. It is looked up in the task's diff, and never read by its path."""
    with visit.caller() as caller:
        change, _ = _change(caller, visit.params["task_id"], visit.query.get("since", ""))
    wanted = (visit.query.get("file"), visit.query.get("version"))
    files = map(diff_files.of_task_file, change.files)
    file = next((file for file in files if (file.id, file.version) == wanted), None)
    return visit.render("task_file.html", file=file, split=visit.query.get("layout") == "split")


@action("/task/{task_id}/verdict")
def give_verdict(visit: Visit) -> Done:
    """Record the owner's verdict on a task, and start landing it if they asked for that."""
    verdict = visit.field("verdict")
    if verdict not in ("changes", "approve", "land"):
        raise UsageError("Choose a verdict: request changes, approve, or approve and land.")
    text = line_comments.verdict_text(visit.field("text"), visit.field("comments"))
    with visit.caller() as caller:
        view = task_view.read(caller, visit.params["task_id"])
        task_id = view.task.id
        landings.require_idle(caller.repo, task_id)
        if verdict == "changes":
            reviews.review(caller, task_id, "changes", text, as_owner=True)
            message = f"Asked for changes to {task_id}."
        else:
            _approve(visit, caller, view, text)
            message = f"Approved {task_id}."
        landings.forget(caller.repo, task_id)
        if verdict == "land":
            landings.start(caller, task_id, why=visit.field("why").strip() or None)
    return Done(message)


@action("/task/{task_id}/reply")
def reply(visit: Visit) -> Done:
    with visit.caller() as caller:
        task = questions.answer(caller, visit.params["task_id"], visit.field("text"))
    return Done(f"Answered {task.id}.")


@action("/task/{task_id}/note")
def add_note(visit: Visit) -> Done:
    with visit.caller() as caller:
        task = tasks.note(caller, visit.params["task_id"], [visit.field("text")])
    return Done(f"Added a note to {task.id}.")


def _approve(visit: Visit, caller: Caller, view: task_view.TaskView, text: str) -> None:
    """Approve the content that the form says was shown, and no other."""
    task_id = view.task.id
    accept = visit.fields("accept")
    bound = seen.parse(visit.field("seen"))
    if bound is None or not bound.tree:
        raise RatchetError(f"No work of {task_id} was shown. Reload the page, and read it first.")
    if bound.terms != seen.current_mark(view, bound.tree).terms:
        raise reviews.ContentChanged(task_id, ["its checklist or its flags"], None)
    still_open = [flag for flag in view.flags if flag.is_open and flag.id not in accept]
    if still_open and visit.field("verdict") == "land":
        raise RatchetError(flags.how_to_accept(task_id, still_open))
    reviews.review(
        caller, task_id, "approve", text, as_owner=True, accept=accept, expected_tree=bound.tree
    )


def _change(caller: Caller, task_id: str, since: str) -> tuple[diff.TaskDiff, str]:
    """Return a task's diff, or an empty one and the reason. The rest of the page needs none."""
    try:
        return diff.read(caller, task_id, since_review=since == "review"), ""
    except RatchetError as error:
        task, _ = tasks.history(caller, task_id, last=1)
        return diff.TaskDiff(task, None, None, [], None), str(error)


def _files_since(caller: Caller, task_id: str, bound: seen.Seen) -> list[ShownFile]:
    """Return what has changed since the reviewer was shown the work, if that can be told."""
    if not bound.was_shown(task_id):
        return []
    try:
        change = diff.read(caller, task_id, since_tree=bound.tree)
    except RatchetError:
        return []
    return [diff_files.of_task_file(file) for file in change.files]


def _address_of_file(visit: Visit, task_id: str, options: dict[str, str], file: ShownFile) -> str:
    return visit.url(f"/task/{task_id}/file", file=file.id, version=file.version, **options)
