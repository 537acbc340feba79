"""What a salvage and a restore say of the events that they saved and lost."""

from dataclasses import asdict

from ratchet import store
from ratchet.files import text
from ratchet.store import remains
from ratchet.store.restore import Restored
from ratchet.store.salvage import Salvaged


def salvaged(done: Salvaged, target: str) -> list[str]:
    lines = [f"salvaged {text.count(done.events, 'event')} to {target}"]
    if done.from_backup:
        lines.append(f"taken from a backup: {text.count(done.from_backup, 'event')}")
    lines += _losses(done)
    if done.recreated:
        lines.append(
            f"The creation of {text.some(done.recreated, 20)} was lost, and is made up from what "
            "is left. Check the title, the checklist and the status."
        )
    return lines


def restored(done: Restored) -> list[str]:
    lines = [f"passed over {backup}, which cannot be used" for backup in done.skipped]
    lines.append(f"restored {text.count(done.events, 'event')} from {done.source}")
    lines += _losses(done)
    if done.lost_tasks:
        lines.append(f"lost tasks: {text.some(done.lost_tasks, 20)}")
    if done.kept:
        lines.append(f"the file that it replaced is kept as {done.kept}")
    return lines


def salvaged_json(done: Salvaged) -> dict[str, object]:
    return asdict(done) | {"lost": remains.ranges(done.lost)}


def restored_json(done: Restored) -> dict[str, object]:
    return {"path": store.path(), **asdict(done), "lost": remains.ranges(done.lost)}


def _losses(done: Salvaged | Restored) -> list[str]:
    lines = []
    if done.lost:
        lines.append(f"lost: {text.count(len(done.lost), 'event')} ({remains.describe(done.lost)})")
    if done.may_lack_later_events and done.last_at:
        lines.append(f"lost: whatever was recorded after {done.last_at}")
    elif done.may_lack_later_events:
        lines.append("lost: whatever was recorded after this copy was made")
    return lines or ["nothing was lost"]
