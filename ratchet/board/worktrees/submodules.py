"""Checks out a worktree's submodules, from the main checkout's clones where it has them."""

import os

from ratchet.vcs import checkout, git

_SECONDS = 600


def listed(root: str) -> dict[str, str]:
    """Return the name of each submodule, by its path."""
    if not os.path.isfile(os.path.join(root, ".gitmodules")):
        return {}
    query = ("config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    found = {}
    for entry in git.names(git.run(root, *query)):
        key, _, path = entry.partition("\n")
        found[path] = key.removeprefix("submodule.").removesuffix(".path")
    return found


def initialise(main: str, root: str) -> list[str]:
    """Check out each submodule that is not there yet. Returns the paths of those that failed."""
    failed = []
    for path, name in listed(root).items():
        theirs = os.path.join(main, path)
        ours = os.path.join(root, path)
        if not os.path.isdir(ours) or checkout.git_dir_of(ours):
            continue
        if _clone_locally(theirs, root, path, name) or _update(root, path):
            failed += [f"{path}/{inner}" for inner in initialise(theirs, ours)]
        else:
            failed.append(path)
    return failed


def _clone_locally(theirs: str, root: str, path: str, name: str) -> bool:
    """Clone the main checkout's copy, which needs no network and has its unpushed commits."""
    if not checkout.git_dir_of(theirs):
        return False
    local = ("-c", f"submodule.{name}.url={theirs}", "-c", "protocol.file.allow=always")
    is_updated = _update(root, path, *local)
    ours = os.path.join(root, path)
    origin = git.run(theirs, "config", "remote.origin.url").text
    if origin and checkout.git_dir_of(ours):
        git.run(ours, "config", "remote.origin.url", origin)
    return is_updated


def _update(root: str, path: str, *settings: str) -> bool:
    update = ("submodule", "--quiet", "update", "--init", "--", path)
    return git.run(root, *settings, *update, timeout=_SECONDS).ok
