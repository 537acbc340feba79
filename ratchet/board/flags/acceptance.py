"""Lets a reviewer accept flags. A flag opens again if it gains a finding that they did not see."""

from collections.abc import Iterable, Sequence

from ratchet.board import approval
from ratchet.board.flags.model import IDS, Flag
from ratchet.errors import UsageError
from ratchet.store.events import Event


def parse_ids(typed: Iterable[str]) -> list[str]:
    """Return the flag ids that a reviewer typed, each once."""
    ids = [word for argument in typed for word in argument.lower().replace(",", " ").split()]
    for flag_id in ids:
        if flag_id not in IDS:
            raise UsageError(f"There is no flag {flag_id[:40]!r}. Give one of: {', '.join(IDS)}.")
    return list(dict.fromkeys(ids))


def marked(flags: Sequence[Flag], history: list[Event]) -> list[Flag]:
    """Return the flags, with those marked whose every finding an approval has accepted."""
    if not flags:
        return []
    seen = set()
    for review in approval.approvals(history):
        for flag in review.data.get("flags", []):
            if flag["id"] in review.data.get("accepted", []):
                seen.update(flag["fingerprints"])
    return [flag._replace(accepted=seen.issuperset(flag.fingerprints)) for flag in flags]


def command(task_id: str, flags: Sequence[Flag]) -> str:
    """Return the command by which a reviewer accepts these flags."""
    options = " ".join(f"--accept {flag.id}" for flag in flags)
    return f'ratchet task review {task_id} approve "…" {options}'
