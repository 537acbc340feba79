"""Works out which review flags a list of file edits raises, without needing a task or a repo."""

from collections.abc import Callable, Sequence

from ratchet.board import checks as repo_checks
from ratchet.board.flags import model, runner_changes, weakening
from ratchet.board.flags.model import FileEdit, Flag
from ratchet.project.tree import ProjectFiles
from ratchet.vcs.checkout import Checkout


def flags(
    edits: Sequence[FileEdit],
    *,
    checks: Sequence[str],
    proofs: Sequence[str],
    read_base: Callable[[str], bytes | None],
) -> list[Flag]:
    """Return `tests-weakened` and `runner-changed`, as far as the edits raise them."""
    runner = runner_changes.findings(edits, checks, proofs, read_base)
    return [
        *model.flag_for(model.TESTS_WEAKENED, weakening.findings(edits)),
        *model.flag_for(model.RUNNER_CHANGED, runner),
    ]


def check_commands(checkout: Checkout) -> list[str]:
    """Return the commands of a checkout's checks. A malformed GATES.md is reported elsewhere."""
    found = repo_checks.find(ProjectFiles(checkout), on_malformed=lambda error: None)
    return [check.command for check in found]
