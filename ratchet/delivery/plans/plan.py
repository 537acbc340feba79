"""One plan file, read and checked on its own."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ratchet.delivery.model import CONFLICT, HIGH_RISK, PRIORITIES, criteria_by_line
from ratchet.delivery.plans import FOLDER, front_matter
from ratchet.delivery.plans.front_matter import BadPlan, Field
from ratchet.files import text

SLUG = re.compile(r"[a-z0-9-]+")
MAX_LINES = 400
# GitHub's limits, held on both backends so that no sync stops halfway. The body's leaves room
# for the lines that sync adds.
_MAX_TITLE = 256
_MAX_LABEL = 50
_MAX_BODY = 60_000
_OWN_LABELS = re.compile(rf"(state|priority|ratchet):.*|rework|{CONFLICT}", re.I)
# The lines that sync adds to an item's body, and that a plan therefore may not hold.
HOLD_LINE = r"Held in draft: it matches (.+)\. Release it with retroactive_ok in its plan\."
_SYNC_LINE = re.compile(rf"(?:Blocked|Repaid) by #\d+|<!-- plan-id:.*-->|{HOLD_LINE}")
_MARKUP = re.compile(r"^[\s#*+\[\]-]+")
_ANY_BOX = re.compile(r"\s*(?:[^\w\s]|\d+[.)])\s*\[[ xX]?\](?!\()")


class Plan(NamedTuple):
    slug: str
    title: str
    priority: str
    body: str
    lines: dict[str, int]
    """Where each key stands."""
    blocked_by: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    locks: tuple[str, ...] = ()
    repaid_by: str | None = None
    retroactive_ok: bool = False
    task: str | None = None
    """The id of the board's task that the plan was written for."""

    def says(self, key: str, message: str) -> str:
        return located(self.slug, self.lines.get(key, 1), message)


def path_of(slug: str) -> str:
    return f"{FOLDER}/{slug}.md"


def located(slug: str, line: int, message: str) -> str:
    return text.one_line(f"{path_of(slug)}:{line}: {message}")


def parse(slug: str, data: bytes, *, check_criteria: bool = True) -> tuple[Plan, list[str]]:
    """Return a plan and its warnings. Raises `BadPlan` at the first error.

    Without `check_criteria` it leaves out the warnings about criteria, which parse the Markdown.
    """
    if not SLUG.fullmatch(slug):
        raise BadPlan(1, "A slug has only lowercase letters, digits and hyphens. Rename the file.")
    content = text.decode_strict(data, lambda problem: BadPlan(1, f"The file's {problem}"))
    if "\0" in content:
        line = content.count("\n", 0, content.index("\0")) + 1
        raise BadPlan(line, "This line holds a NUL byte. Save the file as plain text.")
    fields, end = front_matter.split(content, _READERS)
    warnings: list[tuple[int, str]] = []
    values, lines = _read(fields, warnings)
    for key in ("title", "priority"):
        if key not in values:
            raise BadPlan(lines.get(key, 1), f"There is no {key}. Add `{key}: {_EXAMPLES[key]}`.")
    if "estimated_lines" not in values and "task" not in values:
        warnings.append((1, f"There is no estimated_lines. Add one, from 0 to {MAX_LINES}."))
    if values.get("stub") and "repaid_by" not in values:
        raise BadPlan(lines["stub"], "A stub needs repaid_by. Name the plan that replaces it.")
    if "repaid_by" in values and not values.get("stub"):
        warnings.append((lines["repaid_by"], "repaid_by is ignored without `stub: true`."))
    elif values.get("repaid_by") == slug:
        raise BadPlan(lines["repaid_by"], "A stub cannot repay itself. Name another plan.")
    labels = list(values.get("labels", ()))
    if values.get("risk") == "high":
        labels.append(HIGH_RISK)
    repaid_by = None
    if values.get("stub"):
        repaid_by = values["repaid_by"]
    body_lines = _body_lines(content.split("\n")[end:], end, warnings)
    if check_criteria:
        warnings += _criteria_warnings(body_lines, end)
    plan = Plan(
        slug,
        values["title"],
        values["priority"],
        "\n".join(body_lines).strip(),
        lines,
        blocked_by=values.get("blocked_by", ()),
        labels=tuple(sorted({label.casefold(): label for label in labels}.values())),
        locks=values.get("locks", ()),
        repaid_by=repaid_by,
        retroactive_ok=values.get("retroactive_ok", False),
        task=values.get("task"),
    )
    return plan, [located(slug, line, message) for line, message in sorted(warnings)]


