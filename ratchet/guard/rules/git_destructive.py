"""Git commands that lose work, rewrite shared history or skip hooks."""

from ratchet.guard.call import BLOCK, Call
from ratchet.shell.programs.git import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.guard.rules.git_inspection import RepoInspection
    from ratchet.shell import ProgramRun

_RUN_HOOKS = ("commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert")
_HOOK_SWITCHES = {"HUSKY": "0", "LEFTHOOK": "0", "HUSKY_SKIP_HOOKS": "1", "OVERCOMMIT_DISABLE": "1"}
_HARMLESS_VERBS = (
    "",
    "status",
    "log",
    "diff",
    "show",
    "add",
    "rev-parse",
    "ls-files",
    "grep",
    "blame",
)


def objections(call: Call) -> "Objections":
    """Object to each git command that would do harm, unless it runs in a scratch repo."""
    inspection: RepoInspection | None = None
    for position, run in enumerate(call.runs):
        if run.name != "git":
            continue
        git = Invocation(run)
        if git.verb in _HARMLESS_VERBS:
            continue
        from ratchet.guard.rules import git_verbs
        from ratchet.guard.rules.git_assumed import AssumedLosses

        skips_hooks = git.verb in _RUN_HOOKS and _turns_hooks_off(run, git)
        if skips_hooks:
            harm: str | None = git_verbs.SKIPS_HOOKS
        else:
            harm = git_verbs.harm(git, AssumedLosses(git, call.config.repo.default_branch))
        if harm is None:
            continue
        # Only now, for the rare call that looks harmful, is it worth a look at the repo.
        from ratchet.guard.rules import git_inspection

        if inspection is None:
            inspection = git_inspection.RepoInspection(call)
        if inspection.is_in_scratch(position, git):
            continue
        if not skips_hooks:
            harm = inspection.confirmed_harm(position, git, harm)
        if harm:
            yield BLOCK, f"This `git {git.verb}` {harm}"


def _turns_hooks_off(run: "ProgramRun", git: Invocation) -> bool:
    variables = run.state.variables
    return (
        "core.hookspath" in git.settings
        or bool(variables.get("SKIP"))
        or any(variables.get(name) == off for name, off in _HOOK_SWITCHES.items())
        or any(
            name.startswith("GIT_CONFIG_") and "core.hookspath" in str(value).lower()
            for name, value in variables.items()
        )
    )
