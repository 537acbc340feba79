"""Plainly destructive commands for another machine or a container, whose files cannot be seen."""

import posixpath

from ratchet.guard.call import ASK, Call
from ratchet.shell import DELETE, UNKNOWN, WRITE, paths, remote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ratchet.shell import ProgramRun, Touch

# Folders whose content is made again on demand, wherever they are.
_DISPOSABLE = {
    "tmp", "temp", ".tmp", "shm", "node_modules", "build", "dist", "target", "coverage", ".next",
    ".nuxt", ".turbo", ".venv", "venv", ".tox", ".npm", ".gradle", "_build", "htmlcov",
}  # fmt: skip
# These are build output in a project, but can be anything further up.
_BUILD_OUTPUT = {"out", "obj", "vendor", "deps", ".output", ".svelte-kit"}
_DISPOSABLE_ENDINGS = (".log", ".pid", ".lock", ".sock", ".tmp", ".pyc", ".o", ".egg-info")
_PACKAGE_LISTS = "/var/lib/apt/lists"
_DISKS = ("sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/")
_LOSING_VERBS = (
    "branch", "checkout", "clean", "filter-branch", "filter-repo", "push", "reflog", "reset",
    "restore", "stash", "switch",
)  # fmt: skip
_INSTEAD = "What is there cannot be checked from here, so the owner must agree."


def objections(call: Call) -> "Iterator[tuple[str, str, str]]":
    """Yield the id of the rule that each objection belongs to, its action and its message."""
    for run in call.remote_runs:
        place = paths.shown(run.remote)
        for touch in run.touches:
            if _is_disk_write(touch) and _outlives_the_run(run, UNKNOWN):
                problem = f"This would overwrite the device {_shown(touch)} on {place}."
                yield "fs-destructive", ASK, f"{problem} {_INSTEAD}"
            elif _is_tree_deletion(touch) and _outlives_the_run(run, touch.path):
                problem = f"This would delete {_shown(touch)} recursively on {place}."
                yield "fs-destructive", ASK, f"{problem} {_INSTEAD}"
        if run.name != "git":
            continue
        harm = _git_harm(call, run)
        if harm:
            yield "git-destructive", ASK, f"On {place}, this {harm}"


def _shown(touch: "Touch") -> str:
    path = touch.path.removeprefix(f"{UNKNOWN}/")
    if path.startswith(remote.HOME):
        path = path[1:]
    return paths.shown(path)


def _is_disk_write(touch: "Touch") -> bool:
    name = touch.path.removeprefix("/dev/")
    return touch.verb == WRITE and name != touch.path and name.startswith(_DISKS)


def _is_tree_deletion(touch: "Touch") -> bool:
    if touch.verb != DELETE or not touch.recursive:
        return False
    path = touch.path
    names = path.split("/")
    if names[:2] in (["", "home"], ["", "Users"]):
        del names[1:3]  # A user may be called `build`.
    is_relative = names[0] == UNKNOWN
    if path.endswith((paths.FOUND, *_DISPOSABLE_ENDINGS)) or path.startswith(_PACKAGE_LISTS):
        return False
    if is_relative and names[-1] and not path.strip(UNKNOWN + "/") and not touch.match:
        return False  # A name that is wholly unknown is not plainly destructive.
    if path == UNKNOWN or any(name in _DISPOSABLE or "cache" in name.lower() for name in names):
        return False
    return not (is_relative and _BUILD_OUTPUT.intersection(names))


def _outlives_the_run(run: "ProgramRun", path: str) -> bool:
    """Return whether the path may hold anything to lose. A new container has only its mounts."""
    mounts = run.state.variables.get(remote.MOUNTS)
    if not isinstance(mounts, list):
        return True
    if path.startswith((UNKNOWN, remote.HOME)):
        return bool(mounts)
    folder = path.rstrip("*" + UNKNOWN)
    return any(_overlap(folder, mount) for mount in mounts)


def _overlap(one: str, other: str) -> bool:
    one = posixpath.join(one, "")
    other = posixpath.join(other, "")
    return one.startswith(other) or other.startswith(one)


def _git_harm(call: Call, run: "ProgramRun") -> str | None:
    from ratchet.guard.rules import git_verbs
    from ratchet.guard.rules.git_assumed import AssumedLosses
    from ratchet.shell.programs.git import Invocation

    git = Invocation(run)
    if git.verb not in _LOSING_VERBS:
        return None
    if git.verb != "push" and not _outlives_the_run(run, git.folder):
        return None
    git.folder = UNKNOWN  # A folder of the same name here says nothing about that repo.
    harm = git_verbs.harm(git, AssumedLosses(git, call.config.repo.default_branch))
    if not harm or harm == git_verbs.SKIPS_HOOKS:
        return None
    return f"`git {git.verb}` {harm}"