def _read(
    fields: list[Field], warnings: list[tuple[int, str]]
) -> tuple[dict[str, Any], dict[str, int]]:
    """Return the value of each key that has one, and the line of each key."""
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    for field in fields:
        if field.key not in _READERS:
            guess = text.nearest(field.key, list(_READERS))
            warnings.append((field.line, f"{field.key} is ignored. Did you mean {guess}?"))
            continue
        if field.key in lines:
            raise BadPlan(field.line, f"{field.key} is on line {lines[field.key]} too. Keep one.")
        lines[field.key] = field.line
        if re.match(r"#\d", field.comment):
            advice = "is read as a comment. Put the value in quotes to keep it."
            warnings.append((field.line, f"{_shown(field.comment)} {advice}"))
        if field.bullets or field.text:
            values[field.key] = _READERS[field.key](field)
    return values, lines


def _body_lines(lines: list[str], before: int, warnings: list[tuple[int, str]]) -> list[str]:
    # Pasted text brings no-break spaces, which would hide a heading or a box.
    lines = [_MARKUP.sub(lambda found: found[0].replace("\xa0", " "), line) for line in lines]
    for at, line in enumerate(lines):
        if _SYNC_LINE.fullmatch(line.strip()):
            lines[at] = line.replace(line.strip(), f"`{line.strip()}`")
            advice = "Only sync writes such a line, so this one is quoted and has no effect."
            warnings.append((before + at + 1, f"{advice} Use the front matter."))
    if len("\n".join(lines).strip()) > _MAX_BODY:
        raise BadPlan(before + 1, f"The body is over {_MAX_BODY:,} characters. Split the plan.")
    return lines


def _criteria_warnings(lines: list[str], before: int) -> list[tuple[int, str]]:
    warnings = []
    criteria = criteria_by_line("\n".join(lines))
    if criteria:
        advice = "Write `- [ ] ` under `## Acceptance criteria`, and plain bullets elsewhere."
        for number, line in enumerate(lines, before + 1):
            if _ANY_BOX.match(line) and number - before not in criteria:
                warnings.append((number, f"This box is no criterion. {advice}"))
    else:
        advice = "Add `## Acceptance criteria` with a `- [ ]` item."
        warnings.append((before + 1, f"There are no criteria, so this is a draft. {advice}"))
    return warnings


def _title(field: Field) -> str:
    title = " ".join(field.text.split())
    if len(title) > _MAX_TITLE:
        raise BadPlan(field.line, f"The title is over {_MAX_TITLE} characters. Shorten it.")
    return title


def _choice(field: Field, *allowed: str) -> str:
    if field.text.lower() not in allowed:
        choices = f"{', '.join(allowed[:-1])} or {allowed[-1]}"
        raise BadPlan(field.line, f"{field.key} cannot be {_shown(field.text)}. Use {choices}.")
    return field.text.lower()


def _slug(field: Field, typed: str) -> str:
    slug = typed.lower().removesuffix(".md")
    if not SLUG.fullmatch(slug):
        advice = "Use a plan's file name, such as 0001-port-the-parser."
        raise BadPlan(field.line, f"{_shown(typed)} is not a slug. {advice}")
    return slug


def _labels(field: Field) -> list[str]:
    for label in field.entries:
        if _OWN_LABELS.fullmatch(label):
            raise BadPlan(field.line, f"Ratchet sets the label {_shown(label)} itself. Remove it.")
        if len(label) > _MAX_LABEL:
            raise BadPlan(field.line, f"A label is over {_MAX_LABEL} characters. Shorten it.")
    return field.entries


def _estimate(field: Field) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", field.text):
        advice = f"Use a whole number from 0 to {MAX_LINES}."
        raise BadPlan(field.line, f"estimated_lines cannot be {_shown(field.text)}. {advice}")
    if int(field.text) > MAX_LINES:
        advice = "Split the plan into smaller ones."
        raise BadPlan(field.line, f"{field.text} lines is over the limit of {MAX_LINES}. {advice}")
    return int(field.text)


def _shown(value: str) -> str:
    return repr(text.one_line(value, 60))


_READERS: dict[str, Callable[[Field], object]] = {
    "title": _title,
    "priority": lambda field: _choice(field, *PRIORITIES),
    "blocked_by": lambda field: tuple(dict.fromkeys(_slug(field, one) for one in field.entries)),
    "labels": _labels,
    "estimated_lines": _estimate,
    "locks": lambda field: tuple(field.entries),
    "risk": lambda field: _choice(field, "normal", "high"),
    "stub": lambda field: _choice(field, "true", "false") == "true",
    "repaid_by": lambda field: _slug(field, field.text),
    "retroactive_ok": lambda field: field.text.lower() not in ("false", "no"),
    "task": lambda field: field.text.upper(),
}
_EXAMPLES = {"title": "Port the parser", "priority": "medium"}
