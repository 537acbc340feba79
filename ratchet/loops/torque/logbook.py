"""A run in words: a line for each attempt, and the log as text and as Markdown."""

from ratchet.files.text import count, one_line
from ratchet.loops import markdown
from ratchet.loops.runs import KEPT, AttemptRecord, Run, commit_of
from ratchet.loops.torque import progress

TITLE = "# Ratchet log: "


def path_of(name: str) -> str:
    return f"docs/{name}-ratchet.md"


def title(run: Run) -> str:
    """Return the title of the run's pull request or task."""
    stand = progress.of(run)
    return (
        f"Ratchet {run.name}: {count(stand['landed'], 'click')}, "
        f"score {stand['score_before']:g} → {stand['score']:g}"
    )


def verdict(run: Run, attempt: AttemptRecord) -> str:
    if attempt["status"] != KEPT:
        return f"rolled back ({attempt['judge']}): {attempt['reason']}"
    before, after = attempt["score_before"] or 0, attempt["score_after"] or 0
    is_committed = run.settings["destination"] in ("branch", "checkout")
    facts = [
        f"passed {commit_of(attempt)[:7]}" if is_committed else "passed",
        f"score {before:g} → {after:g} ({after - before:+g})",
        f"{count(attempt['fixed'], 'issue')} fixed",
    ]
    if "red_team" in attempt:
        facts.append(f"red team {attempt['red_team']}")
    if "no_gain" in attempt:
        facts.append(f"no gain was shown: {attempt['no_gain']}")
    return " · ".join(facts)


def line(run: Run, attempt: AttemptRecord) -> str:
    return one_line(f"click {_label(attempt)}: {verdict(run, attempt)}")


def details(attempt: AttemptRecord) -> list[str]:
    """What `--verbose` adds."""
    cost = f" · ${attempt['cost']:.4f}" if attempt["cost"] else ""
    lines = [
        f"proposal: {attempt['summary'] or '(none)'}",
        f"files: {', '.join(attempt['files']) or '(none)'}",
        f"took: {attempt['seconds']:.1f} s · {count(attempt['tokens'], 'token')}{cost}",
        *([f"patch: {attempt['patch']}"] if attempt["patch"] else []),
        *(f"| {said}" for said in attempt["detail"].splitlines()[-12:]),
    ]
    return [f"  {one_line(each, 500)}" for each in lines]


def as_text(run: Run) -> list[str]:
    lines = [one_line(f"{name}: {value}") for name, value in _facts(run).items()]
    for attempt in run.attempts:
        lines.append(line(run, attempt))
        if attempt["summary"]:
            lines.append(f"  {attempt['summary']}")
    return [*lines, progress.totals(progress.of(run))]


def as_markdown(run: Run) -> str:
    rows = [
        (_label(each), verdict(run, each), each["summary"], ", ".join(each["files"]))
        for each in run.attempts
    ]
    lines = [
        f"{TITLE}{markdown.escape(run.name)}",
        "",
        progress.totals(progress.of(run)),
        "",
        *(
            f"- {name.capitalize()}: {markdown.escape(value)}"
            for name, value in _facts(run).items()
        ),
        "",
        *markdown.table(("Click", "Result", "Change", "Files"), rows),
    ]
    return "\n".join(lines) + "\n"


def _facts(run: Run) -> dict[str, str]:
    settings, stand = run.settings, progress.of(run)
    facts = {
        "run": f"{run.id}, started {run.started_at[:16].replace('T', ' ')} UTC",
        "target": f"{run.name} ({settings['path']})",
        "goal": settings.get("goal"),
        "agent": " ".join(filter(None, (settings["agent"], settings["model"]))),
        "modes": ", ".join([*settings["modes"], *["dry run"] * stand["dry_run"]]),
        "branch": stand["branch"],
        "cost": f"${run.cost:.2f}" if run.cost else "",
        "state": stand["state"] + ", tightened" * stand["tightened"],
    }
    return {name: value for name, value in facts.items() if value}


def _label(attempt: AttemptRecord) -> str:
    focus = f" [{attempt['focus']}]" if attempt.get("focus") else ""
    return f"{attempt['number']}{focus}"
