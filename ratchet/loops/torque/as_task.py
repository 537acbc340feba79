"""Putting a run's branch in review as a task, so that it lands as any other work does."""

from ratchet import store
from ratchet.board import moves, tasks, worktrees
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.loops.runs import Run
from ratchet.loops.torque import logbook
from ratchet.store.tasks import Task
from ratchet.vcs import branches, git


def task_of(caller: Caller, run: Run) -> Task | None:
    """Return the task that was made for this run, unless it has been cancelled."""
    for note in reversed(run.notes):
        if note["kind"] == "tightened" and "task" in note:
            with store.reading() as db:
                task = caller.task(db, note["task"])
            return None if task.status == "cancelled" else task
    return None


def submit(caller: Caller, run: Run) -> Task:
    """Put the run in review, and return its task. After a failure, it goes on with the same one."""
    task = task_of(caller, run) or _create(caller, run)
    if task.status in ("review", "done"):
        return task
    if task.worktree is None:
        _bind(caller, run, task)
    moves.claim(caller, task.id, worktree="")
    tasks.tick(caller, task.id, [item.n for item in task.checklist], done=True)
    return moves.move(caller, task.id, "review").task


def _create(caller: Caller, run: Run) -> Task:
    branch = run.settings["branch"] or ""
    if run.settings["destination"] != "branch":
        raise RatchetError(f"The clicks are on {branch} already. Leave --task out.")
    folder = branches.checkout_of(caller.repo, branch)
    if folder:
        raise RatchetError(
            f"{branch} is checked out in {folder}, and the task needs it for its own worktree. "
            "Switch to another branch there, and run the command again."
        )
    command = run.settings["test_command"]
    for click in run.kept:
        command = click.get("test_command", command)
    proof_commands = {1: command} if command else None
    draft = tasks.Draft(
        logbook.title(run),
        body="\n".join(logbook.as_text(run)),
        checklist=["The tests pass"],
        proof_commands=proof_commands,
        ready=True,
    )
    [task] = tasks.create(caller, [draft])
    run.note("tightened", task=task.id)
    return task


def _bind(caller: Caller, run: Run, task: Task) -> None:
    """Give the task a worktree of the run's branch. It lands where the run started."""
    branch = run.settings["branch"] or ""
    base = run.settings["started_on"]
    if not (base and git.has_branch(caller.repo, base)):
        base = caller.config.repo.default_branch
    root = worktrees.path_for(caller, task.id)
    if branches.checkout_of(caller.repo, branch) != root:
        worktrees.add(caller, root, branch, branch)
    with store.writing() as db:
        caller.record(db, "task.bound", task, worktree=root, branch=branch, base=base)
