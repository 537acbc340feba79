"""The merged report of a simulation."""

from collections.abc import Callable

from ratchet.files.text import count
from ratchet.loops.simulate.merging import Point, Remark, merge
from ratchet.loops.simulate.walks import Simulation, Walk
from ratchet.usage import spend

_LABEL = (
    "Simulated opinion: a model played each persona, and no real user was asked. "
    "Check a point before you act on it."
)


def lines(simulation: Simulation, walks: list[Walk], quote: Callable[[str], str]) -> list[str]:
    """Return the report as Markdown. Text from users and agents is passed through `quote`."""
    answered = [(walk.persona, walk.reply) for walk in walks if walk.reply]
    friction, ideas = _merged(walks)

    def listed(point: Point, lead: str) -> list[str]:
        first, *others = map(quote, point.wordings)
        raised = f"{len(point.personas)} of {len(answered)}: {', '.join(point.personas)}"
        bullets = [f"- {lead}{first} ({raised})"]
        if point.places:
            bullets.append(f"  - Where: {quote(', '.join(point.places))}")
        return bullets + [f"  - Also put as: {other}" for other in others]

    sections = {
        "Friction points": [line for p in friction for line in listed(p, f"**{p.severity}** ")]
        or ["None was listed."],
        "Suggestions": [line for point in ideas for line in listed(point, "")],
        "In their words": [
            f"- {who}: {quote(reply.summary)}" for who, reply in answered if reply.summary
        ],
        "No answer": [f"- {w.persona}: {quote(w.problem)}" for w in walks if w.problem],
    }
    facts = [f"- {name}: {quote(value)}" for name, value in _facts(simulation, walks).items()]
    report = ["# Simulated users", "", f"> {_LABEL}", "", *facts]
    for heading, body in sections.items():
        if body:
            report += ["", f"## {heading}", "", *body]
    return report


def as_json(walks: list[Walk]) -> dict[str, object]:
    def said(point: Point) -> dict[str, object]:
        return {"text": point.wordings[0], "personas": point.personas}

    friction, ideas = _merged(walks)
    return {
        "friction": [said(p) | {"severity": p.severity, "where": p.places} for p in friction],
        "suggestions": list(map(said, ideas)),
        "unanswered": {walk.persona: walk.problem for walk in walks if walk.problem},
    }


def _merged(walks: list[Walk]) -> tuple[list[Point], list[Point]]:
    """Return the merged friction points, and the merged suggestions."""
    answered = [(walk.persona, walk.reply) for walk in walks if walk.reply]
    return (
        merge(Remark(who, *point) for who, reply in answered for point in reply.friction),
        merge(Remark(who, idea) for who, reply in answered for idea in reply.suggestions),
    )


def _facts(simulation: Simulation, walks: list[Walk]) -> dict[str, str]:
    worker = simulation.worker
    model = next(filter(None, (walk.outcome.model for walk in walks)), worker.model)
    cost = spend.total(walk.outcome.spend for walk in walks).cost
    answered = sum(bool(walk.reply) for walk in walks)
    facts = {
        "Scenario": simulation.scenario,
        "Answered": f"{answered} of {count(len(walks), 'persona')}",
        "Commit": simulation.commit[:7],
    }
    if simulation.url:
        facts["API"] = simulation.url
    facts["Agent"] = f"{worker.name} ({model})" if model else worker.name
    facts["Cost"] = "not known" if cost is None else f"${cost:.2f}"
    return facts
