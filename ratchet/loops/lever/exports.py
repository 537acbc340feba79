"""The files in a lever's folder that are written from its events, and never read back."""

import json
from pathlib import Path

from ratchet.files import user_files
from ratchet.loops.lever.history import LeverHistory, delta, version
from ratchet.loops.lever.place import Place
from ratchet.loops.runs import AttemptRecord, Record, Run


def write(place: Place, history: LeverHistory) -> None:
    """Write the watermark, progress log, learnings and saved versions to the lever's folder."""
    if not history.standing:
        return
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in progress(history)]
    texts = {
        "watermark.txt": f"{history.standing.watermark:.15g}\n",
        "progress.log": "".join(lines),
    }
    if history.learnings:
        texts["learnings.md"] = history.learnings
    for name, text in texts.items():
        _update(place, place.folder / name, text.encode(errors="replace"))
    versions = {f"snapshots/{number}": each.content for number, each in history.snapshots.items()}
    versions["best"] = history.standing.content
    for folder, content in versions.items():
        _update(place, place.folder / folder / history.lever, version(content))
    for content in history.saved:
        _update(place, saved_path(place, history.lever, content), version(content))


def saved_path(place: Place, lever: str, content: str) -> Path:
    return place.folder / "saved" / content[:8] / lever


def progress(history: LeverHistory) -> list[Record]:
    return [_row(attempt, run) for run in history.runs for attempt in run.attempts]


def _row(iteration: AttemptRecord, run: Run) -> Record:
    row: Record = {
        "iteration": iteration["number"],
        "timestamp": iteration["at"],
        "score": iteration["score_after"],
        "prevScore": iteration["score_before"],
        "delta": delta(iteration),
        "status": iteration["status"],
        "summary": iteration["summary"],
    }
    if run.settings.get("lower_is_better"):
        row["lowerIsBetter"] = True
    if iteration.get("only_seed"):
        row["onlySeed"] = True
    return row


def _update(place: Place, path: Path, data: bytes) -> None:
    path = place.writable(path)
    if not path.is_file() or path.read_bytes() != data:
        user_files.replace(path, data)
