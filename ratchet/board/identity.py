"""Recognises a repo after a move, by an id in its git directory and its last known path."""

import os

from ratchet import fast_startup, home
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.vcs.checkout import Checkout

ID_FILE = "ratchet-id"
FOLDER = "repos"
ID_BYTES = 16


class KnownRepo:
    """Where a repo was last seen. `board` is the path that its board is filed under.

    That is `path`, unless another repo has taken the place. `root_commit` is None until it has
    been looked for, and `worktree` is git's name for the worktree that heads a bare repo.
    """

    __slots__ = ("board", "git_dir", "id", "path", "root_commit", "worktree")

    def __init__(
        self,
        *,
        id: str,
        path: str,
        board: str,
        git_dir: str,
        worktree: str,
        root_commit: str | None,
    ) -> None:
        self.id = id
        self.path = path
        self.board = board
        self.git_dir = git_dir
        self.worktree = worktree
        self.root_commit = root_commit

    def is_at(self, repo: "Checkout") -> bool:
        return (self.board, self.git_dir) == (repo.main, repo.common_dir)

    def is_still_there(self) -> bool:
        found = checkout.find(self.path)
        return bool(found and self.is_at(found) and id_of(found) == self.id)

    def save(self) -> None:
        fields = {name: getattr(self, name) for name in self.__slots__}
        home.write(FOLDER, self.id, data=fast_startup.dumps(fields).encode())


def id_of(repo: "Checkout") -> str:
    """Return the repo's id; empty if it has none, or if the file holds something else."""
    found = checkout.first_line(os.path.join(repo.common_dir, ID_FILE))
    is_id = len(found) == 2 * ID_BYTES and found.isascii() and found.isalnum()
    return found if is_id else ""


def load(repo_id: str) -> KnownRepo | None:
    if not repo_id:
        return None
    try:
        return KnownRepo(**fast_startup.loads(home.read(FOLDER, repo_id).decode()))
    except (ValueError, TypeError):
        return None


def all_known() -> list[KnownRepo]:
    try:
        names = sorted(os.listdir(home.path(FOLDER)))
    except OSError:
        return []
    return list(filter(None, (load(name) for name in names if name.isalnum())))
