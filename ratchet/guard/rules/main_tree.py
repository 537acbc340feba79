"""Changes to the main checkout by an agent that should be working in a linked worktree.

Under `strict` that is every agent. Under `standard` it is one that has a worktree already.
Under both, a session that lost its task may not change the worktree of whoever holds it now.
"""

import os

from ratchet import session_worktrees
from ratchet.guard.call import BLOCK, Call
from ratchet.shell import paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections


_WORKFLOW_FOLDERS = (".ratchet", "openspec", "plan", "memory")
_LEVER_FILES = ("RATCHET.md", "scorer.sh")


def objections(call: Call) -> "Objections":
    yield from _in_a_lost_worktree(call)
    if any(call.is_in_main(touch.path) for touch in call.changes):
        yield from _in_the_main_checkout(call)


def _in_a_lost_worktree(call: Call) -> "Objections":
    lost = session_worktrees.read_lost(call.session)
    if not any(lost.values()):
        return
    changed = _changed_paths(call)
    own = session_worktrees.read(call.session).values()
    for task, root in lost.items():
        if not root or root in own or root == call.repo.main:
            continue
        if any(paths.within(path, root) for path in changed):
            message = (
                f"You no longer hold {task}, and someone else now works on it in {root}. Change "
                f"nothing there. Pass on what you know with `ratchet task note {task} TEXT`."
            )
            yield BLOCK, message


def _changed_paths(call: Call) -> list[str]:
    """Return the paths that the call changes, and the folders in which it has git write."""
    from ratchet.guard.rules import roles
    from ratchet.shell.programs.git import Invocation

    changed = [touch.path for touch in call.changes]
    for run in call.runs:
        if roles.git_write(call, run):
            changed.append(paths.real(Invocation(run).folder))
    return changed


def _in_the_main_checkout(call: Call) -> "Objections":
    folder = call.config.repo.worktrees_dir.removeprefix("./").rstrip("/")
    instead = _own_worktree(call)
    if not instead and call.is_standard:
        return
    name = _first_changed_file(call, folder)
    if name is None:
        return
    if not instead:
        instead = (
            "Work in a worktree instead: `ratchet task claim ID --worktree`, or "
            f"`git worktree add {folder}/NAME -b NAME`."
        )
    shown = paths.shown(name) or "files"
    yield BLOCK, f"This would change {shown} in the main checkout. {instead}"


def _own_worktree(call: Call) -> str | None:
    """Say which worktree the session works in, or return None if it has none."""
    here = call.checkout_of(paths.real(call.cwd))
    if here and here.is_linked:
        return f"You work in the worktree {here.root}. Make the change there instead."
    for task, root in session_worktrees.read(call.session).items():
        bound = call.checkout_of(root)
        if bound and bound.is_linked:
            return f"You hold {task}, whose worktree is {root}. Make the change there instead."
    return None


def _first_changed_file(call: Call, worktrees_folder: str) -> str | None:
    from ratchet.guard.tracking import Tracking

    tracking = Tracking(checkout.Checkout(call.repo.main, call.repo.common_dir))
    for touch in call.changes:
        if not call.is_in_main(touch.path):
            continue
        for name in tracking.files_changed_by(touch):
            if _is_exempt(call, name, worktrees_folder) or tracking.in_conflict(name):
                continue
            if not tracking.has_commits():  # No worktree can be made yet.
                return None
            return name
    return None


def _is_exempt(call: Call, name: str, worktrees_folder: str) -> bool:
    """Return whether any agent may change this file in the main checkout."""
    from ratchet.files import wildcard

    names = name.split("/")
    if names[0] in _WORKFLOW_FOLDERS:
        return name != "memory/USER.md"
    return (
        f"{name}/".startswith((f"{worktrees_folder}/", ".claude/worktrees/"))
        or (len(names) == 3 and names[0] == "ratchet" and names[2] in _LEVER_FILES)
        or (name == "GATES.md" and not os.path.exists(os.path.join(call.repo.main, name)))
        or any(wildcard.selects(glob, name) for glob in call.config.guardrails.main_tree_allow)
    )
