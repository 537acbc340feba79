"""Where a git command works, which verb it runs, and the files and commands that this involves."""

import os

from ratchet.shell import DELETE, MOVE, READ, UNKNOWN, WRITE, paths
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


_GLOBAL = "+ -C= -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path=? --help|-h"
# No alias can take one of these names, so git is not asked about them.
_VERBS = (
    "add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout "
    "checkout-index cherry cherry-pick clean clone commit config count-objects describe diff "
    "diff-files diff-index diff-tree fetch filter-branch filter-repo for-each-ref format-patch "
    "fsck gc grep hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base "
    "merge-tree mv name-rev notes prune pull push range-diff read-tree rebase reflog remote repack "
    "reset restore rev-list rev-parse revert rm shortlog show show-ref sparse-checkout stash "
    "status submodule switch symbolic-ref tag update-index update-ref version worktree"
)
_NO_CONTENT = ("--stat", "--name-only", "--name-status", "--numstat", "--quiet", "--oneline")
_REPO_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_ALIAS_LOOKUP_COST = 20_000


class Invocation:
    """A git command line, taken apart at its verb. `settings` are those of `-c`.

    `other_paths` is empty unless an option or a variable tells git where the repo's parts are.
    """

    __slots__ = ("args", "folder", "other_paths", "settings", "switched_to", "verb")

    def __init__(self, run: "ProgramRun") -> None:
        options = parse(run.argv[1:], _GLOBAL)
        self.folder = run.cwd
        for folder in options.values("-C"):
            self.folder = paths.absolute(self.folder, folder)
        named = options.values("--git-dir", "--work-tree")
        named += [run.state.text(name) for name in _REPO_VARIABLES if name in run.state.variables]
        self.other_paths = [paths.absolute(self.folder, name) for name in named if name]
        for folder in options.values("--work-tree"):
            self.other_paths.append(self.folder)  # The repo is still looked for from here.
            self.folder = paths.absolute(self.folder, folder)
        pairs = [setting.partition("=") for setting in options.values("-c", "--config-env")]
        self.settings = {key.lower(): value for key, _, value in pairs}
        self.switched_to = run.walker.branches.get(self.folder)
        self.verb = ""
        self.args: list[str] = []
        if options.operands and not options.has("--help"):
            self.verb, *self.args = options.operands


def follow(run: "ProgramRun", _: "Options") -> None:
    git = Invocation(run)
    handler = _HANDLERS.get(git.verb)
    if handler:
        handler(run, git)
    elif git.verb and f" {git.verb} " not in f" {_VERBS} ":
        _alias(run, git)


def _touch(run: "ProgramRun", git: Invocation, verb: str, names: list[str]) -> None:
    run.touch(verb, *(paths.absolute(git.folder, name) for name in names))


def _show(run: "ProgramRun", git: Invocation) -> None:
    options = parse(git.args, "-S= -G= -e= -n= -L= --grep= --output= --format= --pretty=?")
    _touch(run, git, WRITE, options.values("--output"))
    prints_content = git.verb != "log" or options.has("-p", "--patch")
    if prints_content and not options.has(*_NO_CONTENT):
        names = options.operands
        if git.verb == "grep" and not options.has("-e"):
            names = names[1:]  # The first operand is the pattern.
        shown = [name for name in names if not name.startswith((":!", ":^", ":("))]
        _touch(run, git, READ, [name.rpartition(":")[2] for name in shown])


def _add(run: "ProgramRun", git: Invocation) -> None:
    options = parse(git.args, "-f|--force -n|--dry-run")
    if not options.has("-n"):
        _touch(run, git, READ, [name for name in options.operands if not name.startswith(":")])


def _remove(run: "ProgramRun", git: Invocation) -> None:
    options = parse(git.args, "--cached -n|--dry-run")
    if not options.has("--cached", "-n"):
        _touch(run, git, DELETE, options.operands)


def _move(run: "ProgramRun", git: Invocation) -> None:
    options = parse(git.args, "-n|--dry-run")
    if not options.has("-n"):
        _touch(run, git, MOVE, options.operands[:-1])
        _touch(run, git, WRITE, options.operands[-1:])


def _apply(run: "ProgramRun", git: Invocation) -> None:
    from ratchet.shell.programs import patches

    options = parse(git.args, "--check|--stat|--numstat|--summary|--cached -p= --directory=")
    if not options.has("--check"):
        from_input = options.operands in ([], ["-"])
        _touch(run, git, WRITE, patches.files_in_diff(run, from_input=from_input))


def _switch(run: "ProgramRun", git: Invocation) -> None:
    options = parse(git.args, "-b|-B|-c|-C|--create=")
    names = options.values("-b") + options.operands
    if options.dashes is None and names:
        run.walker.branches[git.folder] = names[0]


def _rebase(run: "ProgramRun", git: Invocation) -> None:
    for text in parse(git.args, "-x|--exec= -s|--strategy= -X= --onto=").values("-x"):
        _start(run, git.folder, ["sh", "-c", text])


def _bisect(run: "ProgramRun", git: Invocation) -> None:
    if git.args[:1] == ["run"]:
        _start(run, git.folder, git.args[1:])


def _submodule(run: "ProgramRun", git: Invocation) -> None:
    if "foreach" in git.args:
        words = parse(git.args[git.args.index("foreach") + 1 :], "+").operands
        _start(run, f"{git.folder}/submodule{UNKNOWN}", ["sh", "-c", " ".join(words)])


def _alias(run: "ProgramRun", git: Invocation) -> None:
    meaning = git.settings.get(f"alias.{git.verb}".lower()) or _configured_alias(run, git)
    if run.wrappers.count("git") > 4:  # Git refuses a loop of aliases.
        return
    if meaning.startswith("!"):
        _start(run, git.folder, ["sh", "-c", f'{meaning[1:]} "$@"', git.verb, *git.args])
    elif meaning:
        before_verb = run.argv[: -len(git.args) - 1]
        run.walker.start(run, before_verb + meaning.split() + git.args)


def _configured_alias(run: "ProgramRun", git: Invocation) -> str:
    from ratchet.vcs import git as real_git

    if not (git.verb.replace("-", "").isalnum() and os.path.isdir(git.folder)):
        return ""
    run.walker.spend(_ALIAS_LOOKUP_COST)
    return real_git.run(git.folder, "config", "--get", f"alias.{git.verb}", timeout=5).text


def _start(run: "ProgramRun", folder: str, argv: list[str]) -> None:
    run.walker.start(run, argv, run.state.moved(folder))


_HANDLERS = {
    **dict.fromkeys(("show", "diff", "log", "blame", "grep", "cat-file"), _show),
    "checkout": _switch,
    "switch": _switch,
    "add": _add,
    "rm": _remove,
    "mv": _move,
    "apply": _apply,
    "rebase": _rebase,
    "bisect": _bisect,
    "submodule": _submodule,
}
