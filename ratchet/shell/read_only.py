"""Decides whether a command only reads. An unlisted program is taken to change something."""

from ratchet.shell import READ, UNKNOWN, programs
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.shell import ProgramRun

# Whatever one of these writes, as `sort -o` does, the walker has recorded as a touch.
_READERS = (
    " : [ ag base64 basename bat batcat break cat cd cksum cmp column comm continue cut df diff "
    "dir dirname du echo egrep exit expand export false fgrep file fmt fold grep head hexdump id "
    "join jq less local ls lsof man md5sum more nl od paste popd printenv printf ps pushd pwd read "
    "readlink realpath return rev seq set sha1sum sha256sum shasum shift sleep sort stat strings "
    "tac tail test tr true type uname uniq unset wc whereis which whoami xxd zcat zgrep "
)
# What one of these starts is a run of its own, and is judged as such.
_WRAPPERS = " builtin command env nice time timeout xargs "
# The options with which a reader writes or starts something.
_ACTIONS = {
    "date": ("-s", "--set"),
    "fd": ("-x", "-X", "--exec"),
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
    "rg": ("--pre=", "--pre "),
    "tree": ("-o",),
}
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")

_GIT_READERS = (
    "blame", "cat-file", "check-attr", "check-ignore", "cherry", "count-objects", "describe",
    "diff", "diff-files", "diff-index", "diff-tree", "for-each-ref", "grep", "log", "ls-files",
    "ls-remote", "ls-tree", "merge-base", "name-rev", "range-diff", "rev-list", "rev-parse",
    "shortlog", "show", "show-ref", "status", "version",
)  # fmt: skip
# The verbs that only read if their first operand is one of these. An empty one stands for none.
_GIT_SUBCOMMANDS = {
    "reflog": ("", "show"),
    "remote": ("", "show", "get-url"),
    "stash": ("list", "show"),
    "submodule": ("", "status"),
    "worktree": ("list",),
}
_GIT_LISTING = (
    "-l|--list -a|--all -r|--remotes -v|--verbose -n=? --show-current --contains= --merged= "
    "--no-merged= --points-at= --sort= --format="
)
_GIT_LISTING_OPTIONS = (
    "-l", "-a", "-r", "-v", "-n", "--show-current", "--contains", "--merged", "--no-merged",
    "--points-at", "--sort", "--format",
)  # fmt: skip
_RATCHET_READERS = (
    "board", "status", "receipt", "task list", "task search", "task show", "task diff",
    "session list",
    "session show", "repo list", "guardrails log", "checkpoint list", "checkpoint show",
)  # fmt: skip


def only_reads(runs: "list[ProgramRun]") -> bool:
    """Return whether every run is of a program that is known to read, and none writes a file."""
    return all(_is_reader(run) and not _writes(run) for run in runs)


def _writes(run: "ProgramRun") -> bool:
    return any(touch.verb != READ and touch.path != "/dev/null" for touch in run.touches)


def _is_reader(run: "ProgramRun") -> bool:
    if not run.argv:  # It stands for the files that a redirection opens.
        return True
    folder = run.argv[0].rpartition("/")[0]
    if run.name == "ratchet":
        return _ratchet_reads(run)
    if folder not in _SYSTEM_FOLDERS or run.remote or " " in run.name:
        return False
    if run.name in _ACTIONS:
        return not any(f"{arg} ".startswith(_ACTIONS[run.name]) for arg in run.argv[1:])
    if run.name in _BY_ARGUMENTS:
        return _BY_ARGUMENTS[run.name](run)
    return f" {run.name} " in _READERS or f" {run.name} " in _WRAPPERS


def _git_reads(run: "ProgramRun") -> bool:
    from ratchet.shell.programs.git import Invocation

    git = Invocation(run)
    if git.verb in _GIT_READERS:
        return not any(arg.startswith("--output") for arg in git.args)
    options = parse(git.args, _GIT_LISTING)
    if git.verb in ("branch", "tag"):
        only_lists = all(name in _GIT_LISTING_OPTIONS for name in options.given)
        return only_lists and (options.has("-l") or not options.operands)
    if git.verb == "config":
        return options.has("-l", "--get", "--get-all", "--get-regexp")
    subcommand = options.first_operand
    return subcommand in _GIT_SUBCOMMANDS.get(git.verb, ())


def _ratchet_reads(run: "ProgramRun") -> bool:
    options = parse(run.argv[1:], "--session=")
    words = " ".join(options.operands[:2])
    if words == "receipt":  # With an option, it can save the page.
        return set(options.given) <= {"--json", "--full"}
    return words in _RATCHET_READERS or options.has("--help", "--version")


def _sed_reads(run: "ProgramRun") -> bool:
    """Accept only scripts that pick lines, because others can hold a `w` or an `e` command."""
    options = programs.options_of(run)
    if options.has("pattern-file", "in-place"):
        return False
    script = ";".join(options.values("pattern") or options.operands[:1])
    outside_patterns = "".join(script.split("/")[::2])
    return "\\/" not in script and not outside_patterns.strip("0123456789,$+~!;{} pdq=")


def _awk_reads(run: "ProgramRun") -> bool:
    options = programs.options_of(run)
    if options.has("pattern-file", "-i"):
        return False
    script = ";".join(options.values("pattern") or options.operands[:1])
    starts_a_program = "system" in script or "|" in script.replace("||", "")
    redirects = ">" in script.partition("print")[2]
    return not (starts_a_program or redirects or UNKNOWN in script)


def _shell_reads(run: "ProgramRun") -> bool:
    """Accept `sh -c`, whose text the walker follows, but not a script in a file."""
    return programs.options_of(run).has("-c")


_BY_ARGUMENTS: "dict[str, Callable[[ProgramRun], bool]]" = {
    "git": _git_reads,
    "sed": _sed_reads,
    **dict.fromkeys(("awk", "gawk", "mawk"), _awk_reads),
    **dict.fromkeys(("sh", "bash", "zsh", "dash"), _shell_reads),
}
