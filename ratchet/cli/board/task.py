"""`ratchet task …`"""

from importlib import import_module

import click

from ratchet.board import approved_plans, feedback, inputs, moves, proofs, tasks, worktrees
from ratchet.board.caller import Caller
from ratchet.cli import output
from ratchet.cli.base import Group, TextCommand, flag, json_option, text_argument, text_arguments
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller, warn_of_lost_board
from ratchet.errors import RatchetError
from ratchet.files.text import one_line, some
from ratchet.store.tasks import Task
from ratchet.views import task as task_view

_STATUS = click.Choice(moves.STATUSES, case_sensitive=False)
_SHOWN = click.Choice((*moves.STATUSES, "unmerged"), case_sensitive=False)
_task_id = click.argument("task_id", metavar="ID")
_numbers = click.argument("numbers", metavar="N...", type=int, nargs=-1, required=True)
_why = click.option(
    "--why", metavar="TEXT", help="The reason. A task with no checklist needs one to be done."
)
_unreviewed = click.option(
    "--unreviewed", is_flag=True, help="Mark it done without an approval. Agents may not do this."
)
# The rarer commands, which load only when they are named.
_LAZY_COMMANDS = {
    "ask": ("task_ask", "ask"),
    "answer": ("task_ask", "answer"),
    "plan": ("task_plan", "plan"),
    "edit": ("task_edit", "edit"),
    "diff": ("task_diff", "diff"),
    "review": ("task_review", "review"),
    "land": ("task_land", "land"),
    "search": ("task_search", "search"),
    "import": ("task_import", "import_tasks"),
}
# What other trackers call things.
_OTHER_WORDS = {
    ("add", "create"): "Run `ratchet task new TITLE`.",
    ("start", "take"): "Run `ratchet task claim ID`.",
    ("done", "close", "finish", "complete"): "Run `ratchet task status ID done`.",
    ("move", "block", "reopen", "release"): "Run `ratchet task status ID STATUS`.",
    ("approve", "reject"): "Run `ratchet task review ID approve|changes TEXT`.",
    ("delete", "remove", "rm", "drop"): (
        "Tasks are never deleted. Run `ratchet task cancel ID --why TEXT`, or archive it if done."
    ),
}


class _TaskGroup(Group):
    def advice(self, ctx: click.Context, typed: str) -> str:
        known = (advice for words, advice in _OTHER_WORDS.items() if typed in words)
        return next(known, None) or super().advice(ctx, typed)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_LAZY_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _LAZY_COMMANDS:
            return self.commands.get(cmd_name)
        module, name = _LAZY_COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), name)
        return command


@click.group(cls=_TaskGroup, example="ratchet task claim --next")
def task() -> None:
    """Create, claim, check and hand off tasks.

    An ID is T-0001, t-1 or 1. Any TEXT may be - for standard input.

    The owner is you, the person in charge of the agents. A proof is a command that must succeed
    before a checklist item can be checked.
    """


@task.command(
    cls=TextCommand, example="ratchet task new 'Port the parser' -c 'tests green' -c 'docs' --ready"
)
@click.argument("title")
@click.option(
    "-c", "--check", "items", metavar="ITEM", multiple=True, help="Add this item to its checklist."
)
@click.option("--body", metavar="TEXT", default="", help="What a stranger would need to know.")
@click.option(
    "-p",
    "--priority",
    metavar="N",
    type=int,
    default=tasks.DEFAULT_PRIORITY,
    help="1 is the highest and 4 the lowest; 3 if not given.",
)
@click.option("--tag", "tags", metavar="T", multiple=True, help="Give it this tag.")
@click.option("--parent", metavar="ID", help="The task that this is a part of.")
@click.option("--after", metavar="ID", multiple=True, help="A task that must be done first.")
@click.option(
    "--proof",
    "typed_proofs",
    metavar="N=COMMAND",
    multiple=True,
    help="A command that must succeed before checklist item N can be checked.",
)
@click.option("--budget", metavar="USD", help="Warn at 80% of this cost, and ask at 100%.")
@click.option("--plan", is_flag=True, help="Attach the plan that was just approved in plan mode.")
@click.option("--ready", is_flag=True, help="Start in ready, not in backlog.")
@click.option("--claim", "take", is_flag=True, help="Also take it, and put it in progress.")
@click.option("--worktree", is_flag=True, help="Also claim it in a worktree, and print the path.")
@json_option
def new(
    title: str,
    items: tuple[str, ...],
    body: str,
    priority: int,
    tags: tuple[str, ...],
    parent: str | None,
    after: tuple[str, ...],
    typed_proofs: tuple[str, ...],
    budget: str | None,
    plan: bool,
    ready: bool,
    take: bool,
    worktree: bool,
) -> None:
    """Put a task on the board. -c, --tag, --after and --proof can be repeated."""
    caller = current_caller()
    title, body, *checklist = text_arguments(title, body, *items)
    draft = tasks.Draft(
        title,
        body=body,
        checklist=checklist,
        priority=priority,
        tags=tags,
        parent=parent,
        after=after,
        proof_commands=proofs.parse_proofs(typed_proofs, len(checklist)),
        ready=ready,
        budget=budget,
    )
    if plan:
        approved_plans.waiting(caller.session)  # If there is none, no task is made.
    [created] = tasks.create(caller, [draft])
    if plan:
        approved_plans.attach(caller, created.id)
    if take or worktree:
        _show_claim(moves.claim_new(caller, created, worktree=worktree))
    else:
        output.show(task_text.headline(created), created.as_json())


