"""Returning a change that fails a check to its holder, with the failure as feedback."""

import os
from textwrap import indent

from ratchet.delivery import feedback
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.model import Change, StatusCheck
from ratchet.files.text import some
from ratchet.guard.redact_output import redact_output

_OUTPUT_KEPT = 4000


def caused_by_change(backend: Backend, red: list[StatusCheck]) -> list[StatusCheck]:
    """Return those of a change's red checks that are not also red on main."""
    if not red:
        return []
    on_main = backend.checks_of_main(fresh_main(backend))
    red_on_main = {check.name for check in on_main if check.is_red}
    return [check for check in red if check.name not in red_on_main]


def send_back_once(
    backend: Backend, number: int, change: Change, red: list[StatusCheck]
) -> str | None:
    """Send an item back for these checks, once for each commit. Return the reason if it went."""
    if not red or feedback.merge_failures(backend, number, change):
        return None
    state = backend.item(number).state
    if state not in ("in-review", "changes-requested"):
        return None
    reason = f"Checks failed: {some([check.name for check in red])}."
    room = _OUTPUT_KEPT // len(red) - 2
    output = "\n\n".join(_failure(backend, check, room) for check in red)
    send_back(backend, number, change, reason, output, may_rerun=True)
    if state != "in-review":
        return None
    return reason


def send_back(
    backend: Backend, number: int, change: Change, reason: str, output: str, *, may_rerun: bool
) -> None:
    """Move the item to rework, and record the output for `feedback` to find."""
    # The record comes last, because it is what stops a later run from doing this again.
    item = backend.item(number)
    if item.state == "in-review":
        backend.set_state(item, "changes-requested", reason)
    output = output[-_OUTPUT_KEPT:]
    backend.record(
        number,
        "merge-failed",
        f"Not merged: {reason}\n{indent(output, '    ')}",
        sha=change.head,
        reason=reason,
        output=output,
        may_rerun=may_rerun,
    )


def _failure(backend: Backend, check: StatusCheck, room: int) -> str:
    """Return the start of what a check says of itself and the end of its log, within `room`."""
    summary = redact_output(f"{check.name}: {check.output}", os.environ)
    log = redact_output(backend.log_of(check), os.environ)
    if not log:
        return summary[:room]
    summary = summary[: room // 2] + "\n"
    return summary + log[len(summary) - room :]
