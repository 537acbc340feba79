"""The content of a working tree, as a hash: untracked files included, ignored ones not.

The hash is that of a git tree. Its objects are kept in the state folder, so taking one writes
nothing in the user's repo, and two hashes can be compared later. Large files are only hashed.
"""

import os
import tempfile

from ratchet import home, process
from ratchet.vcs import git, objects
from ratchet.vcs.checkout import Checkout, git_dir_of
from ratchet.vcs.staging import ScratchIndex

_PAST_TIPS = 20
_NAMES_ONLY = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")
# What `git diff-tree` and `git cat-file` say of a file whose bytes were not kept.
_NOT_KEPT = (b"unable to read", b"bad file")


def tree_hash(checkout: Checkout, *, keep: bool = True) -> str:
    """Return the hash of the working tree as it is now. Staging and committing do not change it.

    Without `keep` nothing is stored, so the hash can only be tested for equality with another.
    """
    if not keep:
        with tempfile.TemporaryDirectory() as scratch:
            return _write_tree(checkout, scratch, objects.env_discarding(checkout, scratch))
    with tempfile.TemporaryDirectory(dir=home.make_folder("content")) as scratch:
        return _write_tree(checkout, scratch, objects.env_keeping(checkout))


of = tree_hash  # Its name in release 0.1.0.


def _write_tree(checkout: Checkout, scratch: str, store: dict[str, str]) -> str:
    stage = ScratchIndex(checkout, scratch, store)
    stage.add_all()
    for path in stage.submodules():
        edited = _edited_submodule(os.path.join(checkout.root, path))
        if edited:
            stage.set_submodule(path, edited)
    return stage.write_tree()


def _edited_submodule(root: str) -> str | None:
    """Return the hash of a submodule's files, unless they are just those of its commit."""
    git_dir = git_dir_of(root)
    if git_dir is None or not git.has_commits(root) or not git.uncommitted_files(root):
        return None
    tree = tree_hash(Checkout(root, git_dir), keep=False)
    if tree == git.resolve(root, "HEAD^{tree}"):
        return None
    return tree


def changed_since(checkout: Checkout, old: str) -> list[str] | None:
    """Return the files that now differ from a hash; None if it is unknown. Nothing is stored."""
    with tempfile.TemporaryDirectory() as scratch:
        store = objects.env_discarding(checkout, scratch)
        now = _write_tree(checkout, scratch, store)
        if now == old:
            return []
        diff = git.run(checkout.root, *_NAMES_ONLY, old, now, env=store)
    if not diff.ok:
        return None
    return git.names(diff)


def changed_files(checkout: Checkout, old: str, new: str) -> list[str]:
    """Return the files that differ between two hashes or commits; none if either is unknown."""
    return git.names(_git(checkout, *_NAMES_ONLY, old, new))


def ask(checkout: Checkout, *args: str, stdin: bytes = b"") -> process.Result:
    """Run git so that it can read content hashes as well as commits, ignoring `git replace`.

    If git needs the bytes of a large file, they are taken from the working tree.
    """
    question = ("--no-replace-objects", *args)
    answer = _git(checkout, *question, stdin=stdin)
    if answer.ok or not any(words in answer.stderr for words in _NOT_KEPT):
        return answer
    with tempfile.TemporaryDirectory(dir=home.make_folder("content")) as scratch:
        store = objects.env_discarding(checkout, scratch)
        ScratchIndex(checkout, scratch, store).store_large_files()
        return git.run(checkout.root, "--literal-pathspecs", *question, env=store, stdin=stdin)


def is_same_work(
    checkout: Checkout, default_branch: str, was: tuple[str, str], has: tuple[str, str]
) -> bool:
    """Return whether the same work now stands on a later default branch, as after a rebase.

    `was` is a base with the content built on it, and `has` is a head commit with its content.
    Once the work is merged it differs from that branch in nothing, so past tips are tried too.
    """
    old_base, old = was
    head, new = has
    work = _diff(checkout, old_base, old)
    if not work:
        return False
    tips = _tips(checkout, default_branch)
    bases = {git.merge_base(checkout.root, head, tip) for tip in tips} - {old_base}
    return any(later and _diff(checkout, later, new) == work for later in bases)


def _tips(checkout: Checkout, branch: str) -> list[str]:
    """Return the present and past tips of a branch, here and on origin, each once."""
    local = git.past_tips(checkout.root, f"refs/heads/{branch}", _PAST_TIPS)
    remote = git.past_tips(checkout.root, f"refs/remotes/origin/{branch}", _PAST_TIPS)
    return list(dict.fromkeys(local + remote))


def _diff(checkout: Checkout, old: str, new: str) -> list[bytes]:
    """Return a diff without its line numbers and blob ids, which a rebase changes."""
    options = ("-r", "--patch", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv")
    patch = _git(checkout, "diff-tree", *options, old, new)
    if not patch.ok:
        # A large file's bytes are not kept. The ids of the files say the same, only more strictly.
        return _git(checkout, "diff-tree", "-r", "--no-renames", old, new).stdout.splitlines()
    lines = patch.stdout.splitlines(keepends=True)
    return [line for line in lines if not line.startswith((b"@@ ", b"index "))]


def _git(checkout: Checkout, *args: str, stdin: bytes = b"") -> process.Result:
    env = objects.env_keeping(checkout) | {"LC_ALL": "C"}
    return git.run(checkout.root, "--literal-pathspecs", *args, env=env, stdin=stdin)
