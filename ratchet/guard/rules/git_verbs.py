"""For `git-destructive`: each verb's options, and when they do harm.

A check returns the rest of "This `git VERB` …": the harm, and what to do instead.
"""

import os

from ratchet.guard.rules.git_assumed import (
    DELETES_FROM_REMOTE,
    DISCARDS,
    WHOLE_TREE,
    AssumedLosses,
    is_branch,
)
from ratchet.shell import UNKNOWN, paths
from ratchet.shell.options import Options, parse
from ratchet.shell.programs.git import Invocation
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SKIPS_HOOKS = "skips the repo's hooks. Fix what they report instead."
_ERASES_RECOVERY = "erases what git needs to recover lost commits. Leave that to git's own expiry."
_REWRITES = "rewrites shared history. Add a new commit instead, such as a `git revert`."
_OFF_PATHS = ("", "/dev/null", "nul", "/dev/null/")


class _GitCommand:
    """A git command with its parsed options, and what to ask about its losses."""

    def __init__(self, git: Invocation, options: Options, losses: AssumedLosses) -> None:
        self.git = git
        self.options = options
        self.has = options.has
        self.operands = options.operands
        self.subcommand = options.first_operand
        self.losses = losses

    def checkout(self) -> checkout.Checkout | None:
        if UNKNOWN in self.git.folder:
            return None
        return checkout.find(self.git.folder)

    def current_branch(self) -> str | None:
        if self.git.switched_to:
            return self.git.switched_to
        found = self.checkout()
        if found is None:
            return None
        return found.branch()

    def pathspecs(self, names: list[str]) -> list[str]:
        """Return the paths that the command is for: all, if a file or a prompt will say which."""
        if self.has("from-file") or (self.has("-p") and not names):
            return [WHOLE_TREE]
        return names


def options_of(git: Invocation) -> Options:
    """Parse the arguments of a git command."""
    spec = _VERBS[git.verb][1] if git.verb in _VERBS else ""
    return parse(git.args, f"{spec} -h")


def harm(git: Invocation, losses: AssumedLosses) -> str | None:
    """Return the harm that a git command does, where `losses` says what each act would lose."""
    if git.verb not in _VERBS:
        return None
    options = options_of(git)
    if options.has("dry-run", "--help", "-h"):
        return None
    if options.has("no-verify"):
        return SKIPS_HOOKS
    check, _ = _VERBS[git.verb]
    return check(_GitCommand(git, options, losses))


def checkout_names_files(git: Invocation, options: Options) -> bool:
    """Return whether a `git checkout` is for files, and does not switch branch."""
    if options.has("-p", "from-file", "side"):
        return True
    operands = options.operands
    if options.dashes is not None:
        return len(operands) > options.dashes
    if options.has("-b", "reset-branch", "--detach", "-t") or not operands:
        return False
    name = operands[0]
    if len(operands) > 1 or name.startswith((":", "./", "../")) or "*" in name:
        return True
    is_path = os.path.lexists(paths.absolute(git.folder, name))
    return is_path and (name == "." or not is_branch(git.folder, name))


def _no_harm(command: _GitCommand) -> None:
    """Return nothing, for a verb that does harm only by skipping hooks."""


def _reset(command: _GitCommand) -> str | None:
    if not command.has("--hard", "--merge"):
        return None
    dashes = command.options.dashes
    revisions = command.operands[:dashes]
    if len(command.operands) > 1 or revisions != command.operands:
        return command.losses.of_refused(DISCARDS)  # These modes take no paths.
    return command.losses.of_reset(command.subcommand or "HEAD")


def _switch(command: _GitCommand) -> str | None:
    target = command.subcommand or "HEAD"
    if command.has("force"):
        loss = command.losses.of_forced_switch(target)
        if loss:
            return loss
    reset = command.options.last("reset-branch")
    if reset:
        return command.losses.of_moving(reset, target)
    return None


def _checkout(command: _GitCommand) -> str | None:
    if command.has("side", "-m") and _is_resolving_conflicts(command):
        return None
    if not checkout_names_files(command.git, command.options):
        return _switch(command)
    source_count = command.options.dashes
    if source_count is None:
        source_count = int(command.losses.is_revision(command.subcommand))
    source = "".join(command.operands[:source_count][:1])
    names = command.pathspecs(command.operands[source_count:])
    return command.losses.of_restoring(
        names, source, staged=bool(source), resolving=command.has("side", "-m")
    )


