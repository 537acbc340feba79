"""Small named questions and verbs for git."""

import os

from ratchet import process

# A git hook exports these, and they would aim every command at the caller's repo instead of ours.
_REPO_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
)


def run(
    folder: str,
    *args: str,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
    timeout: float = 120,
) -> process.Result:
    """Run git in a folder. Questions take no locks, so they never get in the user's way."""
    inherited = {name: value for name, value in os.environ.items() if name not in _REPO_VARIABLES}
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    return process.run(
        ["git", *args],
        cwd=folder,
        env=inherited | quiet | (env or {}),
        stdin=stdin,
        timeout=timeout,
    )


def names(result: process.Result) -> list[str]:
    """The paths in the output of a `-z` command."""
    return [os.fsdecode(name) for name in result.stdout.split(b"\0") if name]


def has_commits(folder: str) -> bool:
    return run(folder, "rev-parse", "--quiet", "--verify", "HEAD").ok


def count_commits(folder: str, revisions: str) -> int:
    return int(run(folder, "rev-list", "--count", revisions, "--").checked().text)


def tracked_files(folder: str) -> list[str]:
    return names(run(folder, "ls-files", "-z").checked())


def has_branch(folder: str, branch: str) -> bool:
    return run(folder, "show-ref", "--quiet", "--verify", f"refs/heads/{branch}").ok


def default_branch(folder: str) -> str:
    """Origin's default branch, else a conventional one that exists, else the current one."""
    origin = run(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    if origin.ok:
        return origin.text.removeprefix("refs/remotes/origin/")
    for branch in ("main", "master", "trunk"):
        if has_branch(folder, branch):
            return branch
    return run(folder, "symbolic-ref", "--quiet", "HEAD").text.removeprefix("refs/heads/") or "main"


def exclude(common_dir: str, *patterns: str) -> None:
    """Keep paths out of `git status` in every worktree, without changing a tracked file."""
    os.makedirs(os.path.join(common_dir, "info"), exist_ok=True)
    with open(os.path.join(common_dir, "info", "exclude"), "a+b") as file:
        file.seek(0)
        present = file.read()
        missing = [line for line in map(os.fsencode, patterns) if line not in present.splitlines()]
        if missing:
            gap = b"\n" if present and not present.endswith(b"\n") else b""
            file.write(gap + b"\n".join(missing) + b"\n")


def is_ignored(folder: str, path: str) -> bool:
    """Whether git ignores the path. It never ignores one that it tracks."""
    return run(folder, "check-ignore", "--quiet", "--", f"./{path}").ok


def edited_files(folder: str, *paths: str) -> list[str]:
    """The tracked files at or under these paths that hold uncommitted edits."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
    entries = names(run(folder, "--literal-pathspecs", *status, "--", *paths))
    return [entry[3:] for entry in entries if "D" not in entry[:2]]


def conflicted_files(folder: str) -> list[str]:
    return [entry.partition("\t")[2] for entry in names(run(folder, "ls-files", "-z", "-u"))]


def is_ancestor(folder: str, older: str, newer: str) -> bool:
    return run(folder, "merge-base", "--is-ancestor", "--end-of-options", older, newer).ok


def resolve(folder: str, name: str) -> str | None:
    """The id of a commit or a tree; None if there is no such thing."""
    return run(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", name).text or None


def merge_base(folder: str, commit: str, *others: str) -> str | None:
    """The newest commit that this one shares with any of the others."""
    return run(folder, "merge-base", "--end-of-options", commit, *others).text or None


def past_tips(folder: str, ref: str, count: int) -> list[str]:
    """Where a ref is and, as far as its reflog tells, where it has been: the newest first."""
    logged = run(folder, "rev-list", "--walk-reflogs", f"--max-count={count}", ref, "--").text
    return logged.split() or run(folder, "rev-parse", "--quiet", "--verify", ref).text.split()


def add_worktree(folder: str, path: str, branch: str, start: str) -> None:
    """Check a branch out at a new path. The branch is made from `start` unless it exists."""
    where = [path, branch] if has_branch(folder, branch) else [path, start]
    making = [] if where[1] == branch else ["--no-track", "-b", branch]
    run(folder, "worktree", "add", "--quiet", *making, "--", *where).checked()


def forget_worktree(folder: str, path: str) -> None:
    """Drop git's record of a worktree whose folder is gone."""
    if not os.path.lexists(path):
        run(folder, "worktree", "remove", "--", path)


def file_state(folder: str, path: str) -> str:
    """`clean`, `modified`, `untracked` or `ignored`."""
    status = ("status", "--porcelain", "-z", "--untracked-files=all", "--ignored")
    code = run(folder, "--literal-pathspecs", *status, "--", path).text[:2]
    return {"": "clean", "??": "untracked", "!!": "ignored"}.get(code, "modified")


def ignored_paths(folder: str) -> list[str]:
    """What git ignores. A wholly ignored folder is one entry, with a final slash."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return names(run(folder, *listing))


def uncommitted_files(folder: str, *paths: str) -> list[str]:
    """Every path that differs from HEAD, untracked files included; with paths, only under those."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [entry[3:] for entry in names(run(folder, *status, "--", *paths).checked())]


def refs(folder: str, *full_names: str) -> dict[str, tuple[str, str]]:
    """Of those that exist, each one's commit and the ref that it tracks, if any."""
    listed = run(
        folder, "for-each-ref", "--format=%(refname) %(objectname) %(upstream)", *full_names
    )
    rows = (line.split(" ") for line in os.fsdecode(listed.checked().stdout).split("\n") if line)
    return {name: (commit, upstream) for name, commit, upstream in rows if name in full_names}


def has_ref(folder: str, prefix: str, condition: str) -> bool:
    return bool(run(folder, "for-each-ref", "--count=1", condition, prefix).checked().text)


def ahead_behind(folder: str, commit: str, base: str) -> tuple[int, int]:
    counted = run(folder, "rev-list", "--left-right", "--count", f"{commit}...{base}", "--")
    ahead, behind = counted.checked().text.split()
    return int(ahead), int(behind)
