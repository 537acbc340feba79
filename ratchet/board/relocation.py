"""Keep each board with its repo when repos are moved, copied or replaced.

The log is written first and the small files after it. Each step can be repeated, so the next
command finishes what a killed one began.
"""

import os

from ratchet import home, store
from ratchet.board import identity
from ratchet.board.identity import KnownRepo
from ratchet.files import lock
from ratchet.store import events, records, repos
from ratchet.vcs import checkout, links

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from ratchet.vcs.checkout import Checkout

_WAIT_SECONDS = 15
_WRITER = "terminal"
# The moves are also noted outside the database, so that a restored one can catch up with them.
_MOVES = "moves.jsonl"
_MOVES_BYTES = 256 * 1024


def settle(repo: "Checkout") -> None:
    """Record a repo that is new here, or bring its board to where it is now."""
    if not os.path.isdir(repo.common_dir) or repo.has_unknown_main:
        return
    links.record_main(repo)
    try:
        with _lock():
            _settle(repo)
    except OSError:
        # A state folder that cannot be written is for the store to report, and only if it is used.
        if _is_displaced(repo):
            raise


def relink(old: str, repo: "Checkout") -> str | None:
    """Attach the board filed under `old` to the repo.

    Returns the name under which the repo's own board was set aside, if the two could not be joined.
    """
    with _lock():
        aside = None
        with store.reading() as db:
            clashes = _clashes(db, old, repo.main)
        if clashes:
            aside = f"{repo.main}#{os.urandom(4).hex()}"
            _move(repo.main, aside, {repo.main: aside})
        _move(old, repo.main, {old: repo.main})
        for known in identity.all_known():
            if known.board == old:
                _move_objects(known, repo.common_dir)
                os.unlink(home.path(identity.FOLDER, known.id))
    return aside


def repeat_moves_since(last_at: str | None) -> None:
    """Bring a restored log, whose last event is at `last_at`, up to where the repos are now."""
    with _lock():
        for move in home.read_records(identity.FOLDER, _MOVES):
            if move["at"] > (last_at or ""):
                _append_move(move["from"], move["to"], move["folders"])


def save_root_commit(repo: "Checkout") -> None:
    from ratchet.vcs import git

    root_commit = git.root_commit(repo.root)
    try:
        with _lock():
            known = identity.load(identity.id_of(repo))
            if known:
                known.root_commit = root_commit
                known.save()
    except OSError:
        return  # It only serves a hint.


def _lock() -> "AbstractContextManager[None]":
    path = os.path.join(home.make_folder(identity.FOLDER), ".lock")
    return lock.held(path, wait=_WAIT_SECONDS, doing="moving a board")


def _is_displaced(repo: "Checkout") -> bool:
    """Return whether the board under the repo's path is known not to be its own."""
    return identity.load(identity.id_of(repo)) is not None or _occupant(repo) is not None


def _settle(repo: "Checkout") -> None:
    repo_id = identity.id_of(repo)
    known = identity.load(repo_id)
    if known and known.is_at(repo):
        return
    if known and known.is_still_there():
        if known.git_dir == repo.common_dir:
            return  # A second folder that uses the original's git directory must not change it.
        repo_id, known = "", None  # This is a copy.
    occupant = _occupant(repo)
    if occupant and (known is None or occupant.id != known.id):
        _set_aside(occupant)
    if known:
        _follow(known, repo)
    elif repo.is_bare:
        _join_worktree_boards(repo)
    repo_id = repo_id or _give_id(repo)
    if not repo_id:
        return
    root_commit = known.root_commit if known else None
    KnownRepo(
        id=repo_id,
        path=repo.main,
        board=repo.main,
        git_dir=repo.common_dir,
        worktree=_main_worktree(repo),
        root_commit=root_commit,
    ).save()


def _occupant(repo: "Checkout") -> KnownRepo | None:
    """Return the repo whose board is filed under this repo's path."""
    return next((known for known in identity.all_known() if known.board == repo.main), None)


