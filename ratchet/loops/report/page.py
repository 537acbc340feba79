"""The report as Markdown. Its charts are made of characters, so they show in any viewer."""

from ratchet.loops.markdown import escape, table
from ratchet.loops.report.summary import CAVEAT, Click, TorqueSummary, change

_BAR = 25


def lines(summary: TorqueSummary) -> list[str]:
    sections = {
        "Category scores": [*_categories(summary), "", CAVEAT],
        "Score, click by click": _scores(summary),
        "Clicks": _clicks(summary.clicks),
        "The run": [f"- {name}: {escape(value)}" for name, value in summary.facts.items()],
    }
    page = [f"# Ratchet report: {escape(summary.target)}", ""]
    page += table(list(summary.headlines), [list(summary.headlines.values())])
    for heading, body in sections.items():
        page += ["", f"## {heading}", "", *body]
    return page


def _categories(summary: TorqueSummary) -> list[str]:
    chart = []
    for name, before, after, most in summary.categories:
        chart += [
            f"{name:<15} before {_bar(before / most)} {before:>4} of {most}",
            f"{'':<15} after  {_bar(after / most)} {after:>4} ({change(after - before)})",
        ]
    return ["```text", *chart, "```"]


def _scores(summary: TorqueSummary) -> list[str]:
    steps = [("start", summary.before, "")]
    steps += [(str(click.number), click.score, click.result) for click in summary.clicks]
    chart = [
        f"{label:>5} {_bar(score / 100, 2 * _BAR)} {score:>4} {result}".rstrip()
        for label, score, result in steps
    ]
    return ["```text", *chart, "```"]


def _clicks(clicks: list[Click]) -> list[str]:
    if not clicks:
        return ["No click was made."]
    return table(
        ["Click", "Result", "Change", "Details", "Score", "Time", "Cost"],
        [
            [
                str(click.number),
                click.result,
                click.summary,
                " · ".join(click.details),
                _score(click),
                click.time,
                click.cost,
            ]
            for click in clicks
        ],
    )


def _score(click: Click) -> str:
    if click.gain:
        return f"{click.score} ({change(click.gain)})"
    return str(click.score)


def _bar(share: float, width: int = _BAR) -> str:
    return ("█" * round(share * width)).ljust(width, "░")
