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


class Escalation(NamedTuple):
    key: str
    """Together with the item, it tells whether this has been escalated before."""
    what: str
    action: str
    gives_up: bool = False
    """No further worker is started on the item until a run names it."""
    command: str | None = None
    """What the inbox offers to run, where that is not the usual command."""


def write(
    caller: Caller, journal: HerdJournal, number: int | None, ref: str, escalation: Escalation
) -> None:
    """Write an escalation to the escalations file and the journal, unless it is on record."""
    if (number, escalation.key) in journal.escalations:
        return
    log = None
    if number and number in journal.tracks:
        log = journal.tracks[number].worker.log
    entry = (
        f"## {clock.stamp()} {ref}\n\n"
        f"- What happened: {one_line(escalation.what)}\n"
        f"- Log: {one_line(log or 'none')}\n"
        f"- Suggested action: {one_line(escalation.action)}\n"
    )
    # The file comes first, so that a crash between the two repeats the entry and never loses it.
    user_files.append(machine.file(caller, FILE), entry, blank_lines=1)
    data: Escalated = {
        "ref": ref,
        "log": log,
        "givesUp": escalation.gives_up,
        "key": escalation.key,
        "what": escalation.what,
        "action": escalation.action,
    }
    if escalation.command:
        data["command"] = escalation.command
    journal.add("escalation", number, **data)
