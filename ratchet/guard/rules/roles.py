"""What each of ratchet's agents may write in the repo."""

from ratchet.files import wildcard
from ratchet.guard.call import BLOCK, Call
from ratchet.guard.tracking import Tracking
from ratchet.shell import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import ProgramRun

_NOTHING = (False, False, "writes nothing in the repo. Report what should change instead.")
_SPEC_TESTS = (True, False, "writes only the spec tests. Report what else is needed instead.")
_THE_REST = (False, True, "may not change the spec tests. Report a test that is wrong instead.")

# Whether a role may write the spec tests, whether it may write the rest, and what it is told.
ROLES = {
    "analyst": _NOTHING,
    "auditor": _NOTHING,
    "scribe": _NOTHING,
    "mapper": _NOTHING,
    "reader": _NOTHING,
    "researcher": _NOTHING,
    "reviewer": _NOTHING,
    "spec-test-author": _SPEC_TESTS,
    "implementer": _THE_REST,
    "refactorer": _THE_REST,
}
_GIT_WRITES = (
    "add", "am", "checkout", "cherry-pick", "commit", "merge", "pull", "push", "rebase", "reset",
    "restore", "revert", "stash", "switch",
)  # fmt: skip


def objections(call: Call) -> "Objections":
    """Object to file changes and git commands that the calling agent's role does not allow."""
    role = call.agent.removeprefix("ratchet:")
    if role not in ROLES:
        return
    writes_spec_tests, writes_the_rest, limit = ROLES[role]
    globs = call.config.roles.spec_tests
    trackings: dict[str, Tracking] = {}
    for touch in call.changes:
        holder = call.checkout_of(touch.path)
        if holder is None:
            continue
        if holder.root not in trackings:
            trackings[holder.root] = Tracking(holder)
        for name in trackings[holder.root].files_changed_by(touch):
            # The second form is for a whole folder, as a formatter is given.
            is_spec = any(wildcard.selects(g, n) for g in globs for n in (name, f"{name}/*"))
            may_write = writes_spec_tests if is_spec else writes_the_rest
            if not may_write:
                shown = paths.shown(name) or "files"
                yield BLOCK, f"This would change {shown}. The {role} {limit}"
                return
    if ROLES[role] is not _NOTHING:
        return
    for run in call.runs:
        verb = git_write(call, run)
        if verb:
            yield BLOCK, f"`git {verb}` changes the repo. The {role} {limit}"


def git_write(call: Call, run: "ProgramRun") -> str | None:
    """Return the verb of a git command that changes a checkout of this repo."""
    if run.name != "git":
        return None
    from ratchet.shell.programs.git import Invocation

    git = Invocation(run)
    only_looks = {"list", "show", "--dry-run", "--help"} & set(git.args[:1])
    is_here = call.checkout_of(paths.real(git.folder))
    if git.verb in _GIT_WRITES and is_here and not only_looks:
        return git.verb
    return None
