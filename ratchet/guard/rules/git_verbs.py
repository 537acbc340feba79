"""For `git-destructive`: each verb's options, and when they do harm.

A check returns the rest of "This `git VERB` …": the harm, and what to do instead.
"""

import os

from ratchet import checkout
from ratchet.shell import UNKNOWN, paths
from ratchet.shell.options import Options, parse
from ratchet.shell.programs.git import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SKIPS_HOOKS = "skips the repo's hooks. Fix what they report instead."
_DISCARDS = "discards uncommitted work. Commit it or `git stash` it instead, or ask the owner."
_DROPS_COMMITS = "can drop commits that no other branch holds. Use a new branch name instead."
_ERASES_RECOVERY = "erases what git needs to recover lost commits. Leave that to git's own expiry."
_REWRITES = "rewrites shared history. Add a new commit instead, such as a `git revert`."
_OFF_PATHS = ("", "/dev/null", "nul", "/dev/null/")


class _Command:
    def __init__(self, git: Invocation, options: Options, default_branch: str) -> None:
        self.git = git
        self.options = options
        self.has = options.has
        self.operands = options.operands
        self.subcommand = "".join(options.operands[:1])
        self.default_branch = default_branch

    def checkout(self) -> checkout.Checkout | None:
        return None if UNKNOWN in self.git.folder else checkout.find(self.git.folder)

    def current_branch(self) -> str | None:
        found = self.checkout()
        return self.git.switched_to or (found.branch() if found else None)

    def is_branch(self, name: str) -> bool:
        from ratchet import git

        return os.path.isdir(self.git.folder) and git.has_branch(self.git.folder, name)

    def moving_drops_commits(self, branch: str, target: str) -> bool:
        from ratchet import git

        exists = branch == self.default_branch or self.is_branch(branch)
        return exists and not (
            os.path.isdir(self.git.folder) and git.is_ancestor(self.git.folder, branch, target)
        )


def harm(git: Invocation, default_branch: str) -> str | None:
    if git.verb not in _VERBS:
        return None
    check, spec = _VERBS[git.verb]
    options = parse(git.args, f"{spec} -h")
    if options.has("dry-run", "--help", "-h"):
        return None
    return (
        SKIPS_HOOKS if options.has("no-verify") else check(_Command(git, options, default_branch))
    )


def _when(message: str, *flags: str) -> "Callable[[_Command], str | None]":
    return lambda command: message if command.has(*flags) else None


def _switch(command: _Command) -> str | None:
    if command.has("force"):
        return _DISCARDS
    reset = command.options.last("reset-branch")
    if reset and command.moving_drops_commits(reset, command.subcommand or "HEAD"):
        return _DROPS_COMMITS
    return None


def _checkout(command: _Command) -> str | None:
    if command.has("side", "-m") and _is_resolving_conflicts(command):
        return None
    if command.has("paths", "side") or _names_files(command):
        return _DISCARDS
    return _switch(command)


def _names_files(command: _Command) -> bool:
    operands, dashes = command.operands, command.options.dashes
    if dashes is not None:
        return len(operands) > dashes
    if command.has("-b", "reset-branch", "--detach", "-t") or not operands:
        return False
    name = operands[0]
    if len(operands) > 1 or name.startswith((":", "./", "../")) or "*" in name:
        return True
    is_path = os.path.lexists(paths.absolute(command.git.folder, name))
    return is_path and (name == "." or not command.is_branch(name))


def _restore(command: _Command) -> str | None:
    if command.has("--staged") and not command.has("--worktree"):
        return None
    return None if command.has("side") and _is_resolving_conflicts(command) else _DISCARDS


def _is_resolving_conflicts(command: _Command) -> bool:
    from ratchet.guard.tracking import Tracking

    found = command.checkout()
    return bool(found and Tracking(found).is_mid_operation())


def _clean(command: _Command) -> str | None:
    if command.has("-f", "-i") or "clean.requireforce" in command.git.settings:
        return "deletes untracked files for good. See them with -n, and remove yours by name."
    return None


def _stash(command: _Command) -> str | None:
    if command.subcommand in ("drop", "clear"):
        return "throws stashed work away. Use `git stash pop` or `apply`, or leave it there."
    return None


def _branch(command: _Command) -> str | None:
    forced = command.has("-f")
    if (command.has("-D") or (forced and command.has("-d"))) and not command.has("-r"):
        return "deletes a branch even if it is not merged. Use `git branch -d` instead."
    if command.has("-M") or (forced and command.has("-m")):
        source, replaced = ["HEAD", "", *command.operands][-2:]
        return _DROPS_COMMITS if command.moving_drops_commits(replaced, source or "HEAD") else None
    if forced and command.operands:
        branch, target = [*command.operands, "HEAD"][:2]
        return _DROPS_COMMITS if command.moving_drops_commits(branch, target) else None
    return None


