"""What only the owner may do: change the rules, the records or the hooks, or act as the owner."""

import os

from ratchet import bundle, home, hosts
from ratchet.guard.call import ASK, BLOCK, PROMPTING_TOOLS, UNDO_COMMAND, Call
from ratchet.shell import DELETE, UNKNOWN, WRITE, Touch, paths
from ratchet.vcs.checkout import CONFIG_NAME, Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import ProgramRun

# A `!` command would do in some hosts, but only a terminal counts as the owner's in all of them.
_INSTEAD = "Ask the owner to do it in their own terminal."
_UNDO = (
    "This undo may take back more than your own work, so the owner decides. "
    "`ratchet undo --path FILE` restores a file that you name, and `--dry-run` only looks."
)
_OWNER_FLAGS = ("--unreviewed", "--as-owner")
_OWNER_COMMANDS = (
    (["db", "restore"], ""),
    (["guardrails", "allow"], ""),
    (["guardrails", "off"], ""),
    (["guardrails", "on"], ""),
    (["init"], "--force"),
    (["config", "init"], "--force"),
    (["install"], "--remove"),
    (["ui"], ""),
    (["task", "answer"], ""),
    (["session", "budget"], ""),
)
# Every path and program that `host_switches` knows holds one of these.
_HOST_HINTS = (*hosts.NAMES, "github")
_SETTINGS_HINTS = (
    "settings", "hooks", "config.", "plugin", "skills/ratchet",
    *(f"{name}.json" for name in hosts.NAMES),
)  # fmt: skip
_IDENTITY_VARIABLES = (
    "RATCHET_SESSION_ID",
    "RATCHET_EXPORTED_ID",
    "RATCHET_SESSION_MODE",
    "RATCHET_LAUNCHED_BY",
    "RATCHET_NOW",
    "RATCHET_ARGUMENTS",
    "*",
)


def objections(call: Call) -> "Objections":
    """Block what only the owner may do, and ask before an undo that needs their consent."""
    if call.changes:
        yield from _file_objections(call, call.changes)
    if call.tool in PROMPTING_TOOLS and UNDO_COMMAND in str(call.input):
        yield ASK, _UNDO
    for run in call.runs:
        privilege = _owner_privilege(run) if run.name == "ratchet" else None
        if privilege:
            yield BLOCK, f"Only the owner may {privilege}. {_INSTEAD}"
        elif _undoes_too_much(call, run):
            yield ASK, _UNDO
        elif run.name == "git" and _stashes_config(call, run):
            problem = (
                f"This would stash {CONFIG_NAME}, which is not committed, and turn ratchet off."
            )
            yield BLOCK, f"{problem} Commit that file first, or stash without -u."
        elif _switches_hooks_off(run):
            yield BLOCK, f"This would turn ratchet's hooks off. {_INSTEAD}"


def _file_objections(call: Call, changes: list[Touch]) -> "Objections":
    state = os.path.realpath(home.path())
    rules = [os.path.join(call.repo.main, CONFIG_NAME), *call.config.guardrails.extra]
    installed = os.path.realpath(bundle.installed())
    for touch in changes:
        if paths.within(touch.path, state) or _covers(touch, state):
            problem = "This would change ratchet's state folder."
            yield BLOCK, f"{problem} Use a ratchet command instead, or ask the owner."
        for path in rules:
            if any(_covers(touch, copy) for copy in _copies(call, touch, path)):
                yield BLOCK, f"This would change the rules in {os.path.basename(path)}. {_INSTEAD}"
        if _changes_ratchet(call, touch, installed):
            yield BLOCK, f"This would change ratchet's own files in {installed}. {_INSTEAD}"
            continue
        settings = _host_settings(call, touch)
        if settings:
            problem = f"This would change {paths.shown(settings)}, which decides what hooks run."
            yield BLOCK, f"{problem} {_INSTEAD}"