@task.command("list", example="ratchet task list --ready --limit 5")
@click.option("--mine", is_flag=True, help="Only this session's tasks.")
@click.option(
    "--status",
    "statuses",
    type=_SHOWN,
    metavar="S",
    multiple=True,
    help="Only tasks in this status, such as ready or review. Repeatable.",
)
@click.option("--ready", is_flag=True, help="Only what can be started now, most urgent first.")
@click.option("--tag", "tags", metavar="T", multiple=True, help="Only tasks with this tag.")
@click.option("--archived", is_flag=True, help="List the archived tasks instead.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="List at most this many.")
@json_option
def list_tasks(
    mine: bool,
    statuses: tuple[str, ...],
    ready: bool,
    tags: tuple[str, ...],
    archived: bool,
    limit: int | None,
) -> None:
    """List this repo's tasks, oldest first. Cancelled ones need --status cancelled."""
    found = tasks.listing(
        current_caller(),
        mine=mine,
        statuses=statuses,
        tags=tags,
        ready=ready,
        archived=archived,
        limit=limit,
    )
    data = None
    if flag("json"):
        data = [each.as_json() for each in found]
    output.show(map(task_text.row, found), data)
    if not found and data is None:
        output.warn("No tasks to list.")
    if not found:
        warn_of_lost_board()


@task.command(example="ratchet task show T-0001")
@_task_id
@click.option(
    "--events",
    "all_events",
    is_flag=True,
    help="Show the whole history, not only the last ten events.",
)
@json_option
def show(task_id: str, all_events: bool) -> None:
    """Show a task, its last handoff and its history."""
    view = task_view.read(current_caller(), task_id, all_events=all_events or bool(flag("json")))
    output.show(task_text.details(view), view.as_json())


@task.command(example="ratchet task claim T-0001 --worktree\nratchet task claim --next")
@click.argument("task_id", metavar="[ID]", required=False)
@click.option("--next", "take_next", is_flag=True, help="Take the most urgent task that is ready.")
@click.option(
    "--worktree",
    metavar="[PATH]",
    is_flag=False,
    flag_value="",
    help="Work in the git worktree at PATH, the one you are in, or a new one. Print its path.",
)
@click.option(
    "--base",
    metavar="REF",
    help="Start the worktree from REF. If that is a branch, the work is merged into it.",
)
@json_option
def claim(task_id: str | None, take_next: bool, worktree: str | None, base: str | None) -> None:
    """Take a task and put it in progress."""
    if task_id is None and not take_next and worktree:  # `claim --worktree T-0001`
        task_id = inputs.task_id(worktree)
        worktree = ""
        click.get_current_context().params["task_id"] = task_id
    if take_next == (task_id is not None):
        raise click.UsageError("Give either an ID or --next.", click.get_current_context())
    move = moves.claim(current_caller(), task_id, worktree=worktree, base=base)
    _show_claim(move)


def _show_claim(move: moves.MoveResult) -> None:
    lines = task_text.moved(move) + task_text.handoff(move.task)
    if approved_plans.of_task(move.task):
        lines.append(f"It has an approved plan: read `ratchet task show {move.task.id}`.")
    outstanding = feedback.of_task(move.task)
    lines += task_text.feedback(outstanding)
    if move.task.worktree and not worktrees.is_gone(move.task):
        lines.append(move.task.worktree)
    _warn_of_notices(move)
    output.show(lines, move.task.as_json() | feedback.json_field(outstanding))


@task.command(example="ratchet task check T-0001 1 2")
@_task_id
@_numbers
@json_option
def check(task_id: str, numbers: tuple[int, ...]) -> None:
    """Mark checklist items N as done. If one has a proof command, that must pass first."""
    _set_checked(task_id, numbers, done=True)


@task.command(example="ratchet task uncheck T-0001 2")
@_task_id
@_numbers
@json_option
def uncheck(task_id: str, numbers: tuple[int, ...]) -> None:
    """Mark checklist items N as not done."""
    _set_checked(task_id, numbers, done=False)


@task.command(
    cls=TextCommand, example="ratchet task note T-0001 'The lexer drops a trailing comment'"
)
@_task_id
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@click.option(
    "--as-owner",
    is_flag=True,
    help="Send the note to the task's agent, as coming from you. Agents may not.",
)
@json_option
def note(task_id: str, texts: tuple[str, ...], as_owner: bool) -> None:
    """Record findings or decisions, one note for each TEXT."""
    noted = tasks.note(current_caller(), task_id, text_arguments(*texts), as_owner=as_owner)
    what = "note" if len(texts) == 1 else f"{len(texts)} notes"
    output.show(f"{noted.id} {what} recorded", noted.as_json())


@task.command(
    cls=TextCommand,
    example="ratchet task handoff T-0001 'Lexer ported. Next: errors.' --status ready",
)
@_task_id
@click.argument("text")
@click.option(
    "--status",
    "to",
    type=_STATUS,
    metavar="S",
    help="Then move the task to this status, such as ready or review.",
)
@_why
@_unreviewed
@json_option
def handoff(task_id: str, text: str, to: str | None, why: str | None, unreviewed: bool) -> None:
    """Tell the next session where the work stands."""
    if why is not None and to is None:
        raise click.UsageError("--why needs --status.", click.get_current_context())
    _require_done(to, unreviewed)
    caller = current_caller()
    text, reason = text_arguments(text, why or "")
    latest = tasks.hand_off(caller, task_id, text)
    lines = [f"{latest.id} handoff recorded"]
    if why is not None:
        why = reason
    if to:
        try:
            move = moves.move(
                caller, latest.id, to, why=why, unreviewed=unreviewed, try_proofs=True
            )
        except RatchetError:
            output.show(lines, latest.as_json())
            raise
        _warn_of_notices(move)
        latest = move.task
        lines += task_text.moved(move)
    output.show(lines, latest.as_json())
    if to:
        _warn_of_loose_end(caller, latest)


@task.command(example="ratchet task status T-0001 blocked --why 'Waiting for the API key'")
@_task_id
@click.argument("to", metavar="STATUS", type=_STATUS)
@_why
@_unreviewed
@json_option
def status(task_id: str, to: str, why: str | None, unreviewed: bool) -> None:
    """Move a task to another status.

    STATUS is backlog, ready, in_progress, blocked, review, done or cancelled.
    """
    _require_done(to, unreviewed)
    caller = current_caller()
    if why:
        why = text_argument(why)
    move = moves.move(caller, task_id, to, why=why, unreviewed=unreviewed, try_proofs=True)
    _warn_of_notices(move)
    output.show(task_text.moved(move), move.task.as_json())
    _warn_of_loose_end(caller, move.task)


@task.command(example="ratchet task cancel T-0002 --why 'Duplicate of T-0001'")
@_task_id
@click.option("--why", metavar="TEXT", required=True, help="The reason.")
@json_option
def cancel(task_id: str, why: str) -> None:
    """Drop an unfinished task. It never counts as done.

    The tasks that come after it go on waiting, and are named.
    """
    move = moves.cancel(current_caller(), task_id, text_argument(why))
    waiting = [each.id for each in move.waiting]
    output.show(task_text.moved(move), move.task.as_json() | {"waiting": waiting})
    if move.task.worktree and worktrees.checkout_of(move.task):
        output.warn(f"ratchet: its worktree is left as it is, at {one_line(move.task.worktree)}.")


@task.command(example="ratchet task archive T-0001")
@_task_id
@json_option
def archive(task_id: str) -> None:
    """Take a done or cancelled task off the list. Its history stays."""
    archived = tasks.archive(current_caller(), task_id)
    output.show(f"{archived.id} archived", archived.as_json())


@task.command(example="ratchet task restore T-0001")
@_task_id
@json_option
def restore(task_id: str) -> None:
    """Bring an archived task back."""
    restored = tasks.restore(current_caller(), task_id)
    output.show(f"{restored.id} restored", restored.as_json())


def _set_checked(task_id: str, numbers: tuple[int, ...], *, done: bool) -> None:
    steps, changed = tasks.tick(current_caller(), task_id, numbers, done=done)
    output.show([task_text.ticked(after, n) for n, after in steps], steps[-1][1].as_json())
    if changed:
        output.warn(
            f"ratchet: the proof itself changed {one_line(some(changed))}, so it is already stale. "
            "Have git ignore what it writes."
        )


def _require_done(to: str | None, unreviewed: bool) -> None:
    if unreviewed and to != "done":
        raise click.UsageError(
            "--unreviewed is for a move to done. Leave it out.", click.get_current_context()
        )


def _warn_of_loose_end(caller: Caller, moved: Task) -> None:
    if moved.shown_status == "unmerged":
        output.warn(f"ratchet: {moved.id} shows as unmerged until its base branch has the work.")
    if moved.status != "done":
        return
    from ratchet.board.worktrees import bases

    advice = bases.cleanup_advice(caller, moved)
    if advice:
        output.warn(f"ratchet: {one_line(advice)}")


def _warn_of_notices(move: moves.MoveResult) -> None:
    for notice in move.notices:
        output.warn(f"ratchet: {notice}")
