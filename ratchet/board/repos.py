"""The repos that have a board here: listing them, and attaching a board to another clone."""

import os
import shlex
from typing import NamedTuple

from ratchet import store
from ratchet.board import identity, relocation
from ratchet.board.identity import KnownRepo
from ratchet.errors import RatchetError
from ratchet.files.text import count
from ratchet.store import repos
from ratchet.vcs import checkout
from ratchet.vcs.checkout import Checkout


class ListedRepo(NamedTuple):
    """A row of `repo list`. `relink` takes `board`. `id` is None until the repo is used here."""

    path: str
    board: str
    id: str | None
    root_commit: str | None
    present: bool
    tasks: int


class Relinked(NamedTuple):
    old: ListedRepo
    set_aside: str | None


def listing() -> list[ListedRepo]:
    """Return each repo that has a board, and each known one that is still there."""
    boards = {}
    if store.exists():
        with store.reading() as db:
            boards = repos.with_boards(db)
    known = {each.board: each for each in identity.all_known()}
    listed = [_listed(name, known.get(name), boards.get(name, 0)) for name in {*boards, *known}]
    return sorted(
        (each for each in listed if each.present or each.board in boards),
        key=lambda each: each.board,
    )


def relink(typed_path: str, repo: Checkout) -> Relinked:
    """Attach the board that was at a path to this repo."""
    old = _board_at(typed_path, repo)
    return Relinked(old, relocation.relink(old.board, repo))


def lost_board_hint(repo: Checkout, *, likely_only: bool = False) -> str | None:
    """Say which board may be this repo's, if it has no tasks and a repo like it is gone.

    With `likely_only`, it says nothing of boards that have nothing in common with this repo.
    """
    if not store.exists():
        return None
    with store.reading() as db:
        if repos.has_tasks(db, repo.main):
            return None
    gone = [each for each in listing() if not each.present and each.board != repo.main]
    gone.sort(key=lambda each: -each.tasks)
    own = identity.load(identity.id_of(repo))
    for each in gone:
        if own and own.root_commit and each.root_commit == own.root_commit:
            return _offer(each, "root commit")
    # An export does not hold root commits, so an imported board has none.
    imported = [each for each in gone if each.tasks and not each.root_commit]
    for each in imported:
        if os.path.basename(each.path) == os.path.basename(repo.main):
            return _offer(each, "folder name")
    if imported and not likely_only:
        return (
            "There is a board whose repo is gone. If it is this repo's, find it with "
            "`ratchet repo list`, and run `ratchet repo relink OLD_PATH`."
        )
    return None


def _offer(gone: ListedRepo, in_common: str) -> str:
    return (
        f"The repo that was at {gone.path} has {count(gone.tasks, 'task')}, "
        f"and the same {in_common} as this one. "
        f"Run `ratchet repo relink {shlex.quote(gone.board)}` to bring its board here."
    )


def _listed(board: str, known: KnownRepo | None, tasks: int) -> ListedRepo:
    if known:
        root_commit = known.root_commit or None
        return ListedRepo(known.path, board, known.id, root_commit, known.is_still_there(), tasks)
    # A lever needs no repo, so a folder is enough.
    return ListedRepo(board, board, None, None, os.path.isdir(board), tasks)


def _board_at(typed_path: str, repo: Checkout) -> ListedRepo:
    """Find a board by its name or its last path. That may be another machine's, so try it as is."""
    expanded = os.path.expanduser(typed_path)
    spellings = {typed_path, os.path.abspath(expanded), checkout.real_path(expanded)}
    others = [each for each in listing() if each.board != repo.main]
    found = [each for each in others if spellings & {each.board, each.path}]
    found = [each for each in found if not each.present] or found
    if len(found) > 1:
        names = ", ".join(each.board for each in found)
        raise RatchetError(f"Several repos were at {typed_path}. Give one of these: {names}.")
    if found:
        return found[0]
    if repo.main in spellings:
        raise RatchetError(
            f"{repo.main} is this repo, whose board is here already. "
            "Give the path where the repo used to be, from `ratchet repo list`."
        )
    raise RatchetError(f"No board is known at {typed_path}. See `ratchet repo list`.")
