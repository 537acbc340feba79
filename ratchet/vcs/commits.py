"""Make a commit with no checkout: no hook runs, and no index or file of the user's changes."""

import os
import tempfile
from collections.abc import Mapping

from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.vcs import git

_FALLBACK_IDENTITY = ("-c", "user.name=Ratchet", "-c", "user.email=ratchet@localhost")


def commit(folder: str, tree: str, parent: str, message: str, *, merging: str = "") -> str:
    """Make a commit that no branch holds yet. `merging` is its second parent."""
    args = ["commit-tree", tree, "-p", parent]
    if not git.run(folder, "var", "GIT_COMMITTER_IDENT").ok:
        args = [*_FALLBACK_IDENTITY, *args]
    if merging:
        args += ["-p", merging]
    # Unlike `git commit`, `git commit-tree` does not read this setting.
    is_signed = git.run(folder, "config", "--type=bool", "commit.gpgsign").text == "true"
    if is_signed:
        args.append("--gpg-sign")
    made = git.run(folder, *args, stdin=message.encode(errors="replace"))
    if is_signed and not made.ok:
        said = one_line(made.stderr.decode(errors="replace"), 300)
        raise RatchetError(
            f"commit.gpgsign is set, and git could not make a signed commit: {said} "
            "Make your signing key available, then try again."
        )
    return made.checked().text


def empty_root(folder: str) -> str:
    """Make a commit with no files and no parent, for a scratch checkout of a repo that has none."""
    tree = git.run(folder, "mktree", stdin=b"").checked().text
    return git.run(folder, *_FALLBACK_IDENTITY, "commit-tree", tree, "-m", "Empty").checked().text


def blob(folder: str, data: bytes, *, saved_as: str | None = None) -> str:
    """Store content as it is, or else as `git add` would store a file of that name."""
    args = ["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin"]
    if saved_as:
        args.append(f"--path={saved_as}")
    return git.run(folder, *args, stdin=data).checked().text


def tree_with(folder: str, parent: str, blobs: Mapping[str, str | None]) -> str:
    """Return a commit's tree with these blobs at these paths. A blob of None removes its path."""
    listed = git.run(folder, "--literal-pathspecs", "ls-tree", "-z", parent, "--", *blobs)
    executable = {row.partition("\t")[2] for row in git.names(listed) if row.startswith("100755")}
    with tempfile.TemporaryDirectory() as aside:
        env = {"GIT_INDEX_FILE": os.path.join(aside, "index")}
        git.run(folder, "read-tree", parent, env=env).checked()
        for path, content in blobs.items():
            change = ["--force-remove", "--"]
            if content:
                mode = "100755" if path in executable else "100644"
                change = ["--add", "--cacheinfo", mode, content]
            git.run(folder, "update-index", *change, path, env=env).checked()
        return git.run(folder, "write-tree", env=env).checked().text
