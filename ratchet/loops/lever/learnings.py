"""Folding a lever's log into advice for later prompts."""

import re
from collections.abc import Sequence

from ratchet.files import markdown
from ratchet.files.text import one_line
from ratchet.loops.lever import seeds
from ratchet.loops.lever.history import LeverHistory, delta
from ratchet.loops.runs import DISCARDED, KEPT, AttemptRecord

_HEADINGS = ("What Works", "What Doesn't", "Tactics")
_MOST_BULLETS = 30
_MOST_ITERATIONS = 100


def prompt(goal: str, past: LeverHistory) -> str:
    log = "\n".join(f"- {_line(each)}" for each in past.iterations[-_MOST_ITERATIONS:])
    headings = ", ".join(f"`## {heading}`" for heading in _HEADINGS)
    return (
        f"An agent has been editing {past.lever} toward this goal: {goal}\n"
        f"The log shows how each edit moved the score; {past.direction}.\n\n"
        f"# Log\n{log}\n\n# Earlier learnings\n{past.learnings or 'None.'}\n\n# Your task\n"
        f"Fold the log into the learnings. Change no file. Reply with Markdown only, under the "
        f"headings {headings}: at most {_MOST_BULLETS} bullets in all, each citing its "
        f"iterations by number, as in (iteration 3)."
    )


def from_reply(reply: str) -> str | None:
    """Return the agent's reply as learnings.md, or None if it is not what was asked for."""
    known = {heading.lower(): heading for heading in _HEADINGS}
    sections: dict[str, list[str]] = {}
    bullets: list[str] = []
    # A model may put its whole reply in a fence.
    for line in markdown.parse(reply, fences=False).lines:
        if line.text.startswith("#"):
            bullets = []
            heading = known.get(line.text.strip("# :").lower().replace("\u2019", "'"))
            if heading:
                bullets = sections.setdefault(heading, [])
        elif line.starts_item and line.words:
            bullets.append(line.words)
    cites = any(re.search(r"\d", bullet) for each in sections.values() for bullet in each)
    if not cites:
        return None
    return _markdown([sections.get(heading, []) for heading in _HEADINGS])


def from_log(iterations: Sequence[AttemptRecord], lower_is_better: bool = False) -> str:
    """Return learnings drawn from the log alone, for when the agent gave none."""
    kept = [each for each in iterations if each["status"] == KEPT and not each.get("only_seed")]
    kept.sort(key=lambda each: delta(each) or 0, reverse=not lower_is_better)
    failed = [each for each in reversed(iterations) if each["status"] == DISCARDED]
    tactics = [f"Build on the largest gain so far (iteration {e['number']})." for e in kept[:1]]
    return _markdown([list(map(_line, kept)), list(map(_line, failed)), tactics])


def _line(iteration: AttemptRecord) -> str:
    facts: list[str | None] = [iteration["status"]]
    gain = delta(iteration)
    if gain is not None:
        facts.append(f"{gain:+.6g}")
    facts.append(iteration["reason"])
    if iteration.get("only_seed"):
        facts.append(seeds.WARNING)
    said = iteration["summary"] or "No summary"
    return f"{said} (iteration {iteration['number']}: {', '.join(filter(None, facts))})"


def _markdown(sections: list[list[str]]) -> str:
    while sum(map(len, sections)) > _MOST_BULLETS:
        max(sections, key=len).pop()
    return "\n".join(
        "\n".join([f"## {heading}", *(f"- {one_line(bullet, 400)}" for bullet in bullets), ""])
        for heading, bullets in zip(_HEADINGS, sections, strict=True)
    )