def _undoes_too_much(call: Call, run: "ProgramRun") -> bool:
    """Return whether a run undoes anything but named paths that the agent may write itself."""
    if run.name.startswith(_HOST_HINTS):
        return any(arg.lstrip().startswith(UNDO_COMMAND) for arg in run.argv)
    if run.name != "ratchet" or "undo" not in run.argv:
        return False
    from ratchet.guard import own_commands

    options = own_commands.read(run.argv[1:])
    if options.operands[:1] != ["undo"] or options.has("--dry-run", "--help", "-h"):
        return False
    names = options.values("--path")
    if not names or options.has("--checkout") or any(UNKNOWN in name for name in names):
        return True
    # A whole checkout holds ratchet.toml, so it is objected to as well.
    touches = [Touch(WRITE, run.cwd, name, recursive=True) for name in names]
    return any(_file_objections(call, touches))


def _changes_ratchet(call: Call, touch: Touch, installed: str) -> bool:
    if not (paths.within(touch.path, installed) or _covers(touch, installed)):
        return False
    # Whoever works on ratchet itself may be running it from the very checkout that they edit.
    is_in_development = installed in (call.repo.main, call.repo.root)
    is_bytecode = touch.verb == DELETE and (
        "__pycache__" in touch.path or paths.FOUND in touch.path
    )
    return not (is_in_development or is_bytecode)


def _host_settings(call: Call, touch: Touch) -> str | None:
    spelt = (touch.named + touch.path).lower()
    if touch.recursive:
        hints = (*_SETTINGS_HINTS, *_HOST_HINTS)
        is_suspect = any(hint in spelt for hint in hints) or not call.checkout_of(touch.path)
    else:
        is_suspect = any(hint in spelt for hint in _SETTINGS_HINTS)
    if not is_suspect:
        return None  # Spares ordinary edits the import.
    from ratchet.guard.rules import host_switches

    return host_switches.settings_changed(call, touch)


def _switches_hooks_off(run: "ProgramRun") -> bool:
    if not run.name.startswith(_HOST_HINTS) and "uninstall" not in run.argv:
        return False
    from ratchet.guard.rules import host_switches

    return host_switches.switches_hooks_off(run)


def _stashes_config(call: Call, run: "ProgramRun") -> bool:
    from ratchet.guard.tracking import Tracking
    from ratchet.shell.options import parse
    from ratchet.shell.programs.git import Invocation

    git = Invocation(run)
    options = parse(git.args, "-u|--include-untracked|-a|--all -m|--message=")
    stashes_all = options.has("-u") and options.dashes is None and "show" not in options.operands
    if git.verb != "stash" or not stashes_all or not call.is_in_main(paths.real(git.folder)):
        return False
    return not Tracking(Checkout(call.repo.main, call.repo.common_dir)).may_track(CONFIG_NAME)


def _covers(touch: Touch, path: str) -> bool:
    return paths.within(path, touch.path) and (touch.recursive or paths.within(touch.path, path))


def _copies(call: Call, touch: Touch, path: str) -> list[str]:
    """Return the file, its link's target, and its copy in the touched worktree.

    A merge would bring a change to that copy into the main checkout.
    """
    copies = [path]
    if paths.within(path, call.repo.main):
        holder = call.checkout_of(touch.path)
        if holder:
            copies.append(os.path.join(holder.root, paths.relative(path, call.repo.main)))
    if os.path.islink(path):
        copies.append(os.path.realpath(path))
    return copies


def _owner_privilege(run: "ProgramRun") -> str | None:
    from ratchet.guard import own_commands

    options = own_commands.read(run.argv[1:])
    if options.has("--help", "-h"):
        return None
    for flag in _OWNER_FLAGS:
        if options.has(flag):
            return f"pass {flag}"
    for words, flag in _OWNER_COMMANDS:
        if options.operands[: len(words)] == words and (not flag or options.has(flag)):
            return f"run `{' '.join(['ratchet', *words, flag]).strip()}`"
    if options.operands[:2] == ["guardrails", "profile"] and options.operands[2:]:
        return "change the guard's profile"
    concerned = hosts.mentioned_in(" ".join(run.state.variables))
    of_hosts = [name for host in concerned for name in host.shell_variables]
    for name in (*of_hosts, *_IDENTITY_VARIABLES):
        if name in run.state.variables:
            subject = "the environment" if name == "*" else name
            return f"set or clear {subject} for ratchet"
    return None
