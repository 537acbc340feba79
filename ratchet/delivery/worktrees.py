"""An item's worktree on this machine, and the mark that says whose it is."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import preparation, removal
from ratchet.delivery import machine, model
from ratchet.delivery.backend import Backend, NoSuchItem, fresh_main
from ratchet.delivery.model import Item
from ratchet.delivery.refusal import Refusal
from ratchet.errors import RatchetError
from ratchet.files import text, user_files
from ratchet.vcs import branches, git

OWNER_MARK = ".ratchet-owner"


class Tidied(NamedTuple):
    removed: list[str]
    warnings: list[str]


def find(caller: Caller, number: int) -> str | None:
    """Return the folder in which the item's branch is checked out, if there is one."""
    found = branches.checkout_of(caller.repo, model.branch_of(number))
    if found and os.path.isdir(found):
        return os.path.realpath(found)
    return None


def here(caller: Caller) -> dict[int, str]:
    """Return the worktree of each item that has one on this machine."""
    pattern = f"refs/heads/{model.BRANCH_PREFIX}*"
    listing = ("for-each-ref", "--format=%(refname:lstrip=2) %(worktreepath)", pattern)
    found = {}
    for line in git.run(caller.repo, *listing).text.splitlines():
        branch, _, root = line.partition(" ")
        number = model.number_on(branch)
        if number and os.path.isdir(root):
            found[number] = os.path.realpath(branches.worktree_root(caller.repo, root))
    return found


def owner_of(root: str) -> str | None:
    mark = Path(root, OWNER_MARK)
    if mark.is_symlink() or not mark.is_file():
        return None
    return text.decode(mark.read_bytes()).strip() or None


def require_usable(caller: Caller, item: Item, owners: set[str | None]) -> None:
    """Refuse a place that is not this item's worktree, or whose mark is none of these owners'."""
    root = find(caller, item.number)
    if root == caller.repo:
        raise Refusal(
            "unsafe", f"The main checkout is on {item.branch}. Switch it to another branch first."
        )
    marked = owner_of(root) if root else None
    if marked and marked not in owners:
        raise Refusal(
            "unsafe",
            f"{root} belongs to {marked}. If they have gone, delete its {OWNER_MARK}.",
            worktree=root,
        )
    place = _place(caller, item)
    if not root and worktrees.is_taken(place):
        raise Refusal(
            "unsafe", f"{place} is not a worktree on {item.branch}. Move it, or switch it back."
        )


def provide(backend: Backend, item: Item, owner: str, main: str) -> str:
    """Return the item's worktree, with the owner's mark and any work that its branch has kept."""
    caller = backend.caller
    kept = backend.fetch(item.branch)
    start = main
    if kept and not git.is_ancestor(caller.repo, kept, main):
        start = kept
    root = find(caller, item.number)
    if not root:
        gone = branches.checkout_of(caller.repo, item.branch)
        if gone:
            git.forget_worktree(caller.repo, gone)
        root = _place(caller, item)
        worktrees.add(caller, root, item.branch, start)
    if not git.uncommitted_files(root):
        branches.fast_forward(caller.repo, item.branch, start)
    git.exclude(caller.checkout.common_dir, f"/{OWNER_MARK}")
    user_files.replace(user_files.inside(root, OWNER_MARK), f"{owner}\n".encode())
    machine.hide_folder(caller)
    with suppress(OSError):  # The manual has the change's description written there.
        Path(root, machine.FOLDER).mkdir()
    backend.bind(item, root)
    return root


def make_ready(caller: Caller, item: Item, root: str) -> list[str]:
    """Provide the worktree's dependencies. A failure is a warning, and costs nobody the claim."""
    try:
        return preparation.prepare(caller, root)
    except (RatchetError, OSError) as error:
        retry = f"run `ratchet deliver start --issue {item.number}` again, with the same --owner"
        warning = f"The worktree is not ready: {error} To retry, {retry}."
        if isinstance(error, RatchetError) and error.detail:
            return [warning, error.detail]
        return [warning]


