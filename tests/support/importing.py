"""Writing other trackers' files, and reading what an import made of them."""

import json

from tests.support.run import ok

_STATUSES = ("backlog", "ready", "done", "cancelled")


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def bead(bead_id, *links, **fields):
    """An issue whose title is its id. A link is an id that blocks it, or a kind and an id."""
    pairs = [("blocks", link) if isinstance(link, str) else link for link in links]
    dependencies = [{"depends_on_id": other, "type": kind} for kind, other in pairs]
    return {
        "id": bead_id,
        "title": bead_id,
        "status": "open",
        "dependencies": dependencies,
    } | fields


def imported(path="-", *flags, **options):
    return ok("task", "import", path, *flags, "--json", **options).json


def counts(path="-", *flags, **options):
    result = imported(path, *flags, **options)
    return result["created"], result["skipped"]


def board():
    """Every task, by its title."""
    flags = [word for status in _STATUSES for word in ("--status", status)]
    return {task["title"]: task for task in ok("task", "list", *flags, "--json").json}


def column(name):
    return {title: task[name] for title, task in board().items()}


def items(task):
    return [(item["text"], item["done"]) for item in task["checklist"]]


def notes(task):
    events = ok("task", "show", task["id"], "--events", "--json").json["events"]
    return [event["data"]["text"] for event in events if event["kind"] == "note"]
