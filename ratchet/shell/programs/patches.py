"""Programs that apply a patch: the files that they change are named inside it."""

import os

from ratchet.shell import DELETE, MOVE, UNKNOWN, WRITE, Touch
from ratchet.shell.programs import outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


_CODEX_HEADERS = {
    "*** Add File": WRITE,
    "*** Update File": WRITE,
    "*** Move to": WRITE,
    "*** Delete File": DELETE,
}


def patch(run: "ProgramRun", options: "Options") -> None:
    if not options.has("writes"):
        names = options.operands[:1] or files_in_diff(run, from_input=not options.has("reads"))
        run.touch(WRITE, *(os.path.join(options.last("-d"), name) for name in names))


def files_in_diff(run: "ProgramRun", *, from_input: bool) -> list[str]:
    """Return the files of a unified diff on standard input, if its text is known."""
    lines = []
    if from_input:
        lines = outputs.text_of(run.streams.stdin).splitlines()
    names = [line[4:].partition("\t")[0] for line in lines if line.startswith(("--- a/", "+++ b/"))]
    return [name[2:] for name in names] or [f"./{UNKNOWN}"]


def apply_patch(run: "ProgramRun", options: "Options") -> None:
    """Follow a patch in Codex's own format, given as an argument or on standard input."""
    text = options.first_operand
    if not options.operands:
        text = outputs.text_of(run.streams.stdin)
    run.touches += codex_touches(text, run.cwd)


def codex_touches(text: str, cwd: str) -> list[Touch]:
    touches: list[Touch] = []
    for line in text.split("\n"):
        header, _, name = line.strip().partition(": ")
        if header == "*** Move to" and touches:
            touches.append(Touch(MOVE, cwd, touches[-1].named))
        if header in _CODEX_HEADERS:
            touches.append(Touch(_CODEX_HEADERS[header], cwd, name.strip()))
    return touches
