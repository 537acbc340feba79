"""The content of a working tree, as a hash: untracked files included, ignored ones not.

The hash is that of a git tree. Its objects are kept in the state folder, so taking one writes
nothing in the user's repo, and two hashes can be compared later.
"""

import os
import shutil
import tempfile

from ratchet import home, process
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout

# Ratchet's own files, and the folders in which hosts and ratchet put other worktrees.
_NOT_CONTENT = (
    ".ratchet",
    ".ratchet-state.json",
    ".ratchet.lock",
    ".ratchet-owner",
    ".claude/worktrees",
)
_PAST_TIPS = 20


def of(checkout: Checkout) -> str:
    """The hash of the working tree as it is now. Staging and committing do not change it."""
    linked = _inner_worktrees(checkout)
    with tempfile.TemporaryDirectory(dir=home.make_folder("content")) as scratch:
        index = _copy_index(checkout, scratch)

        def stage(*args: str) -> process.Result:
            return _git(checkout, "-c", "core.splitIndex=false", *args, index=index)

        stage("update-index", "-q", "--really-refresh")  # Sees through `--assume-unchanged`.
        added = stage("add", "--all", "--ignore-errors")
        if b"does not have a commit" not in added.stderr:  # An empty nested repo holds nothing.
            added.checked()
        stage("rm", "-rfq", "--cached", "--ignore-unmatch", "--", *_NOT_CONTENT, *linked).checked()
        return stage("write-tree").checked().text


def changed_since(checkout: Checkout, old: str) -> list[str] | None:
    """The files that now differ from a hash; None if it is no longer known.

    It takes no hash of the present, so it stores nothing and starts two processes, not five.
    """
    with tempfile.TemporaryDirectory() as scratch:
        stores = (home.path(*_store(checkout)), os.path.join(checkout.common_dir, "objects"))
        env = {
            "GIT_INDEX_FILE": _copy_index(checkout, scratch),
            "GIT_OBJECT_DIRECTORY": scratch,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.pathsep.join(map(_quoted, stores)),
        }
        settings = ("-c", "core.splitIndex=false", "-c", "diff.autoRefreshIndex=true")
        adding = ("add", "--all", "--intent-to-add", "--ignore-errors")
        git.run(checkout.root, *settings, *adding, env=env)
        options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=dirty")
        diff = git.run(checkout.root, *settings, "diff", *options, old, "--", env=env)
    linked = [os.path.relpath(root, checkout.root) for root in _inner_worktrees(checkout)]
    foreign = tuple(f"{name}/".replace(os.sep, "/") for name in (*_NOT_CONTENT, *linked))
    changed = [name for name in git.names(diff) if not f"{name}/".startswith(foreign)]
    return changed if diff.ok else None


def changed_files(checkout: Checkout, old: str, new: str) -> list[str]:
    """The files that differ between two hashes or commits; none if either is no longer known."""
    return git.names(
        _git(checkout, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
    )


def ask(checkout: Checkout, *args: str, stdin: bytes = b"") -> process.Result:
    """Run git where it knows the hashes as well as the commits, each as it really is."""
    return _git(checkout, "--no-replace-objects", *args, stdin=stdin)


def base(checkout: Checkout, default_branch: str) -> str | None:
    """The commit at which the checkout's own work leaves the default branch."""
    tips = _tips(checkout, default_branch, 1)
    return git.merge_base(checkout.root, "HEAD", *tips) if tips else None


def is_same_work(
    checkout: Checkout, default_branch: str, was: tuple[str, str], has: tuple[str, str]
) -> bool:
    """Whether the same work now stands on a later default branch, as after a rebase.

    `was` is a base with the content built on it, and `has` is a head commit with its content.
    Once the work is merged it differs from that branch in nothing, so past tips are tried too.
    """
    (old_base, old), (head, new) = was, has
    work = _diff(checkout, old_base, old)
    if not work:
        return False
    tips = _tips(checkout, default_branch, _PAST_TIPS)
    bases = {git.merge_base(checkout.root, head, tip) for tip in tips} - {old_base}
    return any(later and _diff(checkout, later, new) == work for later in bases)


def _tips(checkout: Checkout, branch: str, count: int) -> list[str]:
    refs = (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")
    return list(
        dict.fromkeys(tip for ref in refs for tip in git.past_tips(checkout.root, ref, count))
    )


def _diff(checkout: Checkout, old: str, new: str) -> list[bytes]:
    """A diff without its line numbers and blob ids, which a rebase changes."""
    options = ("-r", "--patch", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv")
    lines = _git(checkout, "diff-tree", *options, old, new).stdout.splitlines(keepends=True)
    return [line for line in lines if not line.startswith((b"@@ ", b"index "))]


def _inner_worktrees(checkout: Checkout) -> list[str]:
    return [root for root in checkout.linked_roots() if root.startswith(checkout.root + os.sep)]


def _copy_index(checkout: Checkout, folder: str) -> str:
    """A copy spares hashing what has not changed. Git needs its time to trust it."""
    index = os.path.join(folder, "index")
    if os.path.exists(real := os.path.join(checkout.git_dir, "index")):
        shutil.copy2(real, index)
    return index


def _store(checkout: Checkout) -> tuple[str, str]:
    return "content", home.key(checkout.common_dir)


def _quoted(path: str) -> str:
    """As git reads an entry in a list of paths, which may itself hold the separator."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _git(
    checkout: Checkout, *args: str, index: str | None = None, stdin: bytes = b""
) -> process.Result:
    alternates = (*_store(checkout), "info", "alternates")
    if not home.read(*alternates):
        home.write(*alternates, data=os.fsencode(os.path.join(checkout.common_dir, "objects\n")))
    env = {"GIT_OBJECT_DIRECTORY": home.path(*_store(checkout)), "LC_ALL": "C"}
    if index:
        env["GIT_INDEX_FILE"] = index
    return git.run(checkout.root, "--literal-pathspecs", *args, env=env, stdin=stdin)
