"""What only the owner may do: change the rules or the records, or use the owner's authority."""

import os

from ratchet import home
from ratchet.checkout import CONFIG_NAME, Checkout
from ratchet.guard.call import BLOCK, Call
from ratchet.shell import Touch, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import Run

_INSTEAD = "Ask the owner to do it, in their own terminal or as a `!` command."
_OWNER_FLAGS = ("--unreviewed", "--as-owner")
_OWNER_COMMANDS = (
    (["guardrails", "allow"], ""),
    (["init"], "--force"),
    (["config", "init"], "--force"),
    (["install"], "--remove"),
)
_IDENTITY_VARIABLES = (
    "RATCHET_SESSION_ID",
    "RATCHET_EXPORTED_ID",
    "RATCHET_SESSION_MODE",
    "RATCHET_LAUNCHED_BY",
    "RATCHET_NOW",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "*",
)


def objections(call: Call) -> "Objections":
    if call.changes:
        state = os.path.realpath(home.path())
        rules = [
            os.path.join(call.repo.main, CONFIG_NAME),
            *call.config.strings("guardrails.extra"),
        ]
    for touch in call.changes:
        if paths.within(touch.path, state) or _covers(touch, state):
            yield (
                BLOCK,
                f"This would change ratchet's state folder. Use a ratchet command. {_INSTEAD}",
            )
        for path in rules:
            if any(_covers(touch, copy) for copy in _copies(call, touch, path)):
                yield BLOCK, f"This would change the rules in {os.path.basename(path)}. {_INSTEAD}"
    for run in call.runs:
        if run.name == "ratchet" and (what := _owner_privilege(run)):
            yield BLOCK, f"Only the owner may {what}. {_INSTEAD}"
        elif run.name == "git" and _stashes_config(call, run):
            problem = (
                f"This would stash {CONFIG_NAME}, which is not committed, and turn ratchet off."
            )
            yield BLOCK, f"{problem} Commit that file first, or stash without -u."


def _stashes_config(call: Call, run: "Run") -> bool:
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
    """The file, and its copy in the touched worktree: a merge would bring that one home."""
    holder = call.checkout_of(touch.path) if paths.within(path, call.repo.main) else None
    twin = [os.path.join(holder.root, paths.relative(path, call.repo.main))] if holder else []
    return [path, *twin, *([os.path.realpath(path)] if os.path.islink(path) else [])]


def _owner_privilege(run: "Run") -> str | None:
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
    for name in _IDENTITY_VARIABLES:
        if name in run.state.variables:
            return f"set or clear {'the environment' if name == '*' else name} for ratchet"
    return None
