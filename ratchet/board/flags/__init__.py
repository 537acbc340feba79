"""Review flags: what in a task's change and history deserves a reviewer's suspicion."""

from ratchet import store
from ratchet.board import changes, worktrees
from ratchet.board.caller import Caller
from ratchet.board.flags import criteria, model, outside
from ratchet.board.flags.model import Finding, Flag
from ratchet.errors import RatchetError
from ratchet.store import events
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs.checkout import Checkout

__all__ = ["Flag", "how_to_accept", "of_task", "require_accepted"]


def of_task(
    caller: Caller, task: Task, history: list[Event] | None = None, *, quick: bool = False
) -> list[Flag]:
    """Return a task's flags, accepted or not. `history` is all of its events, if they are at hand.

    This runs git, so no transaction may be open. `quick` trusts `git status` when it says that
    nothing has changed. Git can be told to overlook a file, so no gate passes it.
    """
    if history is None:
        with store.reading() as db:
            history = events.about(db, task.repo, task.id)
    try:
        of_files = _of_files(caller, task, history, quick=quick)
    except RatchetError:
        if not quick:
            raise
        # A task can still be shown where git refuses to work. A verdict or a landing says why.
        of_files = _last_recorded(history)
    flags = [
        *of_files,
        *model.flag_for(model.CRITERIA_CHANGED, criteria.findings(task, history)),
        *model.flag_for(model.PROOF_OUTSIDE, outside.findings(task)),
        *model.flag_for(model.PROOF_PASSES_ON_BASE, _passing_on_base(task, history)),
    ]
    if not flags:
        return []
    from ratchet.board.flags import acceptance

    return acceptance.marked(flags, history)


def require_accepted(caller: Caller, task: Task, history: list[Event] | None = None) -> None:
    """Refuse a task that has an open flag, and name the command that accepts it."""
    still_open = [flag for flag in of_task(caller, task, history) if flag.is_open]
    if still_open:
        raise RatchetError(
            how_to_accept(task.id, still_open, to_owner=caller.is_at_terminal),
            detail="\n".join(flag.line for flag in still_open),
        )


def how_to_accept(task_id: str, still_open: list[Flag], *, to_owner: bool = False) -> str:
    """Return the sentences that name a task's open flags and say what to do about them."""
    from ratchet.board.flags import acceptance

    names = ", ".join(flag.id for flag in still_open)
    advice = (
        f"{task_id} has open review flags: {names}. Undo what raised them, or have the reviewer "
        f"run `{acceptance.command(task_id, still_open)}`."
    )
    if to_owner:
        advice += " To accept them yourself, add --as-owner."
    return advice


def _of_files(caller: Caller, task: Task, history: list[Event], *, quick: bool) -> list[Flag]:
    """Return the flags that the task's files raise. A done task has those of its last verdict."""
    if task.status == "done":
        return _last_recorded(history)
    found = worktrees.checkout_of(task)
    if found is None:
        return _of_branch(caller, task, history)
    base = changes.base(caller, found, history)
    if base is None:
        return []
    if not found.is_linked:
        base = _fork_of_side_branch(caller, found, history) or base
    if found.is_linked and _was_merged(found, base, history):
        return _last_recorded(history)
    from ratchet.vcs import git

    if quick and found.head() == base and not git.uncommitted_files(found.root):
        return []
    from ratchet.board.flags import files

    return files.flags(found, base, proofs=_proofs(task))


def _of_branch(caller: Caller, task: Task, history: list[Event]) -> list[Flag]:
    """Return the flags of the commits that a task whose worktree is gone would land."""
    from ratchet.board.flags import files
    from ratchet.board.worktrees import bases

    _, head = bases.last_known(caller, task, history)
    if head is None:
        return _last_recorded(history)
    from ratchet.vcs import git

    fork = git.merge_base(task.repo, head, f"refs/heads/{bases.base_in(caller, history)}")
    if fork is None or fork == head:
        return _last_recorded(history)
    return files.flags(caller.checkout, fork, head, proofs=_proofs(task))


def _fork_of_side_branch(caller: Caller, found: Checkout, history: list[Event]) -> str | None:
    """Return where the checkout's branch left the base, if it has commits of its own.

    Those would all land, whether they were made before the claim or after it.
    """
    from ratchet.board.worktrees import bases

    branch = bases.base_in(caller, history)
    if found.branch() == branch:
        return None
    from ratchet.vcs import forks

    fork = forks.fork_point(found, branch)
    if fork != found.head():
        return fork
    return None


def _proofs(task: Task) -> list[str]:
    return [item.proof for item in task.checklist if item.proof]


def _was_merged(found: Checkout, base: str, history: list[Event]) -> bool:
    """Return whether the reviewed commits have reached the base, which leaves no difference."""
    from ratchet.vcs import git

    for event in reversed(changes.since_claim(history)):
        if event.kind != "task.review":
            continue
        head = event.data["head"]
        if not head or not event.data.get("flags") or found.head() != base:
            return False
        has_moved = event.data["base"] != base
        return (
            has_moved
            and git.is_ancestor(found.root, head, base)
            and not git.uncommitted_files(found.root)
        )
    return False


def _passing_on_base(task: Task, history: list[Event]) -> list[Finding]:
    """Return the present proofs that passed on the base when the task last went to review."""
    for event in reversed(changes.since_claim(history)):
        if event.kind == "task.status" and event.data["to"] == "review":
            passing = event.data.get("pass_on_base", [])
            return [
                Finding(f"the proof of item {item.n} also passes without the change")
                for item in task.checklist
                if item.proof in passing
            ]
    return []


def _last_recorded(history: list[Event]) -> list[Flag]:
    for event in reversed(changes.since_claim(history)):
        if event.kind == "task.review":
            recorded = map(model.from_record, event.data.get("flags", []))
            return [flag for flag in recorded if flag.id in model.OF_FILES]
    return []
