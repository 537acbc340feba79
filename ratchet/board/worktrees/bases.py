"""Where a task's work starts from, the branch that it is on, and the branch that it lands on."""

import shlex
from typing import NamedTuple

from ratchet import store
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.files.text import count, some
from ratchet.store import events
from ratchet.store.tasks import Task
from ratchet.vcs import branches, checkout, git


class TaskBase(NamedTuple):
    """The ref that a new worktree starts from, and the branch that its work lands on."""

    start: str
    branch: str


def base_branch(caller: Caller, task: Task) -> str:
    """Return the branch that a task lands on: that of `claim --base`, or else the default one."""
    with store.reading() as db:
        history = events.about(db, task.repo, task.id)
    return base_in(caller, history)


def base_in(caller: Caller, history: "list[events.Event]") -> str:
    """Return what `base_branch` does, from a task's events."""
    for event in reversed(history):
        if event.kind == "task.bound" and "base" in event.data:
            return event.data["base"]
    return caller.config.repo.default_branch


def own_branch(caller: Caller, task: Task) -> str | None:
    """Return the branch of a worktree that Ratchet made for the task. None for any other."""
    with store.reading() as db:
        history = events.about(db, task.repo, task.id)
    for event in reversed(history):
        if event.kind != "task.bound" or "branch" not in event.data:
            continue
        # The path differs once the repo has moved.
        if task.worktree in (event.data["worktree"], worktrees.path_for(caller, task.id)):
            return event.data["branch"]
    if task.worktree == worktrees.path_for(caller, task.id):
        return f"task/{task.id}"  # Earlier releases recorded no branch.
    return None


def last_known(
    caller: Caller, task: Task, history: "list[events.Event]"
) -> tuple[str | None, str | None]:
    """Return the branch and the commit of a task whose worktree is gone."""
    branch = own_branch(caller, task)
    head = None
    for event in history:
        if event.kind == "task.review" and event.data["head"]:
            branch = event.data["branch"]
            head = event.data["head"]
    if branch:
        head = branches.tip(task.repo, branch) or head
    return branch, head


def of_branch(caller: Caller, branch: str) -> TaskBase:
    """Return the base that starts at a branch, or at HEAD if there is no such branch."""
    if git.has_branch(caller.repo, branch):
        return TaskBase(f"refs/heads/{branch}", branch)
    return TaskBase("HEAD", branch)


def choose(caller: Caller, ref: str) -> TaskBase:
    """Read `--base`. Work that starts at a tag or a commit lands on the default branch."""
    if git.has_branch(caller.repo, ref):
        return of_branch(caller, ref)
    here = caller.checkout.root
    commit = git.resolve(here, f"{ref}^{{commit}}")
    if commit is None:
        raise RatchetError(f"--base {ref[:80]!r} is no branch, tag or commit. See `git branch -a`.")
    naming = ("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", ref)
    name = git.run(here, *naming).text
    if name.startswith("refs/heads/"):
        return TaskBase(name, name.removeprefix("refs/heads/"))
    if name.startswith("refs/remotes/"):
        return TaskBase(name, name.split("/", 3)[-1])
    return TaskBase(commit, caller.config.repo.default_branch)


def ensure_branch(caller: Caller, base: TaskBase) -> None:
    """Make the local branch for a base that is only on a remote, so that work can land on it."""
    if base.start.startswith("refs/remotes/") and not git.has_branch(caller.repo, base.branch):
        git.run(caller.repo, "branch", "--quiet", "--", base.branch, base.start).checked()


def left_behind(caller: Caller, base: TaskBase, root: str) -> list[str]:
    """Return a notice for each piece of work that a new worktree does not have."""
    notices = []
    main = checkout.find(caller.repo)
    current = main.branch() if main else None
    if current != base.branch and base.start != "HEAD":
        notices.append(
            f"The main checkout is on {current or 'a detached HEAD'}, but this task's base is "
            f"{base.branch}. `--base REF` chooses another."
        )
    # The main checkout's config governs every worktree, whether or not it is committed.
    changed = git.uncommitted_files(caller.repo)
    uncommitted = [name for name in changed if name != checkout.CONFIG_NAME]
    if uncommitted:
        notices.append(
            f"The main checkout has uncommitted work that the worktree lacks: {some(uncommitted)}."
        )
    local = f"refs/heads/{base.branch}"
    upstream = git.refs(caller.repo, local).get(local, ("", ""))[1]
    remote = upstream or f"refs/remotes/origin/{base.branch}"
    if git.resolve(caller.repo, remote):
        missing = git.count_commits(root, f"HEAD..{remote}")
        name = remote.split("/", 2)[-1]
        if missing:
            commits = count(missing, "commit")
            notices.append(
                f"{name} is ahead by {commits}. To include that, run `git merge {name}` "
                "in the worktree."
            )
    return notices


def cleanup_advice(caller: Caller, task: Task) -> str | None:
    """Return advice on what is left to do with a done task's worktree, such as merging it."""
    found = worktrees.checkout_of(task)
    if found is None or not found.is_linked:
        return None
    into = base_branch(caller, task)
    branch = found.branch() or "its HEAD"
    if git.uncommitted_files(found.root):
        return f"{task.id} has uncommitted work in {found.root}. Commit it, then merge {branch}."
    if not any(git.is_ancestor(found.root, "HEAD", target) for target in checkout.base_refs(into)):
        return (
            f"{task.id} has commits that {into} lacks, so new worktrees do too. Merge {branch}. "
            f"`ratchet task land {task.id}` does that, after checking the result."
        )
    if found.root != worktrees.path_for(caller, task.id):
        return None  # Someone else made it, and may have more use for it.
    removal = f"git worktree remove {shlex.quote(found.root)}"
    return f"{task.id} is all in {into}. To tidy up, run `{removal}` in the main checkout."
