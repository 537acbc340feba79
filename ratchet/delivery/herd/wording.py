"""The line that a running herd prints for an event."""

from ratchet.store.events import Event

_ENDINGS = {
    "no-claim": "it made no claim in time",
    "overtime": "it ran out of time",
    "closed": "its item was closed",
    "interrupted": "its herd stopped",
    "spend-limit": "the spend limit is reached",
    "time-limit": "the time limit is reached",
}


def of_event(event: Event) -> str | None:
    """None for an escalation, which is said in every run that meets it."""
    if event.kind in ("herd.dispatch", "herd.resume", "herd.rework", "herd.review"):
        detail = f"{event.data['adapter']}, log {event.data['log']}"
    elif event.kind == "herd.review-exit":
        detail = event.data["verdict"] or f"no verdict, because {event.data['text']}"
        if "costUsd" in event.data["usage"]:
            detail += f", ${event.data['usage']['costUsd']:.2f}"
    elif event.kind == "herd.landed":
        detail = event.data["head"][:12]
    elif event.kind == "herd.claim-detected":
        detail = event.data["owner"]
    elif event.kind == "herd.pr-detected":
        detail = event.data["url"] or event.data["head"][:12]
    elif event.kind == "herd.worker-kill":
        detail = _ENDINGS[event.data["reason"]]
    elif event.kind == "herd.worker-exit":
        code, cost = event.data["exitCode"], event.data["usage"].get("costUsd")
        detail = _ENDINGS["interrupted"] if code is None else f"exit code {code}"
        if cost is not None:
            detail += f", ${cost:.2f}"
    else:
        return None
    return f"{event.kind.removeprefix('herd.')} {event.data['ref']}: {detail}"
