"""Offering finished work for review: on fresh main, and only through green gates."""

from typing import Any

from ratchet.delivery import arguments, claims, feedback, flags, gates, worktrees
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import Item, Review
from ratchet.delivery.refusal import Refusal
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import some
from ratchet.vcs import git


def _require_closing_line(body: str, number: int, backend_name: str) -> None:
    is_task_id = body.startswith("Closes #T")
    if not feedback.closes(body, number) or (is_task_id and backend_name != "local"):
        raise UsageError(f"The description must begin with the line `Closes #{number}`. Add it.")


def submit(backend: Backend, number: int, body: str) -> dict[str, Any]:
    """Merge main into an item's branch, run the gates, and put the change in review."""
    _require_closing_line(arguments.description(body), number, backend.name)
    item, owner = claims.require_held(backend, number)
    root = worktrees.find(backend.caller, number)
    if not root:
        raise Refusal(
            "unsafe",
            f"{item.branch} is not checked out here. "
            f"Run `ratchet deliver start --issue {number} --owner ID` as {owner}.",
        )
    _require_committed(root, git.uncommitted_files(root))
    main = fresh_main(backend)
    shared = backend.fetch(item.branch)
    if shared:
        _merge(root, shared, f"the pushed {item.branch}")
    _merge(root, main, backend.caller.config.repo.default_branch)
    head = git.run(root, "rev-parse", "HEAD").checked().text
    if git.is_ancestor(root, head, main):
        raise Refusal("empty", f"{item.branch} holds nothing new. Commit the work in {root}.")

    answered = _answered(backend, item)
    report = gates.check(backend.caller, root, main)
    reported = report.as_json()
    judged = {name: reported[name] for name in ("gates", "size")}
    if report.failure:
        raise Refusal(
            "red", report.failure, detail=report.detail, gate=report.failed_gate, **judged
        )
    _require_committed(root, git.edited_files(root))
    if git.resolve(root, "HEAD") != head:
        raise RatchetError(f"{item.branch} moved while the gates ran. Submit it again.")
    # The gates may have outlasted the claim.
    item, _ = claims.require_held(backend, number, owner=owner)
    raised = flags.of_commit(backend, number, head, main)
    if backend.name != "local":  # On the board the description becomes the merge's message.
        body = flags.described(body, raised)
    change = backend.submit(item, head, body, reported)
    if answered:
        feedback.mark_addressed(backend, number, answered, "Submitted in answer to the review.")
    if item.state != "in-review" and not backend.set_state(item, "in-review", "submitted"):
        raise RatchetError(f"{item.ref} changed as it was submitted. Run the command again.")
    return {
        "result": "submitted",
        **item._replace(state="in-review").as_json(),
        "pr": change.number,
        "url": change.url,
        "head": head,
        **judged,
        "warnings": [
            *report.notes,
            *_unchecked(item),
            *(f"Review flag {flag.line}" for flag in raised),
        ],
    }


def _answered(backend: Backend, item: Item) -> list[Review]:
    """Return the rejections that this submission answers. Any other sends the item back again."""
    change = backend.latest_change(item.number)
    if change is None:
        return []
    waiting = feedback.unaddressed(backend, item.number, change)
    if item.state == "in-review" or not waiting:
        return waiting
    # One that came after `start` printed the feedback has not been read.
    started = max(record.at for record in backend.records(item.number) if record.kind == "claim")
    return [review for review in waiting if review.at <= started]


def _require_committed(root: str, files: list[str]) -> None:
    if files:
        raise Refusal(
            "uncommitted",
            f"{root} has uncommitted files: {some(files)}. Commit them, or have git ignore them.",
            files=files,
        )


def _merge(root: str, commit: str, name: str) -> None:
    """Merge a commit into a clean checkout. On a conflict, undo the merge and refuse."""
    if git.is_ancestor(root, commit, "HEAD"):
        return
    options = ("--quiet", "--ff", "--no-autostash", "--no-overwrite-ignore", "-m", f"Merge {name}")
    merged = git.run(root, "merge", *options, commit)
    if merged.ok:
        return
    files = sorted(set(git.conflicted_files(root)))
    git.run(root, "merge", "--abort")
    if not files:
        merged.checked()
    raise Refusal(
        "conflict",
        f"The branch conflicts with {name} in {some(files)}. "
        f"Run `git merge {commit[:12]}` in {root}, resolve that, commit, and submit again.",
        files=files,
    )


def _unchecked(item: Item) -> list[str]:
    if not item.unchecked:
        return []
    ticking = f"ratchet task check {item.ref} {' '.join(map(str, item.unchecked))}"
    return [f"{item.ref} cannot merge with unchecked items. Run `{ticking}`."]