def _give_id(repo: "Checkout") -> str:
    """Write a new id. A repo whose git directory is read-only gets none, and goes by its path."""
    repo_id = os.urandom(identity.ID_BYTES).hex()
    try:
        links.write_line(os.path.join(repo.common_dir, identity.ID_FILE), repo_id)
    except OSError:
        return ""
    return repo_id


def _set_aside(known: KnownRepo) -> None:
    """Take a board out of a newcomer's way. It waits there for its own repo, or for a relink."""
    aside = f"{known.path}#{known.id[:8]}"
    _move(known.board, aside, {known.board: aside})
    _move_objects(known, aside)
    known.board = aside
    known.save()


def _follow(known: KnownRepo, repo: "Checkout") -> None:
    """Bring a board from where its repo was last seen."""
    folders = {}
    # Otherwise nothing moved: a bare repo is now headed by another of its worktrees.
    if known.worktree == _main_worktree(repo):
        moved = links.repair(repo, known.path, known.git_dir)
        inside = known.path + os.sep
        folders = {old: new for old, new in moved.items() if not (old + os.sep).startswith(inside)}
        folders[known.board] = repo.main
    if known.board != repo.main:
        _make_room(known.board, repo.main)
        _move(known.board, repo.main, folders)
    _move_objects(known, repo.common_dir)


def _make_room(arriving: str, path: str) -> None:
    """Set aside a board that no known repo owns, if the arriving one cannot join it."""
    if not store.exists():
        return
    with store.reading() as db:
        # Tasks there were left by a repo that had no id yet, and so by another one.
        is_in_the_way = repos.has_tasks(db, path) or _clashes(db, arriving, path)
        if not is_in_the_way or not repos.has_board(db, arriving):
            return
    aside = f"{path}#{os.urandom(4).hex()}"
    _move(path, aside, {path: aside})


def _join_worktree_boards(repo: "Checkout") -> None:
    """Gather the boards that release 0.1.0 gave each worktree of a bare repo."""
    if not store.exists():
        return
    for root in repo.linked_roots():
        found = checkout.find(root)
        # A copied git directory still lists the original's worktrees.
        if root == repo.main or found is None or found.common_dir != repo.common_dir:
            continue
        with store.reading() as db:
            can_join = not _clashes(db, root, repo.main)
        if can_join:
            _move(root, repo.main, {})


def _clashes(db: store.Db, one: str, other: str) -> bool:
    """Return whether both boards have evidence, or both have loop runs: each numbers its own."""
    both = (one, other)
    if all(records.head(db, repo) for repo in both):
        return True
    return all(events.about(db, repo, "loops", last=1) for repo in both)


def _move(old: str, new: str, folders: dict[str, str]) -> None:
    """Refile a board, if there is one. `folders` gives the new place of each that moved with it."""
    at = _append_move(old, new, folders)
    if at:
        move = {"at": at, "from": old, "to": new, "folders": folders}
        home.append_record(identity.FOLDER, _MOVES, record=move, max_bytes=_MOVES_BYTES)


def _append_move(old: str, new: str, folders: dict[str, str]) -> str | None:
    """Put a move in the log and return its time, or None if there is no board to move."""
    if not store.exists():
        return None
    with store.writing() as db:
        if not repos.has_board(db, old):
            return None
        event = events.append(
            db,
            repo=old,
            subject="repo",
            kind="repo.moved",
            session=_WRITER,
            data={"to": new, "folders": folders},
        )
        db.changed_holders.update(repos.holders(db, new))
    return event.at


def _move_objects(known: KnownRepo, git_dir: str) -> None:
    """Move the objects behind a repo's content hashes, which are filed by its git directory."""
    from ratchet.vcs import objects

    is_set_aside = known.board != known.path
    if is_set_aside:
        objects.follow(known.board, git_dir)
    else:
        objects.follow(known.git_dir, git_dir)


def _main_worktree(repo: "Checkout") -> str:
    """Return git's name for the worktree that heads a bare repo; empty for any other repo."""
    if not repo.is_bare:
        return ""
    return os.path.basename(checkout.git_dir_of(repo.main) or "")
