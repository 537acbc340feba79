"""Evidence records as lines of text."""

from typing import Any

from ratchet import fast_startup
from ratchet.files.text import one_line

Record = dict[str, Any]

_BOOKKEEPING = ("id", "at", "updatedAt", "log", "checkpoint")
_NAMES = ("text", "summary", "title", "name", "choice", "path", "note", "event", "command")
_ASIDES = ("target", "killTest", "rejected", "tripwire", "revisitTrigger", "holes")


def line(record: Record) -> str:
    """Return a record's id, name and status on one line."""
    name = next((record[key] for key in _NAMES if record.get(key)), "")
    facts = [record[key] for key in ("severity", "kind", "status", "proof") if record.get(key)]
    if record.get("rev"):
        facts.append(f"rev {record['rev']}")
    if record.get("artifact"):
        facts.append(f"on {record['artifact']}")
    head = f"{record['id']}  {one_line(name, 200)}"
    if facts:
        head += f"  ({', '.join(facts)})"
    asides = [f"{key}: {one_line(value(record[key]), 120)}" for key in _ASIDES if record.get(key)]
    return one_line(" · ".join([head, *asides]))


def details(record: Record) -> list[str]:
    """Return each field that has a value, on a line of its own."""
    shown = {
        key: v for key, v in record.items() if key not in _BOOKKEEPING and v not in (None, "", [])
    }
    return [f"{key}: {value(v)}" for key, v in shown.items()]


def value(field: object) -> str:
    if isinstance(field, list) and all(isinstance(item, str) for item in field):
        return one_line(", ".join(field))
    if isinstance(field, str):
        return one_line(field)
    return one_line(fast_startup.dumps(field))


def verdict(record: Record) -> str:
    facts = record["mode"]
    if record["proof"]:
        facts += f", {record['proof']}"
    text = f"{record['id']}  {record['verdict']}  {record['target']}  ({facts})"
    if record["chosenMutation"]:
        text += f"  {one_line(record['chosenMutation'], 120)}"
    return one_line(text)
