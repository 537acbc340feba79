"""What the herd cannot settle, written down once for a person."""

from typing import TYPE_CHECKING, NamedTuple

from ratchet import clock
from ratchet.board.caller import Caller
from ratchet.delivery import machine
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.files import user_files
from ratchet.files.text import one_line

if TYPE_CHECKING:
    from ratchet.store.catalogue.herd import Escalated

FILE = ".ratchet/herd-escalations.md"


class Trouble(NamedTuple):
    key: str
    """Together with the item, it tells whether this has been escalated before."""
    what: str
    action: str
    gives_up: bool = False
    """No further worker is started on the item until a run names it."""
    command: str | None = None
    """What the inbox offers to run, where that is not the usual command."""


def write(
    caller: Caller, journal: HerdJournal, number: int | None, ref: str, trouble: Trouble
) -> None:
    if (number, trouble.key) in journal.escalations:
        return
    log = None
    if number and number in journal.tracks:
        log = journal.tracks[number].worker.log
    entry = (
        f"## {clock.stamp()} {ref}\n\n"
        f"- What happened: {one_line(trouble.what)}\n"
        f"- Log: {one_line(log or 'none')}\n"
        f"- Suggested action: {one_line(trouble.action)}\n"
    )
    # The file comes first, so that a crash between the two repeats the entry and never loses it.
    user_files.append(machine.file(caller, FILE), entry, blank_lines=1)
    data: Escalated = {
        "ref": ref,
        "log": log,
        "givesUp": trouble.gives_up,
        "key": trouble.key,
        "what": trouble.what,
        "action": trouble.action,
    }
    if trouble.command:
        data["command"] = trouble.command
    journal.add("escalation", number, **data)