def _restore(command: _GitCommand) -> str | None:
    staged = command.has("--staged")
    if staged and not command.has("--worktree"):
        return None
    if command.has("side") and _is_resolving_conflicts(command):
        return None
    source = command.options.last("-s")
    if staged and not source:
        source = "HEAD"
    names = command.pathspecs(command.operands)
    return command.losses.of_restoring(names, source, staged=staged, resolving=command.has("side"))


def _is_resolving_conflicts(command: _GitCommand) -> bool:
    from ratchet.guard.tracking import Tracking

    found = command.checkout()
    return bool(found and Tracking(found).is_mid_operation())


def _clean(command: _GitCommand) -> str | None:
    if not (command.has("-f", "-i") or "clean.requireforce" in command.git.settings):
        return None
    selection = [flag for flag in ("-d", "-x", "-X") if command.has(flag)]
    selection += [f"--exclude={pattern}" for pattern in command.options.values("-e")]
    flags = [arg for arg in command.git.args if arg.startswith("-")]
    if "".join(flags).count("f") > 1:  # A second -f takes nested repos too.
        selection.append("-ff")
    return command.losses.of_cleaning(selection, command.operands)


def _stash(command: _GitCommand) -> str | None:
    if command.subcommand in ("drop", "clear"):
        return "throws stashed work away. Use `git stash pop` or `apply`, or leave it there."
    return None


def _branch(command: _GitCommand) -> str | None:
    forced = command.has("-f")
    if (command.has("-D") or (forced and command.has("-d"))) and not command.has("-r"):
        return command.losses.of_deleting(command.operands)
    if command.has("-M") or (forced and command.has("-m")):
        source, replaced = ["HEAD", "", *command.operands][-2:]
        return command.losses.of_moving(replaced, source or "HEAD")
    if forced and command.operands:
        branch, target = [*command.operands, "HEAD"][:2]
        return command.losses.of_moving(branch, target)
    return None


def _push(command: _GitCommand) -> str | None:
    remote = command.options.last("--repo") or command.subcommand
    refspecs = command.operands
    if not command.has("--repo"):
        refspecs = refspecs[1:]
    if command.has("--prune"):
        return DELETES_FROM_REMOTE
    deleted = [spec for spec in refspecs if spec.lstrip("+").startswith(":") and spec != ":"]
    if command.has("-d"):
        deleted = refspecs
    if deleted or command.has("-d"):
        loss = command.losses.of_deleting_remote(remote, [spec.lstrip("+:") for spec in deleted])
        if loss or deleted == refspecs:
            return loss
    if command.has("-f", "--mirror") or any(refspec.startswith("+") for refspec in refspecs):
        return "overwrites the remote's history. On a topic branch, use --force-with-lease instead."
    if not command.has("--force-with-lease"):
        return None
    targets = [refspec.rpartition(":")[2] for refspec in refspecs] or ["HEAD"]
    branches: set[str | None] = set()
    for name in targets:
        if name in ("HEAD", "@"):
            branches.add(command.current_branch())
        else:
            branches.add(name.removeprefix("refs/heads/"))
    default_branch = command.losses.default_branch
    if command.has("--all") or default_branch in branches or "*" in branches:
        return f"rewrites {default_branch}, the default branch. Push a topic branch instead."
    return None


def _worktree(command: _GitCommand) -> str | None:
    if command.subcommand == "remove" and command.has("-f"):
        return command.losses.of_removing_worktree("".join(command.operands[1:2]))
    reset = command.options.last("-B")
    if reset:
        return command.losses.of_moving(reset, [*command.operands[2:], "HEAD"][0])
    return None


def _reflog(command: _GitCommand) -> str | None:
    if command.subcommand in ("expire", "delete", "drop"):
        return _ERASES_RECOVERY
    return None


def _gc(command: _GitCommand) -> str | None:
    expiries = [value for key, value in command.git.settings.items() if "expire" in key]
    at_once = {"now", "all", "0"} & {*expiries, *command.options.values("--prune")}
    if at_once:
        return _ERASES_RECOVERY
    return None


def _update_ref(command: _GitCommand) -> str | None:
    name, target = [*command.operands, "", ""][:2]
    if command.has("-d") and name.startswith("refs/heads/"):
        return command.losses.of_deleting([name.removeprefix("refs/heads/")])
    if command.has("-d"):
        return "deletes a ref even if it is not merged. Use `git branch -d` instead."
    branch: str | None = name.partition("refs/heads/")[2]
    if name == "HEAD":
        branch = command.current_branch()
    if not branch:
        return None
    return command.losses.of_moving(branch, target)


