"""For `git-destructive` under `standard`: what each destructive act would really lose."""

import os
import time

from ratchet.guard import places
from ratchet.guard.rules.git_assumed import WHOLE_TREE, AssumedLosses
from ratchet.guard.rules.git_steps import EarlierSteps, split_revision
from ratchet.guard.uncommitted import holds_files
from ratchet.shell import UNKNOWN, Match, ProgramRun, paths
from ratchet.shell.programs.git import Invocation
from ratchet.vcs import branches, checkout, git

# The walker cuts a glob's matches short, so a list this long may not be the whole of it.
_MAX_PATHSPECS = 200
_STATUS_SETTINGS = ("core.excludesfile", "core.worktree", "remote.", "url.", "include")
_KEEP_FILES = "Commit or `git stash` first, or ask the owner."
_KEEP_COMMITS = "Merge or push first, or keep them on another branch, or ask the owner."


class CannotTell(Exception):
    """The repo as it is now does not say what would be lost. The message says why."""


class MeasuredLosses(AssumedLosses):
    """The answers of the `standard` profile, which come from asking git.

    `runs` are those of the call, up to and including the one that is judged.
    """

    def __init__(
        self, command: Invocation, default_branch: str, runs: list[ProgramRun], deadline: float
    ) -> None:
        super().__init__(command, default_branch)
        self._command = command
        self._runs = runs
        self._deadline = deadline
        # If all that would be lost is edits to files that the command names, these are the files.
        self.savable: list[str] = []

    def is_revision(self, name: str) -> bool:
        self._checkout()
        return bool(name) and git.resolve(self.folder, f"{name}^{{tree}}") is not None

    def of_refused(self, apparent_harm: str) -> str | None:
        if UNKNOWN in "".join(self._command.args):
            return apparent_harm
        return None

    def of_reset(self, target: str) -> str | None:
        loss = self.of_forced_switch(target)
        if loss or target in ("HEAD", "@"):
            return loss
        steps = self._steps_with_known_refs()
        for branch in self._possible_heads(steps):
            is_backed_up = branch in steps.created.values()
            if is_backed_up and not self._lost_commits(steps, branch, kept=[]):
                continue  # Then the target does not matter, and git need not know it yet.
            kept = [self._commit(steps, target)]
            lost = self._lost_commits(steps, branch, kept=kept)
            if lost:
                return f"drops {_commits(lost)} from {branch}. {_KEEP_COMMITS}"
        return None

    def of_forced_switch(self, target: str) -> str | None:
        steps, statuses = self._statuses([WHOLE_TREE])
        lost = [status.path for status in statuses if not status.is_untracked]
        if not lost:
            lost = self._overwritten(steps, statuses, target, [WHOLE_TREE])
        return _discards(lost)

    def of_restoring(
        self, pathspecs: list[str], source: str, *, staged: bool = False, resolving: bool = False
    ) -> str | None:
        if not pathspecs:
            return None  # Git refuses.
        pathspecs = _known(pathspecs)
        steps, statuses = self._statuses(pathspecs)
        lost = []
        for status in statuses:
            if status.is_conflicted:
                is_lost = not resolving
            else:  # A deleted file only comes back.
                is_lost = status.unstaged in "MTA" or (staged and status.staged in "MTA")
            if is_lost:
                lost.append(status.path)
        if source and not lost:
            lost = self._overwritten(steps, statuses, source, pathspecs)
        # A checkpoint holds the file, but not another version of it in the index.
        drops_staged = staged and any(s.staged in "MTA" and s.unstaged != " " for s in statuses)
        is_conflicted = any(status.is_conflicted for status in statuses)
        if lost and not (drops_staged or is_conflicted):
            self.savable = self._named_files(pathspecs)
        return _discards(lost)

    def of_removing(self, pathspecs: list[str]) -> str | None:
        return self.of_restoring(pathspecs, "", staged=True)

    def of_cleaning(self, options: list[str], pathspecs: list[str]) -> str | None:
        steps = self._steps(self._checkout())
        self._require_unchanged(steps.changes_files)
        takes_ignored = "-x" in options or "-X" in options
        lost = []
        for name in git.would_clean(self.folder, options, _known(pathspecs)):
            is_generated = places.is_cache(name) or (takes_ignored and places.is_build_output(name))
            if not is_generated and holds_files(os.path.join(self.folder, name)):
                lost.append(name)
        if not lost:
            return None
        return (
            f"deletes {_first_few(lost)} for good. Remove the files that you made by name instead."
        )

    def of_removing_worktree(self, name: str) -> str | None:
        if UNKNOWN in name:
            raise CannotTell("Spell the path out, so that the worktree can be looked at.")
        here = self._checkout()
        path = paths.real(paths.absolute(self.folder, name))
        for root in here.linked_roots():
            # Git also takes the last names of a worktree's path.
            if root == path or root.replace(os.sep, "/").endswith("/" + name.rstrip("/")):
                loss = self._worktree_loss(root)
                if loss:
                    return loss
        self._require_unchanged(self._steps(here).changes_refs)
        return None

    def of_deleting(self, branches: list[str]) -> str | None:
        if not branches:
            return None  # Git refuses.
        steps = self._steps_with_known_refs()
        steps.dropped.update(f"refs/heads/{branch}" for branch in branches)
        for branch in branches:
            if branch == self.default_branch:
                return f"deletes {branch}, the default branch. Ask the owner to do that instead."
            lost = self._lost_commits(steps, branch, kept=[])
            if lost:
                return f"deletes {branch}, with {_commits(lost)}. {_KEEP_COMMITS}"
        return None

    def of_deleting_remote(self, remote: str, branches: list[str]) -> str | None:
        if not branches:
            return None  # Git refuses.
        steps = self._steps_with_known_refs()
        self._require_unchanged(steps.changes_remote)
        tips = git.ref_tips(self.folder)
        head = git.run(self.folder, "symbolic-ref", "--quiet", f"refs/remotes/{remote}/HEAD").text
        for name in branches:
            branch = name.removeprefix("refs/heads/")
            ref = f"refs/remotes/{remote}/{branch}"
            if branch == self.default_branch or ref == head:
                return f"deletes {branch}, the default branch. Ask the owner to do that instead."
            if ref not in tips:
                raise CannotTell(f"{remote}/{paths.shown(branch)} is not a fetched branch.")
            if not self._is_merged(steps, tips, tips[ref]):
                return (
                    f"deletes {remote}/{branch}, which is not merged into {self.default_branch}. "
                    "If it was merged just now, run `git fetch` first. Otherwise ask the owner."
                )
        return None

    def of_moving(self, branch: str, target: str) -> str | None:
        steps = self._steps_with_known_refs()
        lost = self._lost_commits(steps, branch, kept=[self._commit(steps, target)])
        if not lost:
            return None
        return f"drops {_commits(lost)} from {branch}. {_KEEP_COMMITS}"

    def _named_files(self, pathspecs: list[str]) -> list[str]:
        """Return the real paths, if each pathspec is the plain name of one file."""
        if self._command.verb not in ("restore", "checkout"):
            return []
        is_from_glob = any(isinstance(arg, Match) for arg in self._runs[-1].argv)
        if is_from_glob or any(name[:1] == ":" or set(name) & set("*?") for name in pathspecs):
            return []
        named = [paths.absolute(self.folder, name) for name in pathspecs]
        if not all(map(os.path.isfile, named)):
            return []
        return [paths.real(path, follow=False) for path in named]

    def _checkout(self) -> checkout.Checkout:
        command = self._command
        if command.other_paths or any(key.startswith(_STATUS_SETTINGS) for key in command.settings):
            raise CannotTell(
                "The command's git settings keep the guard from checking what would be lost."
            )
        found = None
        if os.path.isdir(self.folder):
            found = checkout.find(self.folder)
        if found is None:
            raise CannotTell(f"There is no checkout to look at in {paths.shown(self.folder)} yet.")
        return found

    def _steps(self, here: checkout.Checkout) -> EarlierSteps:
        return EarlierSteps(here, self._runs)

    def _steps_with_known_refs(self) -> EarlierSteps:
        steps = self._steps(self._checkout())
        self._require_unchanged(steps.changes_refs)
        return steps

    def _require_unchanged(self, changer: ProgramRun | None) -> None:
        if changer:
            step = paths.shown(" ".join(changer.argv[:2]) or changer.source[:60])
            raise CannotTell(
                f"`{step}` comes first and may change what would be lost. "
                "Run this git command in a call of its own: it passes if it loses nothing."
            )

    def _statuses(self, pathspecs: list[str]) -> tuple[EarlierSteps, list[git.FileStatus]]:
        """Return the earlier steps, and the files that are uncommitted after them."""
        steps = self._steps(self._checkout())
        self._require_unchanged(steps.changes_files)
        statuses = git.file_statuses(self.folder, *pathspecs)
        # A stash fails on a conflict, or on a file that is only marked to be added.
        can_stash = not any(status.is_conflicted or status.unstaged == "A" for status in statuses)
        if steps.has_stashed and can_stash:
            statuses = [status for status in statuses if status.is_untracked]
        hidden = git.assumed_unchanged(self.folder, *pathspecs)
        if hidden:
            raise CannotTell(f"Git is set not to look for edits to {_first_few(hidden)}.")
        return steps, statuses

    def _overwritten(
        self, steps: EarlierSteps, statuses: list[git.FileStatus], source: str, pathspecs: list[str]
    ) -> list[str]:
        """Return the untracked or ignored files that a revision's files would replace."""
        tree = git.resolve(self.folder, f"{steps.from_head(source)}^{{tree}}")
        may_differ = tree is None or (steps.has_fetched and source != "HEAD")
        untracked = [status.path for status in statuses if status.is_untracked]
        if may_differ and untracked:
            raise CannotTell(f"It may overwrite the untracked {_first_few(untracked)}.")
        if tree is None:
            return []
        root = self._checkout().root
        arriving = git.files_only_in(self.folder, tree, *pathspecs)
        return [name for name in arriving if os.path.lexists(os.path.join(root, name))]

    def _worktree_loss(self, root: str) -> str | None:
        there = checkout.find(root)
        if there is None:
            return None
        steps = self._steps(there)
        self._require_unchanged(steps.changes_files)
        files = [status.path for status in git.file_statuses(root)]
        files = [name for name in files if not places.is_cache(name)]
        if files:
            return (
                f"removes {root}, with uncommitted work in {_first_few(files)}. Commit there first."
            )
        if there.branch():
            return None
        lost = git.commits_not_in(root, "HEAD", git.ref_tips(root).values())
        if not lost:
            return None
        return f"removes {root}, with {_commits(lost)}. {_KEEP_COMMITS}"

    def _possible_heads(self, steps: EarlierSteps) -> list[str]:
        """Return the branches that the command may be on. A switch to one that is in use fails."""
        first, *switched_to = steps.heads
        root = self._checkout().root
        for branch in switched_to:
            user = branches.checkout_of(self.folder, branch)
            is_new = f"refs/heads/{branch}" in steps.created
            exists = git.has_branch(self.folder, branch)
            if is_new == exists or (user and paths.real(user) != root):
                return steps.heads
        return switched_to or [first]

    def _commit(self, steps: EarlierSteps, revision: str) -> str:
        """Return the commit that a revision will name."""
        revision = steps.from_head(revision)
        self._require_unchanged(steps.moved.get(split_revision(revision)[0]))
        commit = git.resolve(self.folder, f"{revision}^{{commit}}")
        if commit is None:
            raise CannotTell(f"Git does not know {paths.shown(revision)} yet.")
        return commit

    def _lost_commits(self, steps: EarlierSteps, branch: str, *, kept: list[str]) -> list[str]:
        """Return the commits that go with a branch, if the `kept` commits stay."""
        if UNKNOWN in branch or branch == "-" or "@{" in branch:
            raise CannotTell("Spell the branch's name out, so that it can be looked at.")
        self._require_unchanged(steps.moved.get(branch))
        ref = f"refs/heads/{branch}"
        tips = git.ref_tips(self.folder)
        for name, start in steps.created.items():
            tips.setdefault(name, git.resolve(self.folder, f"{start}^{{commit}}") or "")
        if branch == "HEAD":
            tip = git.resolve(self.folder, "HEAD")
        elif ref in tips:
            tip = tips[ref]
        else:  # Only a disk that ignores case finds a branch under another spelling.
            tip = git.resolve(self.folder, ref)
            tips = {name: held for name, held in tips.items() if name.lower() != ref.lower()}
        if not tip:
            return []
        others = {
            name: held
            for name, held in tips.items()
            if held and name != ref and self._survives(steps, name)
        }
        lost = git.commits_not_in(self.folder, tip, [*kept, *others.values()])
        if lost and self._is_merged(steps, others, tip):
            return []
        return lost

    def _survives(self, steps: EarlierSteps, ref: str) -> bool:
        """Return whether a ref will still hold its commits after the earlier steps."""
        if steps.has_pruned and ref.startswith("refs/remotes/"):
            return self._is_default(ref)
        return ref not in steps.dropped

    def _is_default(self, ref: str) -> bool:
        if ref.startswith("refs/remotes/"):
            return ref.split("/", 3)[-1] == self.default_branch
        return ref == f"refs/heads/{self.default_branch}"

    def _is_merged(self, steps: EarlierSteps, tips: dict[str, str], commit: str) -> bool:
        """Return whether a commit's work is on the default branch, here or on a remote."""
        defaults = {
            tip for ref, tip in tips.items() if self._is_default(ref) and ref not in steps.dropped
        }
        for default in defaults:
            if time.monotonic() > self._deadline:
                raise CannotTell("There is too much to look at. Split it into smaller calls.")
            if git.is_merged(self.folder, commit, default):
                return True
        return False


def _known(pathspecs: list[str]) -> list[str]:
    """Return the pathspecs, or the whole tree if they are not all known."""
    if len(pathspecs) >= _MAX_PATHSPECS or any(UNKNOWN in name for name in pathspecs):
        return [WHOLE_TREE]
    return pathspecs


def _discards(files: list[str]) -> str | None:
    if not files:
        return None
    return f"discards uncommitted work in {_first_few(files)}. {_KEEP_FILES}"


def _commits(lines: list[str]) -> str:
    count = "1 commit" if len(lines) == 1 else f"{len(lines)} commits"
    subjects = [line[:60] for line in lines]
    return f"{count} that no other branch, tag or remote holds ({_first_few(subjects)})"


def _first_few(names: list[str]) -> str:
    shown = ", ".join(names[:3])
    if len(names) <= 3:
        return shown
    return f"{shown} and {len(names) - 3} more"
