"""`ratchet status`: one block for each part of ratchet that has something to say."""

import os
from typing import TYPE_CHECKING

import click

from ratchet.board import names
from ratchet.board.reminders import excerpt
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.board import board_text, task_text
from ratchet.cli.caller import current_caller, warn_of_lost_board
from ratchet.files.text import count, one_line, some
from ratchet.views import status as status_view
from ratchet.views.status import StatusView

if TYPE_CHECKING:
    from ratchet.delivery.diagnosis import Diagnosis

_FINDINGS_SHOWN = 3
_UNMERGED_SHOWN = 5
_REASON_WIDTH = 120
_QUEUE_WIDTH = 400
_EVIDENCE_WIDTH = 240


@click.command(cls=Command, example="ratchet status")
@json_option
def status() -> None:
    """Show this repo's inbox, tasks, sessions and running work on one screen."""
    view = status_view.read(current_caller(), full=bool(flag("full")))
    if flag("json"):
        output.show([], view.as_json())
    else:
        output.show(_lines(view))
    warn_of_lost_board()


def _lines(view: StatusView) -> list[str]:
    blocks = {
        "board": _board_lines(view),
        "queue": _queue_lines(view),
        "herd": _herd_lines(view),
        "evidence": _evidence_lines(view),
        "run": _run_lines(view),
        "sessions": _session_lines(view),
        "config": [one_line(problem) for problem in view.config_problems],
    }
    branch = view.branch or "(detached)"
    lines = _inbox_lines(view)
    lines.append(one_line(f"repo {os.path.basename(view.repo)} · branch {branch}"))
    for name, block in blocks.items():
        if block:
            lines.append(f"{name}: {block[0]}")
            lines += [f"  {line}" for line in block[1:]]
    return lines


def _inbox_lines(view: StatusView) -> list[str]:
    if not view.inbox:
        return []
    total = count(len(view.inbox), "item")
    return [f"inbox: {total} ({_counts_line(view.inbox_counts)}). See `ratchet inbox`."]


def _board_lines(view: StatusView) -> list[str]:
    board = view.board
    if not any(board.counts.values()):
        if view.uses_github:
            return []  # The work is in the queue's block.
        return ["no tasks. Add one with `ratchet task new TITLE`."]
    waiting = len(board.unmerged)
    counts = board.counts | {"done": board.counts["done"] - waiting, "unmerged": waiting}
    lines = [_counts_line(counts)]
    remarks = {task: excerpt(reason, _REASON_WIDTH) for task, reason in board.reasons.items()}
    remarks.update(board.reviews)
    for column in board.columns:
        if column.cards:
            lines += board_text.card_lines(column, remarks)
    lines += [task_text.row(task) for task in board.unmerged[:_UNMERGED_SHOWN]]
    if waiting > _UNMERGED_SHOWN:
        lines.append(f"and {waiting - _UNMERGED_SHOWN:,} more unmerged: `ratchet board`")
    if board.next_task:
        lines.append(f"next: {task_text.row(board.next_task)}")
    elif board.counts["ready"]:
        lines.append("next: none, for every ready task waits for another. See `ratchet board`.")
    return lines


def _queue_lines(view: StatusView) -> list[str]:
    if view.queue is None:
        return []
    if view.queue.error is not None:
        return [one_line(f"not read. {view.queue.error}", _QUEUE_WIDTH)]
    diagnosis = view.queue.diagnosis
    if diagnosis is None:
        return ["too long to explain at a glance. Pass --full."]
    lines = [_counts_line(diagnosis.counts) or "empty"]
    for name, found in _findings(diagnosis).items():
        lines += [f"{name}: {finding}" for finding in found[:_FINDINGS_SHOWN]]
        if len(found) > _FINDINGS_SHOWN:
            lines.append(f"{name}: {len(found) - _FINDINGS_SHOWN:,} more")
    lines.append(f"next: {diagnosis.action}")
    return [one_line(line, _QUEUE_WIDTH) for line in lines]


def _findings(diagnosis: "Diagnosis") -> dict[str, list[str]]:
    from ratchet.delivery.plans.folder import ring

    return {
        "cycle": [ring(cycle) for cycle in diagnosis.cycles],
        "bad plan": diagnosis.plan_errors,
        "draft": [
            f"{item.ref} {one_line(item.title, 60)} · holds up {count(blocks, 'item')}"
            for item, blocks in diagnosis.drafts
        ],
        "in flight": _joined([f"{item.ref} {item.state}" for item in diagnosis.in_flight]),
        "high risk, waiting for a person": _joined([item.ref for item in diagnosis.high_risk]),
        "unmerged plans": _line_if_any(diagnosis.planning),
        "uncommitted plans": _joined(diagnosis.uncommitted),
    }


def _herd_lines(view: StatusView) -> list[str]:
    if not view.herd_is_running:
        return []
    return ["running. See `ratchet herd status`."]


def _evidence_lines(view: StatusView) -> list[str]:
    evidence = view.evidence
    if evidence is None:
        return []
    facts = [f"phase {evidence.phase}", count(evidence.open_defects, "open defect")]
    if evidence.closed:
        facts.append("closed")
    else:
        facts.append("not closed")
    if evidence.dirty:
        facts.append("uncompiled")
    facts.append("see `ratchet receipt`")
    lines = [evidence.objective, " · ".join(facts), f"next: {evidence.next_step}"]
    return [excerpt(line, _EVIDENCE_WIDTH) for line in lines]


def _run_lines(view: StatusView) -> list[str]:
    if view.run is None:
        return []
    from ratchet.cli.loops import run_text

    return run_text.status_lines(view.run)


def _session_lines(view: StatusView) -> list[str]:
    waiting = view.waiting_sessions
    states = [state for session, state in view.sessions.items() if session not in waiting]
    counts = [f"{states.count(state)} {state}" for state in ("live", "idle") if state in states]
    if waiting:
        who = one_line(some([names.short_name(session) for session in waiting]))
        counts.append(f"{len(waiting)} waiting at a permission prompt ({who})")
    return _line_if_any(" · ".join(counts))


def _counts_line(counts: dict[str, int]) -> str:
    return " · ".join(f"{total:,} {name}" for name, total in counts.items() if total)


def _line_if_any(text: str | None) -> list[str]:
    return [text] if text else []


def _joined(names: list[str]) -> list[str]:
    """Return the names as one line, or no line if there are none."""
    if not names:
        return []
    return [some(names)]
