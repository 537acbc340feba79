"""Checklist proofs: an item with a command is ticked only by ratchet's own passing run of it."""

import os

from ratchet import store
from ratchet.board import inputs, worktrees
from ratchet.errors import RatchetError, UsageError
from ratchet.store import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ratchet.board.caller import Caller
    from ratchet.store.events import Event
    from ratchet.store.tasks import Task, TaskItem
    from ratchet.vcs.checkout import Checkout

PASSED = "passed"
STALE = "stale"
FAILED = "failed"
NOT_RUN = "not run"
_INSTALLED_FOLDERS = (".venv", "venv", "node_modules")


def parse_proofs(typed: "Sequence[str]", item_count: int) -> dict[int, str]:
    """Return the commands of `N=COMMAND` arguments, by item number."""
    commands: dict[int, str] = {}
    for argument in typed:
        number, equals, command = (piece.strip() for piece in argument.partition("="))
        if not (equals and number.isdecimal() and len(number) < 10):
            raise UsageError(f"--proof {argument[:40]!r} names no item. Write it as 1='make test'.")
        n = int(number)
        if not 1 <= n <= item_count:
            raise UsageError(f"--proof {n}: there is no item {n}. Add one with -c ITEM.")
        if n in commands:
            raise UsageError(f"Item {n} has two proofs. Join the commands with &&.")
        commands[n] = inputs.text(command, "proof")
    return commands


def require_allowed(caller: "Caller", command: str, folder: str) -> None:
    """Refuse to set a proof that the guard would stop."""
    from ratchet.board import runner

    runner.ask_guard(caller, command, folder, to_run=False)


def current_content(task: "Task", history: "list[Event]", *, keep: bool = True) -> str | None:
    """Return the hash of the task's checkout or, if that is gone, the last one recorded."""
    found = worktrees.checkout_of(task)
    if found:
        from ratchet.vcs import content

        return content.tree_hash(found, keep=keep)
    return last_content(history)


def last_content(history: "list[Event]") -> str | None:
    """Return the latest hash of the task's files that an event recorded."""
    for event in reversed(history):
        if event.kind in ("task.status", "task.review", "task.content", "proof.run"):
            content = event.data.get("content")
            if content:
                return content
    return None


def state(item: "TaskItem", history: "list[Event]", content: str | None) -> str:
    """Return what the latest run of the item's command says of this content."""
    for event in reversed(history):
        if event.kind == "proof.run" and event.data["command"] == item.proof:
            if event.data["exit_code"] or event.data["timed_out"]:
                return FAILED
            if event.data["content"] == content:
                return PASSED
            return STALE
    return NOT_RUN


def states(task: "Task") -> dict[int, str]:
    """Return the state of each proof, by item number. A done task's are as when it closed."""
    items = [item for item in task.checklist if item.proof]
    if not items:
        return {}
    with store.reading() as db:
        history = events.about(db, task.repo, task.id)
    if not any(event.kind == "proof.run" for event in history):
        return {item.n: NOT_RUN for item in items}
    if task.status == "done":
        content = last_content(history)
    else:
        content = current_content(task, history, keep=False)
    return {item.n: state(item, history, content) for item in items}


def prove(caller: "Caller", task: "Task", items: "Sequence[TaskItem]") -> list[str]:
    """Run and record the items' proofs, and refuse at the first that fails.

    Returns the files that the runs themselves changed, which leave them stale.
    """
    from ratchet.board.run_logs import ProofLog
    from ratchet.board.runner import Origin, Runner
    from ratchet.proof import NOT_FOUND
    from ratchet.vcs import content

    found = worktrees.checkout_of(task)
    if found is None:
        raise RatchetError(
            f"{task.id}'s proofs cannot run: its worktree is gone. Make it again with "
            f"`ratchet task claim {task.id} --worktree`, or name "
            f"another with `ratchet task edit {task.id} --worktree PATH`."
        )
    by_command = {item.proof: item for item in reversed(items) if item.proof}
    runner = Runner(caller, found.root, Origin.ARGUMENT, caller.config.proofs.timeout_s)
    for command in by_command:
        runner.require_allowed(command)
    first = seen = runner.tree_hash()
    for command, item in sorted(by_command.items(), key=lambda pair: pair[1].n):
        run = runner.run(command, content=seen, record=ProofLog(caller, task, item.n).add)
        if not run.passed:
            cause = ""
            if run.exit_code == NOT_FOUND:
                cause = _not_installed(found)
            raise RatchetError(
                f"{task.id} item {item.n} is not proven: `{command[:200]}` {run.ending} in "
                f"{found.root}.{cause} Fix that, then run `ratchet task check {task.id} {item.n}`.",
                detail=run.tail,
            )
        seen = runner.tree_hash()
    if seen == first:
        return []
    return content.changed_files(found, first, seen)


def _not_installed(found: "Checkout") -> str:
    """Return a hint if the worktree lacks a dependency folder that the main checkout has."""
    for name in _INSTALLED_FOLDERS:
        if os.path.isdir(f"{found.main}/{name}") and not os.path.isdir(f"{found.root}/{name}"):
            return f" This worktree has no {name} of its own, so nothing is installed in it."
    return ""
