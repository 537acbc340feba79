"""The line that a running herd prints for an event."""

from ratchet.store.events import Event

_ENDINGS = {
    "no-claim": "it made no claim in time",
    "overtime": "it ran out of time",
    "closed": "its item was closed",
    "interrupted": "its herd stopped",
}


def of_event(event: Event) -> str | None:
    """None for an escalation, which is said in every run that meets it."""
    kind, data = event.kind.removeprefix("herd."), event.data
    match kind:
        case "dispatch" | "resume" | "rework":
            detail = f"{data['adapter']}, log {data['log']}"
        case "claim-detected":
            detail = data["owner"]
        case "pr-detected":
            detail = data["url"] or data["head"][:12]
        case "worker-kill":
            detail = _ENDINGS[data["reason"]]
        case "worker-exit":
            code, cost = data["exitCode"], data["usage"].get("costUsd")
            detail = _ENDINGS["interrupted"] if code is None else f"exit code {code}"
            detail += "" if cost is None else f", ${cost:.2f}"
        case _:
            return None
    return f"{kind} {data['ref']}: {detail}"
