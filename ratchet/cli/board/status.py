"""`ratchet status`: one block for each part of ratchet that has something to say."""

import os
from collections.abc import Callable

import click

from ratchet import store
from ratchet.board import overview
from ratchet.board.caller import Caller
from ratchet.board.reminders import excerpt
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.board import board_text, task_text
from ratchet.cli.caller import current_caller
from ratchet.files.text import count, one_line
from ratchet.store import events, records, tasks

# A block's lines, and its JSON. The first line follows the block's name; no lines, no block.
Block = tuple[list[str], object]

_SHOWN = 5
# Explaining the queue means reading every open task, which past this many is over the budget.
_CROWD = 1000


def _board(caller: Caller) -> Block:
    columns, upcoming = overview.summary(caller, _SHOWN)
    counts = [f"{column.total:,} {column.status}" for column in columns if column.total]
    lines = [" · ".join(counts) or "no tasks. Add one with `ratchet task new TITLE`."]
    if not counts and caller.config.text("delivery.backend") == "github":
        lines = []  # The work is in the queue's block.
    for column in columns:
        if column.cards:
            lines += board_text.card_lines(column)
    totals = {column.status: column.total for column in columns}
    if upcoming:
        lines.append(f"next: {task_text.row(upcoming)}")
    elif totals["ready"]:
        lines.append("next: none, for every ready task waits for another. See `ratchet board`.")
    return lines, {
        "counts": totals,
        "held": [card.as_json() for column in columns for card in column.cards],
        "next": upcoming.as_json() if upcoming else None,
    }


def _queue(caller: Caller) -> Block:
    if caller.config.text("delivery.backend") == "local":
        if not _uses_delivery(caller.checkout.root):
            return [], None
        with store.reading() as db:
            totals = tasks.counts(db, caller.repo)
        if sum(totals.values()) - totals.get("done", 0) > _CROWD and not flag("full"):
            return ["too long to explain at a glance. Pass --full."], None
    from ratchet.cli.delivery import queue_text

    return queue_text.block(caller)


def _uses_delivery(root: str) -> bool:
    try:
        has_plans = any(name[0].isdigit() for name in os.listdir(os.path.join(root, "plan")))
    except OSError:
        has_plans = False
    return has_plans or os.path.exists(os.path.join(root, "GATES.md"))


def _evidence(caller: Caller) -> Block:
    with store.reading() as db:
        if not records.locked_objective(db, caller.repo):
            return [], None
        from ratchet.evidence.glance import glance
        from ratchet.evidence.ledger import Ledger

        seen = glance(Ledger(db, caller))
    facts = [f"phase {seen['phase']}", count(seen["openDefects"], "open defect")]
    facts += ["closed" if seen["closed"] else "not closed", *["uncompiled"] * seen["dirty"]]
    lines = [
        seen["objective"],
        " · ".join([*facts, "see `ratchet receipt`"]),
        f"next: {seen['next']}",
    ]
    return [excerpt(line, 240) for line in lines], seen


def _run(caller: Caller) -> Block:
    with store.reading() as db:
        if not events.about(db, caller.repo, "loops", last=1):
            return [], None
    from ratchet.cli.loops import run_text
    from ratchet.loops import runs

    run = runs.latest(caller.repo, caller.session)
    return (run_text.status_lines(run), run_text.overview(run)) if run else ([], None)


def _sessions(caller: Caller) -> Block:
    living = overview.living_sessions(caller)
    states = list(living.values())
    counts = [f"{states.count(state)} {state}" for state in ("live", "idle") if state in states]
    data = [{"id": session, "state": state} for session, state in living.items()]
    return [" · ".join(counts)] if counts else [], data


def _config(caller: Caller) -> Block:
    problems = caller.config.problems
    return [one_line(problem) for problem in problems], {"problems": problems}


# A block that needs a heavy import makes it inside its function, once it has something to say.
_BLOCKS: dict[str, Callable[[Caller], Block]] = {
    "board": _board,
    "queue": _queue,
    "evidence": _evidence,
    "run": _run,
    "sessions": _sessions,
    "config": _config,
}


@click.command(cls=Command, example="ratchet status")
@json_option
def status() -> None:
    """Show where this repo's work stands."""
    caller = current_caller()
    branch = caller.checkout.branch()
    lines = [one_line(f"repo {os.path.basename(caller.repo)} · branch {branch or '(detached)'}")]
    data: dict[str, object] = {"repo": caller.repo, "branch": branch}
    for name, block in _BLOCKS.items():
        said, data[name] = block(caller)
        if said:
            lines += [f"{name}: {said[0]}", *(f"  {line}" for line in said[1:])]
    output.show(lines, data)