def _push(command: _Command) -> str | None:
    refspecs = command.operands[0 if command.has("--repo") else 1 :]
    deletes = any(refspec.lstrip("+").startswith(":") and refspec != ":" for refspec in refspecs)
    if deletes or command.has("-d", "--prune"):
        return "deletes from the remote. Ask the owner to do that instead."
    if command.has("-f", "--mirror") or any(refspec.startswith("+") for refspec in refspecs):
        return "overwrites the remote's history. On a topic branch, use --force-with-lease instead."
    if not command.has("--force-with-lease"):
        return None
    targets = [refspec.rpartition(":")[2] for refspec in refspecs] or ["HEAD"]
    branches = [
        command.current_branch() if name in ("HEAD", "@") else name.removeprefix("refs/heads/")
        for name in targets
    ]
    if command.has("--all") or {command.default_branch, "*"} & set(branches):
        return (
            f"rewrites {command.default_branch}, the default branch. Push a topic branch instead."
        )
    return None


def _worktree(command: _Command) -> str | None:
    if command.subcommand == "remove" and command.has("-f"):
        return "removes a worktree with its uncommitted work. Commit there, and drop --force."
    reset = command.options.last("-B")
    if reset and command.moving_drops_commits(reset, [*command.operands[2:], "HEAD"][0]):
        return _DROPS_COMMITS
    return None


def _reflog(command: _Command) -> str | None:
    return _ERASES_RECOVERY if command.subcommand in ("expire", "delete", "drop") else None


def _gc(command: _Command) -> str | None:
    expiries = [value for key, value in command.git.settings.items() if "expire" in key]
    at_once = {"now", "all", "0"} & {*expiries, *command.options.values("--prune")}
    return _ERASES_RECOVERY if at_once else None


def _update_ref(command: _Command) -> str | None:
    name, target = [*command.operands, "", ""][:2]
    if command.has("-d"):
        return "deletes a ref even if it is not merged. Use `git branch -d` instead."
    branch = command.current_branch() if name == "HEAD" else name.partition("refs/heads/")[2]
    return _DROPS_COMMITS if branch and command.moving_drops_commits(branch, target) else None


def _remove(command: _Command) -> str | None:
    if command.has("-f") and not command.has("--cached"):
        return "removes files with their uncommitted edits. Run it without -f instead."
    return None


def _read_tree(command: _Command) -> str | None:
    return _DISCARDS if command.has("--reset") and command.has("-u") else None


def _submodule(command: _Command) -> str | None:
    return _DISCARDS if command.subcommand in ("deinit", "update") and command.has("-f") else None


def _config(command: _Command) -> str | None:
    words = [word.lower() for word in command.operands if word != "set"]
    turns_off = words[:1] == ["core.hookspath"] and len(words) > 1 and words[1] in _OFF_PATHS
    return SKIPS_HOOKS if turns_off else None


_DRY = "dry-run|-n|--dry-run"
_MERGE = "no-verify|--no-verify --no-verify-signatures -s|--strategy= -X|--strategy-option="
_SIDES = "side|--ours|--theirs"

# An option that is harmless is listed only if it takes a value, or shares a prefix with another.
_VERBS: "dict[str, tuple[Callable[[_Command], str | None], str]]" = {
    "reset": (_when(_DISCARDS, "--hard", "--merge"), "--hard --merge --mixed"),
    "checkout": (
        _checkout,
        f"force|-f|--force reset-branch|-B= -b|--orphan= --detach|-d -t|--track=? {_SIDES} "
        "paths|-p|--patch|--pathspec-from-file -m|--merge --conflict=",
    ),
    "switch": (
        _switch,
        "force|-f|--force|--discard-changes reset-branch|-C|--force-create= -c|--create|--orphan=",
    ),
    "restore": (_restore, f"--staged|-S --worktree|-W -s|--source= {_SIDES}|-m|--merge"),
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
        _when(SKIPS_HOOKS),
        "dry-run|--dry-run no-verify|-n|--no-verify --no-verbose -m|--message= -F|--file= -C= -c= "
        "-t|--template= -S=? -u=? --author= --date= --fixup= --squash= --trailer= --cleanup=",
    ),
    "merge": (_when(SKIPS_HOOKS), f"{_MERGE} -m|--message= -F|--file="),
    "pull": (_when(SKIPS_HOOKS), f"{_MERGE} dry-run|--dry-run"),
    "rebase": (_when(SKIPS_HOOKS), f"{_MERGE} -x|--exec= --onto="),
    "am": (_when(SKIPS_HOOKS), "no-verify|-n|--no-verify"),
    "worktree": (_worktree, "-f|--force -b= -B= --reason="),
    "reflog": (_reflog, _DRY),
    "gc": (_gc, "--prune=?"),
    "prune": (lambda _: _ERASES_RECOVERY, _DRY),
    "filter-branch": (lambda _: _REWRITES, ""),
    "filter-repo": (lambda _: _REWRITES, "dry-run|--dry-run|--analyze|--version"),
    "update-ref": (_update_ref, "-d -m="),
    "rm": (_remove, f"{_DRY} -f|--force --cached"),
    "read-tree": (_read_tree, f"{_DRY} --reset -u"),
    "checkout-index": (
        lambda command: _DISCARDS if command.has("-f") and not command.has("--prefix") else None,
        "-f|--force --prefix=",
    ),
    "submodule": (_submodule, "-f|--force"),
    "config": (_config, "-f|--file="),
}
