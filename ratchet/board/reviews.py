"""Recording a verdict on a task, and requiring an approval of the task's present content."""

from collections.abc import Sequence

from ratchet import store
from ratchet.board import approval, feedback_mail, inputs, proofs, worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import bases
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import some
from ratchet.hosts import transcripts
from ratchet.store import events, sessions
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import content, forks, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.catalogue.board import Reviewed
    from ratchet.store.kinds import TaskReview

_REVIEWER = "ratchet:reviewer"
_NEEDS_PERSON = f"work tagged {approval.HIGH_RISK} needs the approval of a person"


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
        caller.require_owner("pass --as-owner")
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
        files = []
        if tree:
            files = content.changed_files(found or caller.checkout, expected_tree, tree)
        raise ContentChanged(task.id, files, tree)
    by = "owner"
    if not as_owner:
        by = _reviewer_kind(caller, is_registered, [task_id, verdict])
    facts: Reviewed = {
        "verdict": verdict,
        "text": text,
        "by": by,
        "content": tree,
        "base": None,
        "branch": None,
        "head": None,
        "checklist": _checklist(task),
    }
    if found:
        facts["base"] = forks.fork_point(found, bases.base_in(caller, history))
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
    why = approval.why_void(recorded, history)
    if why is None and verdict == "approve" and not approval.meets_risk(recorded, history):
        why = _NEEDS_PERSON
    return task, why


def latest(task: Task, history: list[Event], *, to_owner: bool = False) -> "TaskReview":
    """Return the approval that stands, whatever content it was of. Raises if there is none.

    `to_owner` says that the owner will read the refusal.
    """
    ask = _how_to_get_approval(task, history, to_owner)
    void = None
    lacks_person = False
    for event in reversed(history):
        if event.kind == "task.status" and event.data["to"] == "done":
            break  # It was reopened, so what was approved then was not enough.
        if event.kind != "task.review":
            continue
        why = approval.why_void(event, history)
        if why:
            void = void or why
        elif event.data["verdict"] != "approve":
            if lacks_person:
                break
            raise RatchetError(
                f'{task.id}\'s latest review asks for changes: "{event.data["text"][:200]}". '
                f"Make them. {ask}"
            )
        elif approval.meets_risk(event, history):
            return event
        else:
            lacks_person = True
    if lacks_person:
        void = _NEEDS_PERSON
    if void:
        raise RatchetError(f"{task.id}'s approval does not count: {void}. {ask}")
    raise RatchetError(f"{task.id} has not been approved. {ask}")


def require_approval(caller: Caller, task: Task, history: list[Event], now: str | None) -> None:
    """Refuse a task unless an approval stands, of this checklist and of the content `now`."""
    approved = latest(task, history, to_owner=caller.is_at_terminal)
    ask = _how_to_get_approval(task, history, caller.is_at_terminal)
    if approved.data["checklist"] != _checklist(task):
        raise RatchetError(f"{task.id}'s checklist changed after its approval. {ask}")
    then = approved.data["content"]
    old_base = approved.data["base"]
    found = worktrees.checkout_of(task)
    head = "HEAD"
    # With the worktree gone, commits made there since the approval still show on its branch.
    if found is None:
        tip = _later_tip(task, approved)
        if tip:
            head = tip
            now = git.resolve(task.repo, f"{tip}^{{tree}}")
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
    """Return the tip of the approved branch, if it has moved since the approval."""
    branch = approved.data["branch"]
    if not branch:
        return None
    tip = git.resolve(task.repo, f"refs/heads/{branch}")
    if tip == approved.data["head"]:
        return None
    return tip


def _reviewer_kind(caller: Caller, is_registered: bool, typed: list[str]) -> str:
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
    if made_it:
        return "reviewer"
    return "unconfirmed"


def _checklist(task: Task) -> list[list[str | None]]:
    return [[item.text, item.proof] for item in task.checklist]


def _how_to_get_approval(task: Task, history: list[Event], to_owner: bool) -> str:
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
