"""Verdicts on a task, and whether one counts: it must be someone else's, and of this content."""

from collections.abc import Sequence

from ratchet import store
from ratchet.board import approval, feedback_mail, inputs, proofs, worktrees
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.worktrees import bases
from ratchet.errors import RatchetError, UsageError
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
_NEEDS_PERSON = f"work tagged {approval.HIGH_RISK} needs the approval of a person"
_SESSION_WORK = ("task.claimed", "checklist.done")
_WORK = (*_SESSION_WORK, "task.edited", "handoff")


class ContentChanged(RatchetError):
    """The work is no longer what the reviewer was shown. `tree` is its hash now."""

    def __init__(self, task_id: str, files: list[str], tree: str | None) -> None:
        super().__init__(
            f"{task_id} changed after it was shown: {some(files) or 'its files'}. "
            "Read the change, then review it again."
        )
        self.files = files
        self.tree = tree


def review(
    caller: Caller,
    task_id: str,
    verdict: str,
    text: str,
    *,
    as_owner: bool,
    accept: Sequence[str] = (),
    expected_tree: str | None = None,
) -> tuple[Task, str | None]:
    """Record a verdict. Returns the task and, if the verdict does not count, why not.

    `accept` names the review flags that an approval accepts. `expected_tree` is the hash of the
    content that the reviewer was shown: if the work differs, this raises `ContentChanged`.
    """
    from ratchet.board import flags
    from ratchet.board.flags import acceptance

    text = inputs.text(text, "review", may_be_blank=as_owner and verdict == "approve")
    accept = acceptance.parse_ids(accept)
    if accept and verdict != "approve":
        raise UsageError("Only an approval can accept a flag. Leave --accept out.")
    if as_owner:
        caller.require_owner("--as-owner")
    with store.reading() as db:
        task = caller.task_to_change(db, task_id)
        history = events.about(db, task.repo, task.id)
        is_registered = sessions.get(db, caller.session) is not None
    if task.status in ("done", "cancelled"):
        raise RatchetError(
            f"{task.id} is {task.status}. Reopen it: `ratchet task status {task.id} backlog`."
        )
    found = worktrees.checkout_of(task)
    tree = proofs.current_content(task, history)
    if expected_tree is not None and inputs.tree_hash(expected_tree) != tree:
        files = content.changed_files(found or caller.checkout, expected_tree, tree) if tree else []
        raise ContentChanged(task.id, files, tree)
    facts: Reviewed = {
        "verdict": verdict,
        "text": text,
        "by": "owner" if as_owner else _standing(caller, is_registered, [task_id, verdict]),
        "content": tree,
        "base": None,
        "branch": None,
        "head": None,
        "checklist": _checklist(task),
    }
    if found:
        facts["base"] = content.base(found, bases.base_in(caller, history))
        facts["branch"] = found.branch()
        facts["head"] = git.resolve(found.root, "HEAD")
    raised = flags.of_task(caller, task, history)
    if raised:
        facts["flags"] = [flag.as_record() for flag in raised]
        facts["accepted"] = [flag.id for flag in raised if flag.id in accept]
    with feedback_mail.writing(caller, task.id) as db:
        caller.record(db, "task.review", task, **facts)
        history = events.about(db, task.repo, task.id)
    if verdict != "approve":
        with store.reading() as db:
            task = caller.task(db, task.id)  # It may have gone back to the queue.
    recorded = history[-1]
    assert recorded.kind == "task.review"
    why = why_void(recorded, history)
    if why is None and verdict == "approve" and not _is_enough(recorded, history):
        why = _NEEDS_PERSON
    return task, why


