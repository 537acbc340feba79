"""Changes to the main checkout. Agents work in linked worktrees, where they cannot collide."""

import os

from ratchet import checkout, wildcard
from ratchet.guard.call import BLOCK, Call
from ratchet.guard.tracking import Tracking
from ratchet.shell import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections


_WORKFLOW_FOLDERS = (".ratchet", "openspec", "plan", "memory")
_LEVER_FILES = ("RATCHET.md", "scorer.sh")


def objections(call: Call) -> "Objections":
    main = checkout.Checkout(call.repo.main, call.repo.common_dir)
    tracking = Tracking(main)
    worktrees = call.config.text("repo.worktrees_dir").removeprefix("./").rstrip("/")
    for touch in call.changes:
        if not call.is_in_main(touch.path):
            continue
        for name in tracking.files_changed_by(touch):
            if _is_open(call, name, worktrees) or tracking.in_conflict(name):
                continue
            if tracking.has_commits():
                yield (
                    BLOCK,
                    (
                        f"This would change {paths.shown(name) or 'files'} in the main checkout. "
                        "Work in a worktree instead: `ratchet task claim ID --worktree`, or "
                        f"`git worktree add {worktrees}/NAME -b NAME`."
                    ),
                )
            return


def _is_open(call: Call, name: str, worktrees: str) -> bool:
    names = name.split("/")
    if names[0] in _WORKFLOW_FOLDERS:
        return name != "memory/USER.md"
    return (
        f"{name}/".startswith((f"{worktrees}/", ".claude/worktrees/"))
        or (len(names) == 3 and names[0] == "ratchet" and names[2] in _LEVER_FILES)
        or (name == "GATES.md" and not os.path.exists(os.path.join(call.repo.main, name)))
        or any(
            wildcard.selects(glob, name)
            for glob in call.config.strings("guardrails.main_tree_allow")
        )
    )
