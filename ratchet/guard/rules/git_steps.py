"""For `git-destructive`: what the earlier steps of a command may do to a checkout.

The guard sees the repo as it is before the whole command. That says what a later step would lose
only as far as the steps before it leave things alone.
"""

import itertools
import os

from ratchet.guard.rules import git_verbs
from ratchet.guard.tracking import Tracking
from ratchet.shell import DELETE, READ, UNKNOWN, ProgramRun, paths, programs
from ratchet.shell.options import Options, parse
from ratchet.shell.programs.git import Invocation
from ratchet.vcs import checkout

# The kinds of program whose every change to a file the walker has recorded.
_KNOWN_KINDS = ("", "builtins", "readers", "find", "writers", "network")
_INTERPRETERS = ("perl", "ruby", "sqlite3")
_OTHER_READERS = ("ps", "pgrep", "hostname", "clear", "tput", "nproc", "uptime")
_GH_READERS = ("view", "list", "status", "checks", "diff", "watch")
_GIT_READERS = (
    "status log diff show rev-parse rev-list ls-files ls-tree ls-remote grep blame describe "
    "shortlog show-ref show-branch for-each-ref merge-base cherry cat-file check-ignore name-rev "
    "range-diff diff-tree diff-index diff-files count-objects fsck reflog version help"
)
# These change only files and the index, and the discards among them make no new work.
_DISCARDS = ("clean", "checkout-index")
_FILE_CHANGERS = ("add", "rm", "mv", "apply")
_COMMIT_MAKERS = ("commit", "merge", "pull", "cherry-pick", "revert", "am", "rebase")
_BRANCH_LISTERS = (
    "-l --list -a --all -r --show-current --contains --no-contains --merged --no-merged "
    "--points-at -u --unset-upstream --edit-description"
)


