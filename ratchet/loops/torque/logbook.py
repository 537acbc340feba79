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
    overview = progress.overview(run)
    return (
        f"Ratchet {run.name}: {count(overview['landed'], 'click')}, "
        f"score {overview['score_before']:g} → {overview['score']:g}"
    )


def verdict(run: Run, attempt: AttemptRecord) -> str:
    """Return one line on an attempt: what it gained, or why it was rolled back."""
    if attempt["status"] != KEPT:
        return f"rolled back ({attempt['judge']}): {attempt['reason']}"
    before = attempt["score_before"] or 0
    after = attempt["score_after"] or 0
    passed = "passed"
    if progress.makes_commits(run):
        passed += f" {commit_of(attempt)[:7]}"
    facts = [
        passed,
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
    """Return the lines that `--verbose` adds."""
    took = f"took: {attempt['seconds']:.1f} s · {count(attempt['tokens'], 'token')}"
    if attempt["cost"]:
        took += f" · ${attempt['cost']:.4f}"
    lines = [
        f"proposal: {attempt['summary'] or '(none)'}",
        f"files: {', '.join(attempt['files']) or '(none)'}",
        took,
    ]
    if attempt["patch"]:
        lines.append(f"patch: {attempt['patch']}")
    lines += [f"| {said}" for said in attempt["detail"].splitlines()[-12:]]
    return [f"  {one_line(each, 500)}" for each in lines]


def as_text(run: Run) -> list[str]:
    lines = [one_line(f"{name}: {value}") for name, value in _facts(run).items()]
    for attempt in run.attempts:
        lines.append(line(run, attempt))
        if attempt["summary"]:
            lines.append(f"  {attempt['summary']}")
    return [*lines, progress.totals(progress.overview(run))]


def as_markdown(run: Run) -> str:
    """Return a run's log as Markdown: its totals, its facts and a table of its attempts."""
    rows = [
        (_label(each), verdict(run, each), each["summary"], ", ".join(each["files"]))
        for each in run.attempts
    ]
    lines = [
        f"{TITLE}{markdown.escape(run.name)}",
        "",
        progress.totals(progress.overview(run)),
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
    settings = run.settings
    overview = progress.overview(run)
    modes = list(settings["modes"])
    if overview["dry_run"]:
        modes.append("dry run")
    cost = f"${run.cost:.2f}" if run.cost else ""
    state = overview["state"]
    if overview["tightened"]:
        state += ", tightened"
    facts = {
        "run": f"{run.id}, started {run.started_at[:16].replace('T', ' ')} UTC",
        "target": f"{run.name} ({settings['path']})",
        "goal": settings.get("goal"),
        "agent": " ".join(filter(None, (settings["agent"], settings["model"]))),
        "modes": ", ".join(modes),
        "branch": overview["branch"],
        "cost": cost,
        "state": state,
    }
    return {name: value for name, value in facts.items() if value}


def _label(attempt: AttemptRecord) -> str:
    if attempt.get("focus"):
        return f"{attempt['number']} [{attempt['focus']}]"
    return str(attempt["number"])
