"""A run of any loop, as text and as JSON. `status` loads this, so it imports little."""

from ratchet.files.text import count, one_line
from ratchet.loops.runs import Record, Run
from ratchet.loops.torque import progress
from ratchet.views.run import overview


def as_json(run: Run) -> Record:
    return overview(run) | {"attempts": run.attempts_as_json()}


def totals(run: Run) -> str:
    if run.loop == "torque":
        return progress.totals(progress.overview(run))
    return f"{count(len(run.rounds), 'iteration')} · {len(run.kept)} kept"


def status_lines(run: Run) -> list[str]:
    waiting = run.waiting
    state: str = run.state
    if waiting:
        state = f"waiting · {waiting}"
    if run.loop != "torque":
        return [one_line(f"{run.loop} {run.name} · {state}"), totals(run)]
    facts: list[str | None] = [run.name, state]
    if run.settings["dry_run"]:
        facts.append("dry run")
    facts.append(progress.branch_of(run))
    return [one_line(" · ".join(filter(None, facts))), totals(run)]