def latest(task: Task, history: list[Event], *, to_owner: bool = False) -> "TaskReview":
    """Return the approval that stands, whatever content it was of. Raises if there is none.

    `to_owner` says that the owner will read the refusal.
    """
    ask = _ask(task, history, to_owner)
    void = None
    lacks_person = False
    for event in reversed(history):
        if event.kind == "task.status" and event.data["to"] == "done":
            break  # It was reopened, so what was approved then was not enough.
        if event.kind != "task.review":
            continue
        why = why_void(event, history)
        if why:
            void = void or why
        elif event.data["verdict"] != "approve":
            if lacks_person:
                break
            raise RatchetError(
                f'{task.id}\'s latest review asks for changes: "{event.data["text"][:200]}". '
                f"Make them. {ask}"
            )
        elif _is_enough(event, history):
            return event
        else:
            lacks_person = True
    if lacks_person:
        void = _NEEDS_PERSON
    if void:
        raise RatchetError(f"{task.id}'s approval does not count: {void}. {ask}")
    raise RatchetError(f"{task.id} has not been approved. {ask}")


def approvals(history: list[Event]) -> "list[TaskReview]":
    """Return the approvals that count, since the task was reopened or changes were asked for."""
    found: list[TaskReview] = []
    for event in history:
        if event.kind == "task.status" and event.data["from"] == "done":
            found.clear()
        if event.kind != "task.review" or why_void(event, history):
            continue
        if event.data["verdict"] != "approve":
            found.clear()
        elif _is_enough(event, history):
            found.append(event)
    return found


def _is_enough(event: "TaskReview", history: list[Event]) -> bool:
    """Return whether an approval meets the task's risk. A person is whoever passes --as-owner."""
    tags = approval.tags_since_claim(history)
    return approval.is_enough(tags, by_person=event.data["by"] == "owner")


def require_approval(caller: Caller, task: Task, history: list[Event], now: str | None) -> None:
    """Refuse a task unless an approval stands, of this checklist and of the content `now`."""
    approved = latest(task, history, to_owner=caller.is_at_terminal)
    ask = _ask(task, history, caller.is_at_terminal)
    if approved.data["checklist"] != _checklist(task):
        raise RatchetError(f"{task.id}'s checklist changed after its approval. {ask}")
    then, old_base = approved.data["content"], approved.data["base"]
    found, head = worktrees.checkout_of(task), "HEAD"
    # With the worktree gone, commits made there since the approval still show on its branch.
    tip = None if found else _later_tip(task, approved)
    if tip:
        head, now = tip, git.resolve(task.repo, f"{tip}^{{tree}}")
    if then == now:
        return
    files = []
    if then and now:
        branch = bases.base_in(caller, history)
        where = found or caller.checkout
        can_compare = found or head != "HEAD"
        if (
            old_base
            and can_compare
            and content.is_same_work(where, branch, (old_base, then), (head, now))
        ):
            return
        files = content.changed_files(where, then, now)
    raise RatchetError(f"{task.id} changed after its approval: {some(files) or 'its files'}. {ask}")


def _later_tip(task: Task, approved: "TaskReview") -> str | None:
    branch = approved.data["branch"]
    tip = git.resolve(task.repo, f"refs/heads/{branch}") if branch else None
    return None if tip == approved.data["head"] else tip


def _standing(caller: Caller, is_registered: bool, typed: list[str]) -> str:
    """Return who the reviewer is, as far as that can be told only now."""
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
    """Return why a verdict does not count; None if it does."""
    by = event.data["by"]
    # One worker of a herd is a stranger to another's task, so the rules below would let it pass.
    if event.data["verdict"] == "approve" and approval.is_herd_worker(event.session):
        return "a herd's worker gave it"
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


def _ask(task: Task, history: list[Event], to_owner: bool) -> str:
    """Return the sentence that says how to get an approval that counts."""
    if not approval.is_enough(approval.tags_since_claim(history), by_person=False):
        return f'Have the owner run `ratchet task review {task.id} approve "…" --as-owner`.'
    ask = (
        f"Have the {_REVIEWER} agent, or a session that never held it, run "
        f'`ratchet task review {task.id} approve "…"`.'
    )
    if to_owner:
        ask += f" To approve it yourself, run `ratchet task review {task.id} approve --as-owner`."
    return ask