def give_up(backend: Backend, item: Item) -> list[str]:
    """Take the mark off, share the commits, and delete what holds no work. Returns warnings."""
    caller = backend.caller
    warnings = []
    root = find(caller, item.number)
    if root:
        mark = Path(root, OWNER_MARK)
        if mark.is_file() and not mark.is_symlink():
            mark.unlink()
        if backend.name != "local":
            left = _left_uncommitted(root)
            if left:
                warnings.append(f"Uncommitted files stay on this machine: {text.some(left)}.")
    tip = branches.tip(caller.repo, item.branch)
    if not tip:
        return warnings
    main = fresh_main(backend)
    if git.is_ancestor(caller.repo, tip, main):
        _remove(caller, item, tip, warnings)
    elif not git.is_ancestor(caller.repo, tip, backend.fetch(item.branch) or main):
        try:
            backend.share(item.branch, tip)
        except RatchetError as error:
            warnings.append(f"The commits stay on this machine. {error}")
    return warnings


def _left_uncommitted(root: str) -> list[str]:
    """Return the uncommitted files. On a CI runner, which would lose them, commit them first."""
    if machine.is_thrown_away() and git.uncommitted_files(root):
        git.run(root, "add", "--all")
        git.run(root, "commit", "--quiet", "-m", "Keep the unfinished work of a requeued item")
    return git.uncommitted_files(root)


def tidy(backend: Backend) -> Tidied:
    """Bring main up to date, and remove the worktrees whose work is all merged."""
    caller = backend.caller
    tidied = Tidied([], [])
    main = fresh_main(backend)
    try:
        branches.fast_forward(caller.repo, caller.config.repo.default_branch, main)
    except RatchetError as error:
        tidied.warnings.append(f"Main could not be fast-forwarded. {error}")
    for number, root in here(caller).items():
        try:
            item = backend.item(number)
        except NoSuchItem:
            continue
        if item.state != "closed":
            continue
        tip = branches.tip(caller.repo, item.branch)
        # The caller's shell would be left in a folder that is gone.
        if root == os.path.realpath(caller.checkout.root):
            advice = "To remove its worktree, run `ratchet deliver next` from another folder."
            tidied.warnings.append(f"{item.ref} is closed. {advice}")
        elif not tip or not _is_merged(backend, item, tip, main) or git.uncommitted_files(root):
            tidied.warnings.append(_why_kept(item, root, main))
        elif _remove(caller, item, tip, tidied.warnings):
            tidied.removed.append(root)
    return tidied


def _why_kept(item: Item, root: str, main: str) -> str:
    """Return the warning for a closed item's worktree that still holds work."""
    committed = git.run(root, "diff", "--name-only", "--no-ext-diff", "-z", f"{main}...HEAD", "--")
    files = git.uncommitted_files(root) or git.names(committed)
    warning = f"{item.ref} is closed, but {root} holds work that main lacks"
    if files:
        warning += f": {text.some(files)}"
    return f"{warning}. Save what you need, then remove it with `git worktree remove`."


def _is_merged(backend: Backend, item: Item, tip: str, main: str) -> bool:
    if git.is_ancestor(backend.caller.repo, tip, main):
        return True
    change = backend.latest_change(item.number)  # A squash leaves no trace of it on main.
    if change is None or change.status != "merged":
        return False
    # A merge may have updated the branch on GitHub, past the tip that this machine has.
    return change.head == tip or git.is_merged(backend.caller.repo, tip, main)


def _remove(caller: Caller, item: Item, tip: str, warnings: list[str]) -> bool:
    """Delete the worktree and the branch, unless something there is uncommitted.

    Where its ignored files were saved, or why it has to stay, is added to `warnings`.
    """
    root = branches.checkout_of(caller.repo, item.branch)
    if root:
        if os.path.isdir(root) and git.uncommitted_files(root):
            return False
        try:
            warnings += removal.remove(caller.repo, root)
        except RatchetError as error:
            warnings.append(str(error))
            return False
    return git.run(caller.repo, "update-ref", "-d", f"refs/heads/{item.branch}", tip).ok


def _place(caller: Caller, item: Item) -> str:
    return worktrees.path_for(caller, f"issue-{item.number}")
