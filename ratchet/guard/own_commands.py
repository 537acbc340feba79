"""Reads a `ratchet` command line, as far as the guard needs to, without importing click."""

from ratchet import pending
from ratchet.shell import UNKNOWN
from ratchet.shell.options import Options, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

# The options that take a value, which must not be read as a flag or as the task's id.
_SPEC = (
    "--session= --why= --body= --title= --status= --tag= --parent= --after= --proof= --limit= "
    "-c|--check= -p|--priority= --remove-tag= --remove-after= --reword= --remove-item= "
    "--remove-proof= --force --remove --unreviewed --as-owner --path= --to= "
    "--tree= --checkout= --budget="
)
_WRITES_TO_A_TASK = (
    "task claim", "task check", "task uncheck", "task note", "task handoff", "task status",
    "task review", "task edit", "task archive", "task restore", "task land", "task cancel",
    "task ask", "task answer", "task plan",
)  # fmt: skip
_OTHER_WRITES = (
    "task new", "task import", "state set", "state append", "state close", "state reset",
    "compile done", "artifact add", "artifact close", "retract", "defect add", "defect reopen",
    "defect waive", "defect supersede", "defect resolve", "ledger create", "ledger update",
    "score aperture", "evolve verify", "evolve log append", "deliver start", "deliver heartbeat",
    "deliver requeue", "deliver submit", "deliver merge", "gates", "deliver release",
    "session budget",
)  # fmt: skip
_MAX_WRITES = 200


def read(args: list[str]) -> Options:
    """Parse the arguments. The operands begin with the command's words, such as `task claim`."""
    return parse(args, _SPEC)


def writes(runs: "list[ProgramRun]") -> list[tuple[str, str]]:
    """Return the command's words and the task's key for each `ratchet` write among the runs."""
    found = []
    for run in runs:
        if run.name != "ratchet":
            continue
        operands = read(run.argv[1:]).operands
        command = " ".join(operands[:2])
        task = "".join(operands[2:3])
        if command in ("task claim", "task edit"):  # A worktree's path may stand before the id.
            task = next(filter(pending.task_key, operands[2:]), task)
        if command in _WRITES_TO_A_TASK:
            key = pending.ANY_TASK if UNKNOWN in task else pending.task_key(task)
            found.append((command, key))
        prefixes = (" ".join(operands[:length]) for length in (1, 2, 3))
        found += [(words, "") for words in set(prefixes) if words in _OTHER_WRITES]
    return found[:_MAX_WRITES]
