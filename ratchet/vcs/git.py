"""Small named questions and verbs for git."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from ratchet import process
from ratchet.errors import RatchetError

# Goes before a subcommand that must run none of the repo's hooks.
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
# A git hook exports these, and they would aim every command at the caller's repo instead of ours.
_REPO_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
)
# A host lets a call through when its hook takes too long, so the guard's questions give up first.
_GUARD_TIMEOUT = 5
_MAX_TRIAL_MERGES = 20
_FATAL = 128
# Everyday commands ask these. They read no input, and run no hook that could outlive them.
_PLAIN_QUESTIONS = ("status", "merge-base")
# The command is the same in every language that git speaks.
_TRUST_ADVICE = b"git config --global --add safe.directory "


class Untrusted(RatchetError):
    """Git refuses a repo that another user owns."""


class FileStatus(NamedTuple):
    """A line of `git status`: its two letters, and the path from the checkout's root."""

    staged: str
    unstaged: str
    path: str

    @property
    def is_untracked(self) -> bool:
        return self.staged in "?!"

    @property
    def is_conflicted(self) -> bool:
        letters = self.staged + self.unstaged
        return "U" in letters or letters in ("AA", "DD")


def run(
    folder: str,
    *args: str,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
    timeout: float = 120,
) -> process.Result:
    """Run git in a folder, and refuse a repo that git does not trust.

    Many callers take a failure for "no", and that one must not pass for "no such branch".
    """
    result = attempt(folder, *args, stdin=stdin, env=env, timeout=timeout)
    if result.exit_code == _FATAL and _TRUST_ADVICE in result.stderr:
        raise _untrusted(result)
    return result


def attempt(
    folder: str,
    *args: str,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
    timeout: float = 120,
) -> process.Result:
    """Run git and return any failure as a result, since the guard must still give a verdict.

    Questions take no locks, so they never get in the user's way.
    """
    inherited = {name: value for name, value in os.environ.items() if name not in _REPO_VARIABLES}
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    variables = inherited | quiet | (env or {})
    argv = ["git", *args]
    if args[0] in _PLAIN_QUESTIONS:
        return process.ask(argv, cwd=folder, env=variables, timeout=timeout)
    return process.run(argv, cwd=folder, env=variables, stdin=stdin, timeout=timeout)


def require_trusted(folder: str) -> None:
    """Refuse a repo that git will not work in, because another user owns it."""
    run(folder, "rev-parse", "--git-dir")


def _untrusted(result: process.Result) -> Untrusted:
    """Return the error for another user's repo. Git names the path to trust, already quoted."""
    advice = result.stderr.partition(_TRUST_ADVICE)[2]
    path = os.fsdecode(advice).partition("\n")[0]
    return Untrusted(
        f"Git refuses to work in {path}, because another user owns it. "
        f"If you trust it, run `{_TRUST_ADVICE.decode()}{path}`."
    )


def names(result: process.Result) -> list[str]:
    """Return the paths in the output of a `-z` command."""
    return [os.fsdecode(name) for name in result.stdout.split(b"\0") if name]


def has_commits(folder: str) -> bool:
    return run(folder, "rev-parse", "--quiet", "--verify", "HEAD").ok


