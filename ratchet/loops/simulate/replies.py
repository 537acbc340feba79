"""What a persona said. Models are asked for JSON, and often send something like it."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet.files import markdown
from ratchet.files.text import one_line

SEVERITIES = ("critical", "high", "medium", "low")
_SYNONYMS = {
    "blocker": "critical",
    "blocking": "critical",
    "severe": "high",
    "major": "high",
    "moderate": "medium",
    "minor": "low",
    "trivial": "low",
} | {name: name for name in SEVERITIES}
# The words by which a key or a heading is known, the likeliest first.
_FRICTION = ("friction", "pain", "issues", "problems")
_SUGGESTIONS = ("suggest", "recommend", "improvement")
_SUMMARY = ("summary", "overall")
_WORDING = ("issue", "title", "problem", "description", "text", "point", "summary")
_WHERE = ("where", "location", "file", "path", "endpoint")

_READ_CHARACTERS = 100_000
_MOST_ITEMS = 30
_WIDTH = 1500
_RATING = "|".join(_SYNONYMS)
_TAG = re.compile(
    rf"[\[(](?:severity:? *)?({_RATING})[\])]:?|^({_RATING}) *(?::|[-\u2013\u2014] )", re.IGNORECASE
)


class FrictionPoint(NamedTuple):
    issue: str
    severity: str
    where: str


class PersonaReply(NamedTuple):
    summary: str
    friction: list[FrictionPoint]
    suggestions: list[str]


def parse(text: str) -> PersonaReply:
    """Read a reply: its last JSON answer, or else its bullets, with other text as the summary."""
    text = text[-_READ_CHARACTERS:]
    answers = list(_json_answers(text))
    answer = answers[-1] if answers else _sections(text)
    friction = map(_friction, _items(_field(answer, _FRICTION)))
    suggestions = (
        _wording(each, _SUGGESTIONS + _WORDING) for each in _items(_field(answer, _SUGGESTIONS))
    )
    return PersonaReply(
        _wording(_field(answer, _SUMMARY)),
        [point for point in friction if point.issue],
        list(filter(None, suggestions)),
    )


def _json_answers(text: str) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(strict=False)
    end = 0
    text = re.sub(r",\s*(?=[}\]])", "", text)
    for start in re.finditer(r'\{\s*"', text):
        if start.start() < end:
            continue
        try:
            found, stop = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        if _field(found, _FRICTION + _SUGGESTIONS + _SUMMARY) is not None:
            end = stop
            yield found


def _sections(text: str) -> dict[str, Any]:
    """Read a reply that is not JSON. Bullets go under their heading, and the rest is a summary."""
    # Nesting means nothing here, and a model may put its whole reply in a fence.
    flat = "\n".join(line.strip() for line in text.replace("**", "").splitlines())
    sections: dict[str, list[str]] = {}
    current: list[str] | None = None
    prose = []
    for line in markdown.parse(flat, fences=False).lines:
        if not line.text:
            continue
        is_bullet = line.starts_item and bool(line.words)
        # Models often write a heading as a short line with no `#`.
        is_heading = not is_bullet and len(line.text) < 60 and not line.text.endswith(".")
        topics = [word for word in _FRICTION + _SUGGESTIONS if word in line.text.lower()]
        if is_bullet and current is not None:
            current.append(line.words)
        elif is_heading and topics:
            current = sections.setdefault(topics[0], [])
        else:
            if line.text.startswith("#") or (is_heading and line.text.endswith(":")):
                current = None
            prose.append(line.text)
    return {"summary": " ".join(prose), **sections}


def _field(record: dict[str, Any], words: tuple[str, ...]) -> Any:
    """Return the value of the first key that holds one of these words."""
    found = (record[key] for word in words for key in record if word in key.lower())
    return next((value for value in found if isinstance(value, str | list | dict)), None)


def _items(value: object) -> list[Any]:
    items = value[:_MOST_ITEMS] if isinstance(value, list) else [value]
    return [item for item in items if _wording(item).lower().rstrip(".") not in ("none", "n/a")]


def _wording(item: object, words: tuple[str, ...] = _WORDING) -> str:
    if isinstance(item, dict):
        item = _field({key: each for key, each in item.items() if isinstance(each, str)}, words)
    if not isinstance(item, str):
        return ""
    return one_line(" ".join(item.split()), _WIDTH)


def _friction(item: object) -> FrictionPoint:
    issue = _wording(item)
    rating = ""
    where = ""
    if isinstance(item, dict):
        rating = _wording(item, ("severity", "priority"))
        where = _wording(item, _WHERE)
    tag = _TAG.search(issue)
    if tag and not rating:
        rating = tag[1] or tag[2]
        issue = _wording(issue.replace(tag[0], "", 1))
    return FrictionPoint(issue, _SYNONYMS.get(rating.lower(), "medium"), where)
