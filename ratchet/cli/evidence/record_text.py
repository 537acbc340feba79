"""Evidence records as lines of text."""

from typing import Any

from ratchet import lean
from ratchet.files.text import one_line

Record = dict[str, Any]

_BOOKKEEPING = ("id", "at", "updatedAt", "log", "checkpoint")
_NAMES = ("text", "summary", "title", "name", "choice", "path", "note", "event", "command")
_ASIDES = ("target", "killTest", "rejected", "tripwire", "revisitTrigger", "holes")


def line(record: Record) -> str:
    """Its id, what it is called, and how it stands."""
    name = next((record[key] for key in _NAMES if record.get(key)), "")
    facts = [record[key] for key in ("severity", "kind", "status", "proof") if record.get(key)]
    facts += [f"rev {record['rev']}"] if record.get("rev") else []
    facts += [f"on {record['artifact']}"] if record.get("artifact") else []
    standing = f"  ({', '.join(facts)})" if facts else ""
    asides = [f"{key}: {one_line(value(record[key]), 120)}" for key in _ASIDES if record.get(key)]
    return one_line(" · ".join([f"{record['id']}  {one_line(name, 200)}{standing}", *asides]))


def details(record: Record) -> list[str]:
    """Each field that has a value, on a line of its own."""
    shown = {
        key: v for key, v in record.items() if key not in _BOOKKEEPING and v not in (None, "", [])
    }
    return [f"{key}: {value(v)}" for key, v in shown.items()]


def value(field: object) -> str:
    if isinstance(field, list) and all(isinstance(item, str) for item in field):
        return one_line(", ".join(field))
    return one_line(field if isinstance(field, str) else lean.dumps(field))


def verdict(record: Record) -> str:
    proof = f", {record['proof']}" if record["proof"] else ""
    change = f"  {one_line(record['chosenMutation'], 120)}" if record["chosenMutation"] else ""
    head = f"{record['id']}  {record['verdict']}  {record['target']}"
    return one_line(f"{head}  ({record['mode']}{proof}){change}")
