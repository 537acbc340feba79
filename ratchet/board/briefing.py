"""What a session is told at its start, within a fixed share of its context."""

import os

from ratchet.board import names
from ratchet.board.reminders import excerpt, ids, progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.approved_plans import ApprovedPlan
    from ratchet.board.caller import Caller
    from ratchet.board.feedback import Feedback
    from ratchet.board.lifecycle import Pending
    from ratchet.store.tasks import Task

MAX_LINES = 40
MAX_CHARACTERS = 6000
_PROBLEMS_SHOWN = 4
_FEEDBACK_SHOWN = 2
_UNMERGED_SHOWN = 5
_HANDOFF_WIDTHS = (1500, 500, 160)
_RECEIPT = "run `ratchet receipt` for where it stands"
_WORKTREE = "edits belong in a worktree, not here (ratchet task claim ID --worktree)"
_GUIDE = (
    "guide: the ratchet-tasks skill, or `ratchet task --help` · finish with `ratchet task land`"
)


def compose(caller: "Caller", pending: "Pending", stale_map: str, objective: str = "") -> str:
    """Return the briefing for a session that is starting.

    To make it fit, this drops the line about the map, then shortens handoffs, and then lists fewer
    tasks in full.
    """
    branch = excerpt(caller.checkout.branch() or "(detached)", 80)
    repo = excerpt(os.path.basename(caller.repo), 80)
    where = f"[ratchet] repo {repo} · session {caller.session} · branch {branch}"
    if names.short_name(caller.session) != caller.session:
        where += f" · name {names.short_name(caller.session)}"
    head = [" · ".join([where, *_guard_notes(caller)])]
    if os.path.isfile(os.path.join(caller.checkout.root, "AGENTS.md")):
        head.append("rules: AGENTS.md")
    problems = _problems(caller.config.problems)
    objective_lines = []
    if objective:
        objective_lines.append(f'objective: "{excerpt(objective, 120)}" · {_RECEIPT}')
    listed = (pending.mine, pending.abandoned, pending.stranded, pending.unmerged, pending.ready)
    if not (any(listed) or problems):
        line = " · ".join(filter(None, [*head, "nothing pending", stale_map]))
        return "\n".join([line, *objective_lines])
    head += objective_lines
    if stale_map:
        sections = _sections(pending, MAX_LINES - 1, _HANDOFF_WIDTHS[0])
        lines = [*head, *sections, *problems, stale_map, _GUIDE]
        text = "\n".join(lines)
        if len(lines) <= MAX_LINES and len(text) <= MAX_CHARACTERS:
            return text

    for shown in range(MAX_LINES - 1, 0, -1):
        for width in _HANDOFF_WIDTHS:
            lines = [*head, *_sections(pending, shown, width), *problems, _GUIDE]
            text = "\n".join(lines)
            if len(lines) > MAX_LINES:
                break
            if len(text) <= MAX_CHARACTERS:
                return text
    return text[:MAX_CHARACTERS]


def _guard_notes(caller: "Caller") -> list[str]:
    """Return what the agent should know of the guard before it is stopped by it."""
    config = caller.config
    notes = []
    not_built_in = [*config.guardrails.off, *(rule["id"] for rule in config.rules)]
    is_strict = config.guardrails.profile == "strict"
    if is_strict and "main-tree" not in not_built_in and not caller.checkout.is_linked:
        notes.append(_WORKTREE)
    if config.override_notice():
        notes.append(config.override_notice())
    return notes


def _sections(pending: "Pending", shown: int, width: int) -> list[str]:
    lines = []
    for heading, tasks, most in (
        ("Your tasks:", pending.mine, shown),
        ("Left by dead sessions, and ready again:", pending.abandoned, shown),
        ("Left by dead sessions, blocked or in review:", pending.stranded, shown),
        ("Done, but not merged yet:", pending.unmerged, min(shown, _UNMERGED_SHOWN)),
        ("Ready (`ratchet task claim ID`):", pending.ready, len(pending.ready)),
    ):
        if tasks:
            lines.append(heading)
        for task in tasks[:most]:
            lines += _task_lines(task, width)
            lines += _plan_lines(task, pending.plans.get(task.id), width)
            lines += _feedback_lines(task, pending.feedback.get(task.id, []), width)
        rest = tasks[most:]
        if rest:
            lines.append(f"  and {len(rest)} more: {ids(rest)}")
    return lines


def _task_lines(task: "Task", width: int) -> list[str]:
    title = excerpt(task.title, 100)
    line = f"  {task.id}  {task.shown_status}  p{task.priority}  {title}{progress(task, '  ')}"
    if task.session and task.status == "ready":
        line += f" · was held by {excerpt(names.short_name(task.session), 40)}"
    if not task.handoff:
        return [line]
    return [line, f'    last handoff ({task.handoff_at}): "{excerpt(task.handoff, width)}"']


def _plan_lines(task: "Task", plan: "ApprovedPlan | None", width: int) -> list[str]:
    if plan is None:
        return []
    line = f'    approved plan ({plan.at}): "{excerpt(plan.text, width)}"'
    if len(plan.text) > width:
        line += f" · all of it: `ratchet task show {task.id} --full`"
    return [line]


def _feedback_lines(task: "Task", feedback: "list[Feedback]", width: int) -> list[str]:
    shown = feedback[-_FEEDBACK_SHOWN:]
    lines = [f'    {each.heading} ({each.at}): "{excerpt(each.text, width)}"' for each in shown]
    if len(feedback) > len(shown) or any(len(each.text) > width for each in shown):
        lines.append(f"    There is more feedback: read `ratchet task show {task.id} --full`.")
    return lines


def _problems(problems: list[str]) -> list[str]:
    lines = [f"config: {excerpt(problem, 400)}" for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        lines.append(f"config: and {len(problems) - _PROBLEMS_SHOWN} more problems")
    return lines
