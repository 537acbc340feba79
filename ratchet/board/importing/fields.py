"""What the formats have in common: JSON records, words for statuses and priorities, and bodies."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ratchet.board.importing.json_objects import JsonDocument
from ratchet.board.importing.model import BadImport, SourceFile, Stage, located
from ratchet.board.tasks import DEFAULT_PRIORITY
from ratchet.config import formats, loader
from ratchet.files import text

_SET_TWICE = "a key is set twice. Join the two."
_STAGE_WORDS = {
    Stage.LATER: "backlog draft deferred later someday icebox idea ideas postponed pinned triage "
    "parked",
    Stage.OPEN: "open todo pending ready new planned notstarted next",
    Stage.STARTED: "inprogress doing started active wip hooked review inreview testing",
    Stage.BLOCKED: "blocked onhold waiting paused",
    Stage.DONE: "done closed complete completed finished resolved shipped released merged",
    Stage.CANCELLED: "cancelled canceled wontdo wontfix notplanned duplicate rejected dropped "
    "abandoned obsolete superseded archived skipped",
}
_STAGES = {word: stage for stage, words in _STAGE_WORDS.items() for word in words.split()}
# P2 is the usual priority where there is a P0, and 3 is the usual one on the board.
_PRIORITY_WORDS = {
    1: "0 p0 critical urgent highest",
    2: "1 p1 high",
    3: "2 p2 medium normal",
    4: "3 p3 4 p4 low lowest",
}
_PRIORITIES = {word: n for n, words in _PRIORITY_WORDS.items() for word in words.split()}


def stage_of(status: str) -> Stage:
    """Return the stage that a status names, however it is spelt. No status means open."""
    if not status.strip():
        return Stage.OPEN
    return _STAGES.get(letters_and_digits(status), Stage.UNKNOWN)


def letters_and_digits(words: str) -> str:
    """Return only the letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", words.casefold())


def known_priority(value: object) -> int | None:
    """Return the board's priority for a word such as `high`, or for a number from 0 to 4."""
    return _PRIORITIES.get(str(value).strip().lower().removesuffix(".0"))


def priority(value: object, task_id: str, warnings: list[str]) -> int:
    """Return the board's priority. One that is not understood is the default, with a warning."""
    if value is None or value == "":
        return DEFAULT_PRIORITY
    found = known_priority(value)
    if found is None:
        warnings.append(
            f"{task_id} has the unknown priority {str(value)[:40]!r}, and gets {DEFAULT_PRIORITY}."
        )
    return found or DEFAULT_PRIORITY


def title(words: str) -> str:
    """Return a title on one line."""
    return " ".join(words.split())


def tags(labels: Collection[str]) -> list[str]:
    return [label for label in labels if label.strip()]


def body(description: str | None, sections: Mapping[str, str | None], details: str) -> str:
    """Join a description, the other texts under their headings, and the details."""
    parts = [(description or "").strip()]
    for heading, words in sections.items():
        if words and words.strip():
            parts.append(f"## {heading}\n\n{words.strip()}")
    return "\n\n".join(filter(None, [*parts, details]))


def details(record: Mapping[str, object], *, without: Collection[str] = ()) -> str:
    """Return a line for each field that holds something, so that the body can keep it."""
    lines = []
    for name, value in record.items():
        if not value or name in without or value in ("{}", "[]"):
            continue
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            value = ", ".join(value)
        elif not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        lines.append(f"{name}: {value}")
    return "\n".join(lines)


def comment(words: str, author: str | None, date: str | None) -> str:
    """Return a comment as a note, after its author and its date."""
    byline = ", ".join(filter(None, [author, (date or "")[:10]]))
    if byline:
        return f"{byline}: {words}"
    return words


def warning_about(what: str, names: list[str]) -> list[str]:
    """Return one warning that counts and names these, or none if there are none."""
    if not names:
        return []
    return [f"{what} ({len(names):,}): {text.some(names)}."]


def json_lines(file: SourceFile) -> Iterator[tuple[str, Any]]:
    """Yield the place and the value of each line that is not blank."""
    # Not splitlines, which also splits at separators that a JSON string may hold.
    for number, line in enumerate(file.text.split("\n"), 1):
        if not line.strip():
            continue
        where = f"{file.name}, line {number}"
        with located(where):
            # Files that were joined end to end have a byte order mark in the middle.
            value = formats.parse_json(line.lstrip("\ufeff"))
        yield where, value


def json_records(file: SourceFile) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the fields of each object, from one JSON list or from JSON Lines."""
    found = json_lines(file)
    if file.text.lstrip().startswith("["):
        with located(file.name):
            document = JsonDocument(file.name, file.text)
        if document.repeated_keys:
            raise BadImport(f"{file.name}, {document.repeated_keys[0]}", _SET_TWICE)
        items = enumerate(document.value, 1)
        found = ((document.place_of(item, f"item {n}"), item) for n, item in items)
    for where, value in found:
        if not isinstance(value, dict):
            raise BadImport(where, loader.wrong("", "a JSON object"))
        yield where, value