class EarlierSteps:
    """The effect on one checkout of all the given runs but the last, which is being judged.

    Where an effect cannot be worked out, the run that has it is named.
    """

    def __init__(self, here: checkout.Checkout, runs: list[ProgramRun]) -> None:
        self._here = here
        self._tracking = Tracking(here)
        self._added: list[str] = []  # The roots of the worktrees that the steps add.
        self.changes_files: ProgramRun | None = None
        self.changes_refs: ProgramRun | None = None
        self.changes_remote: ProgramRun | None = None
        self.has_fetched = False
        self.has_pruned = False
        self.has_stashed = False
        # The branches that the command has been on, in order. `HEAD` stands for a detached one.
        self.heads = [here.branch() or "HEAD"]
        # New branches and tags by full name, each with the revision that it starts at.
        self.created: dict[str, str] = {}
        # Branches that may have new commits, each with the run that may add them.
        self.moved: dict[str, ProgramRun] = {}
        # Refs, by full name, that may no longer hold the commits that they hold now.
        self.dropped: set[str] = set()
        for run, following in itertools.pairwise(runs):
            self._follow(run, following)

    def from_head(self, revision: str) -> str:
        """Return a revision with `HEAD` replaced by the branch that the command is then on."""
        name, rest = split_revision(revision)
        if rest.startswith("@") and len(self.heads) == 1:
            return revision  # HEAD's reflog is not its branch's.
        if name in ("HEAD", "@"):
            name = self.heads[-1]
        if rest.startswith("@"):
            return name + rest
        return self.created.get(f"refs/heads/{name}", name) + rest

    def _follow(self, run: ProgramRun, following: ProgramRun) -> None:
        if run.name == "git":
            self._git(run, Invocation(run))
        elif not _is_understood(run, following):
            self._may_change_anything(run)
        for touch in run.touches:
            is_absent = UNKNOWN not in touch.path and not os.path.lexists(touch.path)
            if touch.verb != READ and not (touch.verb == DELETE and is_absent):
                self._write(run, touch.path)

    def _may_change_anything(self, run: ProgramRun) -> None:
        """Record that the run may have changed the files, the refs and the remote."""
        self.changes_files = self.changes_refs = self.changes_remote = run

    def _write(self, run: ProgramRun, path: str) -> None:
        root = self._here.root
        if path.startswith(UNKNOWN) or paths.within(path, self._here.common_dir):
            if not path.endswith(".lock"):
                self._may_change_anything(run)
        elif paths.within(path, root) and not self._tracking.ignores(paths.relative(path, root)):
            self.changes_files = run

    def _git(self, run: ProgramRun, git: Invocation) -> None:
        if not git.verb or git.verb in _GIT_READERS.split():
            return
        is_in_new_worktree = any(paths.within(paths.real(git.folder), root) for root in self._added)
        if UNKNOWN in git.folder or git.other_paths or is_in_new_worktree:
            self._may_change_anything(run)
            return
        there = checkout.find(git.folder)
        options = git_verbs.options_of(git)
        if there is None or there.common_dir != self._here.common_dir:
            self._write(run, paths.real(git.folder))  # It may be a submodule.
        elif git.verb in ("fetch", "remote", "push"):
            self._with_remote(run, git)
        elif git.verb in ("branch", "tag", "worktree"):
            self._on_refs(run, git, options)
        elif there.root == self._here.root:
            self._on_checkout(run, git, options)
        elif git.verb not in (*_DISCARDS, *_FILE_CHANGERS, "restore", "stash"):
            self.changes_refs = run

    def _with_remote(self, run: ProgramRun, git: Invocation) -> None:
        options = parse(git.args, "-p|--prune")
        subcommand = options.first_operand
        if git.verb == "remote" and subcommand in ("", "show", "get-url"):
            return
        if git.verb == "push":
            if not git_verbs.options_of(git).has("-d"):
                self.changes_remote = run
            return
        self.changes_remote = run
        self.has_fetched = True
        self.has_pruned |= options.has("-p") or subcommand == "prune"
        if git.verb == "remote" and subcommand not in ("update", "prune", "add"):
            self.changes_refs = run
        if git.verb == "fetch":
            for refspec in options.operands[1:]:
                self._fetch_into(run, refspec)

    def _fetch_into(self, run: ProgramRun, refspec: str) -> None:
        branch = refspec.partition(":")[2].removeprefix("refs/heads/")
        if "*" in branch or UNKNOWN in branch:
            self.changes_refs = run
        elif branch:
            self._move(run, branch, rewrites=True)

    def _on_refs(self, run: ProgramRun, git: Invocation, options: Options) -> None:
        names = options.operands
        if git.verb == "worktree":
            if options.has("-B") or names[:1] == ["move"]:
                self._may_change_anything(run)
            elif names[:1] == ["add"] and len(names) > 1:
                self._added.append(paths.real(paths.absolute(git.folder, names[1])))
                self._write(run, self._added[-1])
                self._create(run, "refs/heads/", options.last("-b"), "".join(names[2:3]))
            return
        prefix = "refs/tags/" if git.verb == "tag" else "refs/heads/"
        if options.has("-d", "-D", "--delete"):
            if options.has("-r"):
                prefix = "refs/remotes/"
            self.dropped.update(prefix + name for name in names)
        elif not names or options.has(*_BRANCH_LISTERS.split()):
            return
        elif git.verb == "tag" and options.given:
            if options.has("-f", "--force"):
                self.changes_refs = run
        elif options.has("-m", "-M"):
            self.changes_refs = run
        elif options.has("-f"):
            self._move(run, names[0], rewrites=True)
        else:
            self._create(run, prefix, names[0], "".join(names[1:2]))

    def _on_checkout(self, run: ProgramRun, git: Invocation, options: Options) -> None:
        if git.verb in _DISCARDS:
            return
        if git.verb == "stash":
            self._stash(run, options)
        elif git.verb == "checkout" and git_verbs.checkout_names_files(git, options):
            return
        elif git.verb in ("checkout", "switch"):
            self._switch(run, options)
        elif git.verb == "restore":
            if options.has("--staged") and not options.has("--worktree"):
                self.changes_files = run
        elif git.verb == "reset":
            if not options.has("--hard"):
                self.changes_files = run
            if options.operands[: options.dashes][:1] not in ([], ["HEAD"]):
                self._move(run, self.heads[-1], rewrites=True)
        elif git.verb in _FILE_CHANGERS:
            self.changes_files = run
        elif git.verb in _COMMIT_MAKERS:
            self._commit(run, git, options)
        elif git.verb != "config" or len(options.operands) > 1:
            self._may_change_anything(run)

    def _commit(self, run: ProgramRun, git: Invocation, options: Options) -> None:
        self.changes_files = run
        if git.verb == "pull":
            self._with_remote(run, git)
        if git.verb == "rebase" and len(options.operands) > 1:  # It switches to the second.
            self.changes_refs = run
        self._move(run, self.heads[-1], rewrites=git.verb == "rebase" or options.has("--amend"))

    def _stash(self, run: ProgramRun, options: Options) -> None:
        subcommand = options.first_operand or "push"
        if subcommand in ("push", "save"):
            is_partial = options.has("-p", "--patch", "-k", "--keep-index", "-S", "--staged")
            names_paths = subcommand == "push" and len(options.operands) > 1
            self.has_stashed |= not is_partial and not names_paths
        elif subcommand == "branch":
            self._may_change_anything(run)
        elif subcommand not in ("list", "show"):
            self.changes_files = run

    def _switch(self, run: ProgramRun, options: Options) -> None:
        target = options.first_operand
        branch = options.last("-b", "reset-branch")
        if target == "-" or UNKNOWN in target + branch:
            self.changes_refs = run
        elif options.has("reset-branch"):
            self._move(run, branch, rewrites=True)
        elif branch:
            self._create(run, "refs/heads/", branch, target)
        elif options.has("--detach", "-t"):
            self.changes_refs = run
        if branch or target:
            self.heads.append(branch or target)

    def _create(self, run: ProgramRun, prefix: str, name: str, start: str) -> None:
        if not name:
            return
        start = self.from_head(start or "HEAD")
        if split_revision(start)[0] in self.moved:
            self.moved[name] = run
        else:
            self.created[prefix + name] = start

    def _move(self, run: ProgramRun, branch: str, *, rewrites: bool) -> None:
        self.moved[branch] = run
        if rewrites:
            self.dropped.add(f"refs/heads/{branch}")


def split_revision(revision: str) -> tuple[str, str]:
    """Return the name that a revision starts from, and the rest, such as `~2`."""
    name = revision
    for mark in ("~", "^", "@{"):
        name = name.partition(mark)[0]
    return name or "HEAD", revision[len(name) :]


def _is_understood(run: ProgramRun, following: ProgramRun) -> bool:
    """Return whether the walker has recorded all that a run changes."""
    if not run.argv or run.name in _OTHER_READERS:
        return True
    if run.name == "gh":
        return any(word in _GH_READERS for word in run.argv[1:3])
    handler, _ = programs.row_of(run.name) or ("unknown", "")
    kind = handler.partition(".")[0]
    if kind in _KNOWN_KINDS:
        return run.name not in _INTERPRETERS
    if run.name in ("trap", "eval"):
        return UNKNOWN not in "".join(run.argv)
    # A wrapper or a shell adds nothing to the commands that it starts, if those could be followed.
    starts_next = following.wrappers[: len(run.wrappers) + 1] == (*run.wrappers, run.name)
    return kind in ("wrappers", "shells") and starts_next
