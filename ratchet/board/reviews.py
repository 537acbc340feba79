"""Verdicts on a task, and whether one counts: it must be someone else's, and of this content."""

from ratchet import store
from ratchet.board import inputs, proofs, worktrees
from ratchet.board.caller import TERMINAL, Caller
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.hosts import transcripts
from ratchet.store import events, sessions
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import content, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.catalogue.board import Reviewed
    from ratchet.store.kinds import TaskReview

_REVIEWER = "ratchet:reviewer"
_SESSION_WORK = ("task.claimed", "checklist.done")
_WORK = (*_SESSION_WORK, "task.edited", "handoff")


def review(
    caller: Caller, task_id: str, verdict: str, text: str, *, as_owner: bool
) -> tuple[Task, str | None]:
    """Record a verdict. Returns the task and, if the verdict does not count, why not."""
    text = inputs.text(text, "review")
    if as_owner:
        caller.require_owner("--as-owner")
    with store.reading() as db:
        task = caller.task_to_change(db, task_id)
        history = events.about(db, task.repo, task.id)
        is_registered = sessions.get(db, caller.session) is not None
    if task.status == "done":
        raise RatchetError(
            f"{task.id} is done. Reopen it: `ratchet task status {task.id} backlog`."
        )
    found = worktrees.checkout_of(task)
    facts: Reviewed = {
        "verdict": verdict,
        "text": text,
        "by": "owner" if as_owner else _standing(caller, is_registered, [task_id, verdict]),
        "content": proofs.current_content(task, history),
        "base": None,
        "branch": None,
        "head": None,
        "checklist": _checklist(task),
    }
    if found:
        facts["base"] = content.base(found, caller.config.text("repo.default_branch"))
        facts["branch"] = found.branch()
        facts["head"] = git.resolve(found.root, "HEAD")
    with store.writing() as db:
        caller.record(db, "task.review", task, **facts)
        history = events.about(db, task.repo, task.id)
    recorded = history[-1]
    assert recorded.kind == "task.review"
    return task, why_void(recorded, history)


def latest(task: Task, history: list[Event]) -> "TaskReview":
    """The approval that stands, whatever it was of. Raises if there is none."""
    void = None
    for event in reversed(history):
        if event.kind == "task.status" and event.data["to"] == "done":
            break  # It was reopened, so what was approved then was not enough.
        if event.kind != "task.review":
            continue
        if why := why_void(event, history):
            void = void or why
        elif event.data["verdict"] == "approve":
            return event
        else:
            raise RatchetError(
                f'{task.id}\'s latest review asks for changes: "{event.data["text"][:200]}". '
                f"Make them. {_ask(task)}"
            )
    problem = f"'s approval does not count: {void}" if void else " has not been approved"
    raise RatchetError(f"{task.id}{problem}. {_ask(task)}")


def require_current(caller: Caller, task: Task, approval: "TaskReview", now: str | None) -> None:
    """Refuse an approval of another checklist, or of other content than `now`."""
    if approval.data["checklist"] != _checklist(task):
        raise RatchetError(f"{task.id}'s checklist changed after its approval. {_ask(task)}")
    approved, old_base = approval.data["content"], approval.data["base"]
    found, head = worktrees.checkout_of(task), "HEAD"
    # With the worktree gone, commits made there since the approval still show on its branch.
    if found is None and (tip := _later_tip(task, approval)):
        head, now = tip, git.resolve(task.repo, f"{tip}^{{tree}}")
    if approved == now:
        return
    files = []
    if approved and now:
        branch = caller.config.repo.default_branch
        where = found or caller.checkout
        can_compare = found or head != "HEAD"
        if (
            old_base
            and can_compare
            and content.is_same_work(where, branch, (old_base, approved), (head, now))
        ):
            return
        files = content.changed_files(where, approved, now)
    raise RatchetError(
        f"{task.id} changed after its approval: {some(files) or 'its files'}. {_ask(task)}"
    )


def _later_tip(task: Task, approval: "TaskReview") -> str | None:
    branch = approval.data["branch"]
    tip = git.resolve(task.repo, f"refs/heads/{branch}") if branch else None
    return None if tip == approval.data["head"] else tip


def _standing(caller: Caller, is_registered: bool, typed: list[str]) -> str:
    """Who the reviewer is, as far as that can be told only now."""
    if caller.is_borrowed:
        return "borrowed"
    if not is_registered:
        return "unknown"
    call = caller.pending
    if not (call and call.agent and call.agent_type == _REVIEWER):
        return "session"
    words = ["task", "review", *typed]
    made_it = transcripts.subagent_made_call(call.transcript, call.agent, call.tool_use_id, words)
    return "reviewer" if made_it else "unconfirmed"


def why_void(event: "TaskReview", history: list[Event]) -> str | None:
    """Why a verdict does not count; None if it does."""
    by = event.data["by"]
    if by == "borrowed":
        return "it names another session with --session"
    if by == "unknown":
        hint = "; the owner passes --as-owner" if event.session == TERMINAL else ""
        return f"{event.session} is not a registered session{hint}"
    if by == "owner" or event.data["verdict"] != "approve":
        return None
    own = [other for other in history if other.session == event.session]
    if event.agent and any(other.kind in _WORK and other.agent == event.agent for other in own):
        return "that subagent did some of the task's work"
    if by == "reviewer" or not any(other.kind in _SESSION_WORK for other in own):
        return None
    if by == "unconfirmed":
        return "the reviewer's own transcript does not hold the call"
    return "its session held the task or checked its items, and no reviewer subagent gave it"


def _checklist(task: Task) -> list[list[str | None]]:
    return [[item.text, item.proof] for item in task.checklist]


def _ask(task: Task) -> str:
    return (
        f"Have the {_REVIEWER} agent, or a session that never held it, run "
        f'`ratchet task review {task.id} approve "…"`.'
    )