def root_commit(folder: str) -> str:
    """Return the first commit on HEAD's line of first parents; empty if git cannot tell in time."""
    listing = ("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
    return attempt(folder, *listing, timeout=_GUARD_TIMEOUT).text


def count_commits(folder: str, revisions: str) -> int:
    return int(run(folder, "rev-list", "--count", revisions, "--").checked().text)


def tracked_files(folder: str) -> list[str]:
    return names(run(folder, "ls-files", "-z").checked())


def has_branch(folder: str, branch: str) -> bool:
    return attempt(folder, "show-ref", "--quiet", "--verify", f"refs/heads/{branch}").ok


def default_branch(folder: str) -> str:
    """Return origin's default branch, else a conventional one that exists, else the current one."""
    origin = run(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    if origin.ok:
        return origin.text.removeprefix("refs/remotes/origin/")
    for branch in ("main", "master", "trunk"):
        if has_branch(folder, branch):
            return branch
    current = run(folder, "symbolic-ref", "--quiet", "HEAD").text
    return current.removeprefix("refs/heads/") or "main"


def exclude(common_dir: str, *patterns: str) -> None:
    """Keep paths out of `git status` in every worktree, without changing a tracked file."""
    os.makedirs(os.path.join(common_dir, "info"), exist_ok=True)
    with open(os.path.join(common_dir, "info", "exclude"), "a+b") as file:
        file.seek(0)
        present = file.read()
        missing = [line for line in map(os.fsencode, patterns) if line not in present.splitlines()]
        if not missing:
            return
        if present and not present.endswith(b"\n"):
            file.write(b"\n")
        file.write(b"\n".join(missing) + b"\n")


def is_ignored(folder: str, path: str) -> bool:
    """Return whether git ignores the path. It never ignores one that it tracks."""
    return attempt(folder, "check-ignore", "--quiet", "--", f"./{path}").ok


def ignored_among(folder: str, paths: "Iterable[str]") -> list[str]:
    """Return those of the paths that git ignores. It never ignores one that it tracks."""
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    ignored = run(folder, "check-ignore", "-z", "--stdin", stdin=asked)
    return [name.removeprefix("./") for name in names(ignored)]


def matches_ignore_rule(folder: str, path: str) -> bool:
    """Return whether git would ignore the path if it were untracked. The index is not read."""
    return attempt(folder, "check-ignore", "--quiet", "--no-index", "--", f"./{path}").ok


def file_statuses(folder: str, *pathspecs: str, ignored: bool = False) -> list[FileStatus]:
    """Return the status of each uncommitted file, and with `ignored` of each ignored one too."""
    options = ["--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=none"]
    if ignored:
        options.append("--ignored=matching")
    listed = run(folder, "status", *options, "--", *pathspecs, timeout=_GUARD_TIMEOUT).checked()
    return [FileStatus(entry[0], entry[1], entry[3:]) for entry in names(listed)]


def assumed_unchanged(folder: str, *pathspecs: str) -> list[str]:
    """Return the files whose edits `git status` has been told not to look for."""
    listing = ("ls-files", "-z", "-v", "--full-name", "--", *pathspecs)
    entries = names(run(folder, *listing, timeout=_GUARD_TIMEOUT).checked())
    return [entry[2:] for entry in entries if entry[0] == "h"]


def files_only_in(folder: str, commit: str, *pathspecs: str) -> list[str]:
    """Return the files that a commit has and the index does not."""
    diff = ("diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", commit)
    return names(run(folder, *diff, "--", *pathspecs, timeout=_GUARD_TIMEOUT).checked())


def would_clean(folder: str, options: list[str], pathspecs: list[str]) -> list[str]:
    """Return what `git clean` would remove, as paths from the folder."""
    dry_run = ("-c", "core.quotePath=false", "clean", *options, "--dry-run", "--", *pathspecs)
    lines = run(folder, *dry_run, env={"LC_ALL": "C"}, timeout=_GUARD_TIMEOUT).checked().text
    prefix = "Would remove "
    return [line.removeprefix(prefix) for line in lines.split("\n") if line.startswith(prefix)]


def edited_files(folder: str, *paths: str) -> list[str]:
    """Return the tracked files at or under these paths that hold uncommitted edits."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
    entries = names(run(folder, "--literal-pathspecs", *status, "--", *paths).checked())
    return [entry[3:] for entry in entries if "D" not in entry[:2]]


def conflicted_files(folder: str) -> list[str]:
    return [entry.partition("\t")[2] for entry in names(attempt(folder, "ls-files", "-z", "-u"))]


def is_ancestor(folder: str, older: str, newer: str) -> bool:
    return attempt(folder, "merge-base", "--is-ancestor", "--end-of-options", older, newer).ok


def is_merged(folder: str, branch: str, into: str) -> bool:
    """Return whether a branch was merged, squash-merged or rebase-merged into another.

    The last two leave a commit to which merging the branch would add nothing. Finding it needs
    git 2.38, and is given up after a few seconds; the answer is then no. Nothing is written to
    the repo.
    """
    if is_ancestor(folder, branch, into):
        return True
    base = merge_base(folder, branch, into)
    if base is None:
        return False
    deadline = time.monotonic() + _GUARD_TIMEOUT
    candidates = _commits_after_same_files(folder, base, branch, into)
    if not candidates:
        return False
    objects = run(folder, "rev-parse", "--path-format=absolute", "--git-path", "objects").text
    import tempfile

    with tempfile.TemporaryDirectory(prefix="ratchet-merge-") as scratch:
        os.mkdir(os.path.join(scratch, "info"))
        with open(os.path.join(scratch, "info", "alternates"), "wb") as alternates:
            alternates.write(os.fsencode(objects))
        aside = {"GIT_OBJECT_DIRECTORY": scratch}
        for commit in [into, *candidates[:_MAX_TRIAL_MERGES]]:
            merge = ("merge-tree", "--write-tree", commit, branch)
            merged = run(folder, *merge, env=aside, timeout=max(0, deadline - time.monotonic()))
            if merged.ok and merged.text == resolve(folder, f"{commit}^{{tree}}"):
                return True
    return False


def _commits_after_same_files(folder: str, base: str, branch: str, into: str) -> list[str]:
    """Return the commits of `into` by which it had changed every file that the branch changes.

    Only commits that change one of those files are listed, the oldest first.
    """
    changed = set(names(run(folder, "diff-tree", "-r", "-z", "--name-only", base, branch)))
    history = run(folder, "rev-list", "--reverse", "--topo-order", f"{base}..{into}", "--")
    listing = ("diff-tree", "--stdin", "-r", "-z", "--name-only")
    changes = run(folder, *listing, stdin=history.stdout, timeout=_GUARD_TIMEOUT)
    commits = set(history.text.split())
    unseen = set(changed)
    found = []
    commit = base
    for name in names(changes):  # Each commit's id is followed by its files.
        if name in commits:
            commit = name
        elif name in changed:
            unseen.discard(name)
            if not unseen:
                found.append(commit)
    return list(dict.fromkeys(found))


def ref_tips(folder: str) -> dict[str, str]:
    """Return the id of each branch, remote branch and tag by full name, less symbolic refs."""
    fields = "--format=%(refname) %(objectname) %(symref)"
    listed = run(folder, "for-each-ref", fields, "refs/heads", "refs/remotes", "refs/tags")
    rows = [line.split(" ") for line in os.fsdecode(listed.checked().stdout).split("\n") if line]
    return {name: tip for name, tip, target in rows if not target}


def commits_not_in(folder: str, tip: str, others: Iterable[str]) -> list[str]:
    """Return the short id and subject of each commit of a tip that none of the others holds."""
    revisions = "".join(f"^{other}\n" for other in others).encode()
    listing = ("rev-list", "--oneline", "--stdin", tip, "--")
    listed = run(folder, *listing, stdin=revisions, timeout=_GUARD_TIMEOUT).checked()
    return [line for line in listed.text.split("\n") if line]


def resolve(folder: str, name: str) -> str | None:
    """Return the id of a commit or a tree, or None if the name is unknown."""
    return run(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", name).text or None


def merge_base(folder: str, commit: str, *others: str) -> str | None:
    """Return the newest commit that this one shares with any of the others."""
    return run(folder, "merge-base", "--end-of-options", commit, *others).text or None


def past_tips(folder: str, ref: str, count: int) -> list[str]:
    """Return a ref's commit and the earlier ones in its reflog, the newest first."""
    logged = run(folder, "rev-list", "--walk-reflogs", f"--max-count={count}", ref, "--").text
    if logged:
        return logged.split()
    return run(folder, "rev-parse", "--quiet", "--verify", ref).text.split()


def add_worktree(folder: str, path: str, branch: str, start: str) -> None:
    """Check a branch out at a new path. The branch is made from `start` unless it exists."""
    args = ["--", path, branch]
    if start != branch and not has_branch(folder, branch):
        args = ["--no-track", "-b", branch, "--", path, start]
    run(folder, "worktree", "add", "--quiet", *args).checked()


def forget_worktree(folder: str, path: str) -> None:
    """Drop git's record of a worktree whose folder is gone."""
    if not os.path.lexists(path):
        run(folder, "worktree", "remove", "--", path)


def file_state(folder: str, path: str) -> str:
    """Return `clean`, `modified`, `untracked` or `ignored` for a file."""
    status = ("status", "--porcelain", "-z", "--untracked-files=all", "--ignored")
    code = attempt(folder, "--literal-pathspecs", *status, "--", path).text[:2]
    return {"": "clean", "??": "untracked", "!!": "ignored"}.get(code, "modified")


def ignored_paths(folder: str) -> list[str]:
    """Return the paths that git ignores. A wholly ignored folder is one, with a final slash."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return names(attempt(folder, *listing))


def uncommitted_files(folder: str, *paths: str) -> list[str]:
    """Return the files that differ from HEAD or are untracked, under `paths` if any are given."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [entry[3:] for entry in names(run(folder, *status, "--", *paths).checked())]


def refs(folder: str, *full_names: str) -> dict[str, tuple[str, str]]:
    """Return the commit and the upstream of each of these refs that exists."""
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
