"""For `git-destructive`: a second look at a git command that seems to do harm."""

import os
import time

from ratchet.errors import RatchetError
from ratchet.guard import places
from ratchet.guard.call import Call
from ratchet.guard.rules import git_verbs
from ratchet.shell import UNKNOWN, ProgramRun, paths, programs
from ratchet.shell.programs.git import Invocation
from ratchet.vcs import checkout

# A host lets a call through when its hook takes too long, so looking must end well before that.
_MAX_SECONDS = 5
_MAX_INSPECTIONS = 200
_FILE_VERBS = ("checkout", "switch", "restore", "clean", "rm", "reset", "checkout-index")
_MAKE_NO_FOLDERS = ("", "builtins", "readers")


class RepoInspection:
    """Looks at the repos of one call. A `position` is a command's place among the call's runs."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._deadline = time.monotonic() + _MAX_SECONDS
        self._count = 0

    def is_in_scratch(self, position: int, git: Invocation) -> bool:
        """Return whether all that a git command can harm is the agent's scratch space."""
        self._count += 1
        if not self._has_time() or _reaches_beyond_its_repo(git):
            return False
        folders = [git.folder, *git.other_paths]
        return all(self._is_scratch_folder(position, folder) for folder in folders)

    def confirmed_harm(self, position: int, git: Invocation, assumed_harm: str) -> str | None:
        """Return the harm that is left once the repo has been looked at."""
        if not self._has_time():
            return assumed_harm
        if self._harms_only_a_new_worktree(position, git):
            return None
        if not self._call.is_standard:
            return assumed_harm
        from ratchet.guard.rules.git_measured import CannotTell, MeasuredLosses

        default_branch = self._call.config.repo.default_branch
        runs = [*self._earlier(position), self._call.runs[position]]
        losses = MeasuredLosses(git, default_branch, runs, self._deadline)
        try:
            harm = git_verbs.harm(git, losses)
        except CannotTell as reason:
            return f"{assumed_harm} {reason}"
        except RatchetError as error:
            return f"{assumed_harm} Git could not tell what would be lost: {error}"
        if harm and losses.savable and all(map(self._can_be_saved, losses.savable)):
            self._call.must_save += losses.savable
            return None
        return harm

    def _can_be_saved(self, path: str) -> bool:
        """Return whether checkpoints are on and can hold a file."""
        call = self._call
        if not call.can_save or call.checkout_of(path) is None:
            return False
        return os.lstat(path).st_size <= call.config.undo.max_file_mb * 1024 * 1024

    def _earlier(self, position: int) -> list[ProgramRun]:
        """Return the earlier runs, without the copies of this one for other possible states."""
        runs = self._call.runs
        judged = runs[position]
        while position and runs[position - 1].argv == judged.argv:
            if runs[position - 1].source is not judged.source:
                break
            position -= 1
        return runs[:position]

    def _has_time(self) -> bool:
        return self._count <= _MAX_INSPECTIONS and time.monotonic() < self._deadline

    def _is_scratch_folder(self, position: int, folder: str) -> bool:
        path = paths.real(folder)
        if not places.is_in_scratch_repo(self._call, os.path.join(path, ".git")):
            return False
        earlier = self._earlier(position)
        for root, adding in _added_worktrees(earlier).items():
            owner = os.path.join(paths.real(adding.folder), ".git")
            if paths.within(path, root) and not places.is_in_scratch_repo(self._call, owner):
                return False
        if os.path.isdir(path):
            return _is_in_a_repo(path) or not all(map(_makes_no_folders, earlier))
        if any(_may_make(run, path) for run in earlier):
            return True
        if UNKNOWN in path:
            return False
        # The folder is missing. `git -C` then fails, but after a failed `cd` git runs elsewhere.
        # The walker follows that case itself, unless an earlier program may have made folders.
        was_entered = not os.path.isdir(self._call.runs[position].cwd)
        return not was_entered or all(map(_makes_no_folders, earlier))

    def _harms_only_a_new_worktree(self, position: int, git: Invocation) -> bool:
        """Return whether a command discards only files of a worktree that this call added."""
        options = git_verbs.options_of(git)
        if git.verb == "worktree" and options.operands[:1] == ["remove"]:
            path = paths.real(paths.absolute(git.folder, options.operands[-1]))
        elif git.verb in _FILE_VERBS and not git.other_paths and not options.has("reset-branch"):
            path = paths.real(git.folder)
        else:
            return False
        if not (self._call.is_standard or places.is_temp(path)):
            return False
        for root, adding in _added_worktrees(self._earlier(position)).items():
            if paths.within(path, root) and not checkout.git_dir_of(root):
                moves_branch = git.verb == "reset" and options.operands not in ([], ["HEAD"])
                return not moves_branch or git_verbs.options_of(adding).has("-b", "--detach", "-d")
        return False


def _reaches_beyond_its_repo(git: Invocation) -> bool:
    if git.verb == "config":
        return git_verbs.options_of(git).has("--global", "--system", "-f")
    return git.verb == "push"


def _is_in_a_repo(folder: str) -> bool:
    is_bare = os.path.isfile(os.path.join(folder, "HEAD"))
    return is_bare or checkout.enclosing(folder) is not None


def _added_worktrees(runs: list[ProgramRun]) -> dict[str, Invocation]:
    """Return each `git worktree add` among the runs, by the real path that it makes."""
    added = {}
    for run in runs:
        if run.name != "git" or "worktree" not in run.argv:
            continue
        git = Invocation(run)
        operands = git_verbs.options_of(git).operands
        if git.verb == "worktree" and operands[:1] == ["add"] and len(operands) > 1:
            added[paths.real(paths.absolute(git.folder, operands[1]))] = git
    return added


def _makes_no_folders(run: ProgramRun) -> bool:
    handler, _ = programs.row_of(run.name) or ("unknown", "")
    return not run.argv or handler.partition(".")[0] in _MAKE_NO_FOLDERS


def _may_make(run: ProgramRun, path: str) -> bool:
    """Return whether a run names a missing folder, or one above it, and so may make it."""
    if run.name == "mktemp":
        return "XXX" in path
    if _makes_no_folders(run) or run.name in ("rm", "rmdir"):
        return False
    folder = run.cwd
    names = run.argv[1:]
    if run.name == "git":
        git = Invocation(run)
        if git.verb not in ("init", "clone", "worktree"):
            return False
        folder = git.folder
        names = git.args
    if "clone" in run.argv:  # A clone is named after its source, unless it is given a name.
        source = run.argv[-1].rstrip("/").replace(":", "/")
        names = [*names, os.path.basename(source).removesuffix(".git")]
    for name in names:
        named = paths.real(paths.absolute(folder, name))
        if paths.within(named, path) or (paths.within(path, named) and not os.path.isdir(named)):
            return True
    return False
