"""What an agent is told for one attempt."""

from collections.abc import Mapping, Sequence

from ratchet.files.text import one_line
from ratchet.loops.runs import AttemptRecord

_RECENT = 8
_ASK = (
    "Make one focused change toward the goal, by editing files in the current folder. Do not "
    "commit. Judges check the change afterwards, and discard it whole if it breaks a limit or "
    "proves no better. Do not repeat an attempt that was discarded. End with one line that says "
    "what you changed."
)


def compose(
    goal: str, limits: Sequence[str], attempts: Sequence[AttemptRecord], sections: Mapping[str, str]
) -> str:
    """Return an attempt's prompt. `sections` holds the loop's own parts, by heading."""
    parts = {
        "Goal": goal,
        "Limits": "\n".join(f"- {limit}" for limit in limits),
        **sections,
        "Recent attempts": "\n".join(map(_attempt, attempts[-_RECENT:])),
        "Your task": _ASK,
    }
    return "\n\n".join(f"# {name}\n{body.strip()}" for name, body in parts.items() if body.strip())


def _attempt(attempt: AttemptRecord) -> str:
    result = attempt["status"]
    if attempt["reason"]:
        result += f" ({attempt['judge']}: {attempt['reason']})"
    return one_line(f"- {attempt['number']}, {result}: {attempt['summary']}", 500)