def _remove(command: _GitCommand) -> str | None:
    if command.has("-f") and not command.has("--cached"):
        return command.losses.of_removing(command.pathspecs(command.operands))
    return None


def _read_tree(command: _GitCommand) -> str | None:
    if command.has("--reset") and command.has("-u"):
        return command.losses.of_forced_switch(command.subcommand or "HEAD")
    return None


def _checkout_index(command: _GitCommand) -> str | None:
    if not command.has("-f") or command.has("--prefix"):
        return None
    return command.losses.of_restoring(command.operands or [WHOLE_TREE], "")


def _submodule(command: _GitCommand) -> str | None:
    if command.subcommand in ("deinit", "update") and command.has("-f"):
        return command.losses.of_restoring(command.operands[1:] or [WHOLE_TREE], "")
    return None


def _config(command: _GitCommand) -> str | None:
    words = [word.lower() for word in command.operands if word != "set"]
    if len(words) > 1 and words[0] == "core.hookspath" and words[1] in _OFF_PATHS:
        return SKIPS_HOOKS
    return None


_DRY = "dry-run|-n|--dry-run"
_MERGE = "no-verify|--no-verify --no-verify-signatures -s|--strategy= -X|--strategy-option="
_FROM_FILE = "from-file|--pathspec-from-file="
_SIDES = "side|--ours|--theirs"

# An option that is harmless is listed only if it takes a value, or shares a prefix with another.
_VERBS: "dict[str, tuple[Callable[[_GitCommand], str | None], str]]" = {
    "reset": (_reset, "--hard --merge --mixed"),
    "checkout": (
        _checkout,
        f"force|-f|--force reset-branch|-B= -b|--orphan= --detach|-d -t|--track=? {_SIDES} "
        f"-p|--patch {_FROM_FILE} -m|--merge --conflict=",
    ),
    "switch": (
        _switch,
        "force|-f|--force|--discard-changes reset-branch|-C|--force-create= "
        "-b|-c|--create|--orphan= --detach|-d -t|--track=?",
    ),
    "restore": (
        _restore,
        f"--staged|-S --worktree|-W -s|--source= {_SIDES}|-m|--merge -p|--patch {_FROM_FILE}",
    ),
    "clean": (_clean, f"{_DRY} -f|--force -i|--interactive -e|--exclude="),
    "stash": (_stash, "-m|--message="),
    "branch": (
        _branch,
        "-D -d|--delete -f|--force -M|-C -m|--move|-c|--copy -r|--remotes -u|--set-upstream-to= "
        "--format= --sort= --points-at=",
    ),
    "push": (
        _push,
        f"{_DRY} no-verify|--no-verify -f|--force --force-with-lease=? --force-if-includes "
        "--follow-tags -d|--delete --mirror --prune --progress --all|--branches --repo= "
        "-o|--push-option= --receive-pack|--exec=",
    ),
    "commit": (
        _no_harm,
        "dry-run|--dry-run no-verify|-n|--no-verify --no-verbose -m|--message= -F|--file= -C= -c= "
        "-t|--template= -S=? -u=? --author= --date= --fixup= --squash= --trailer= --cleanup=",
    ),
    "merge": (_no_harm, f"{_MERGE} -m|--message= -F|--file="),
    "pull": (_no_harm, f"{_MERGE} dry-run|--dry-run"),
    "rebase": (_no_harm, f"{_MERGE} -x|--exec= --onto="),
    "am": (_no_harm, "no-verify|-n|--no-verify"),
    "worktree": (_worktree, "-f|--force -b= -B= --reason="),
    "reflog": (_reflog, _DRY),
    "gc": (_gc, "--prune=?"),
    "prune": (lambda _: _ERASES_RECOVERY, _DRY),
    "filter-branch": (lambda _: _REWRITES, ""),
    "filter-repo": (lambda _: _REWRITES, "dry-run|--dry-run|--analyze|--version"),
    "update-ref": (_update_ref, "-d -m="),
    "rm": (_remove, f"{_DRY} -f|--force --cached {_FROM_FILE}"),
    "read-tree": (_read_tree, f"{_DRY} --reset -u"),
    "checkout-index": (_checkout_index, "-f|--force --prefix="),
    "submodule": (_submodule, "-f|--force -j|--jobs= --depth= --reference="),
    "config": (_config, "-f|--file="),
}
