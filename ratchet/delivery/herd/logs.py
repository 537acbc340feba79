"""Workers' logs: where they go, what they say a worker cost, and when they are removed."""

import itertools
import math
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec
import regex

from ratchet import clock
from ratchet.delivery.herd.journal import WorkerRun
from ratchet.delivery.herd.settings import Adapter, HerdSettings, UsagePatterns
from ratchet.usage import records
from ratchet.worker import metering

# The folder may be one that holds other things too.
_OURS = re.compile(r"issue-\d+-\d{8}T\d{6}Z-\d+\.log")
_TAIL_BYTES = 4 * 1024 * 1024
_LINES_SHOWN = 5


def folder_of(repo: str, settings: HerdSettings) -> Path:
    return Path(repo, os.path.expanduser(settings.log_dir))


def create(folder: Path, number: int) -> Path:
    """A new, empty log that only this user can read."""
    folder.mkdir(parents=True, exist_ok=True)
    moment = re.sub(r"[-:]|\.\d+", "", clock.stamp())
    names = (folder / f"issue-{number}-{moment}-{n}.log" for n in itertools.count(1))
    path = next(name for name in names if not os.path.lexists(name))
    path.touch(0o600, exist_ok=False)
    return path


def usage_of(worker: WorkerRun, adapter: Adapter | None) -> dict[str, float]:
    """Return what a worker spent, as its exit event stores it. What is unknown is left out.

    The adapter's own patterns have the last word. It is None if it has left the settings.
    """
    if adapter is None:
        return _metered(worker, {}, None)
    return _metered(worker, adapter.env, adapter.model) | _matched(worker.log, adapter.usage)


def _metered(worker: WorkerRun, env: dict[str, str], model: str | None) -> dict[str, float]:
    lines = records.lines_of(worker.log)
    reading = metering.read(lines, env=os.environ | env, since=worker.started_at, model=model)
    if reading is None:
        return {}
    found: dict[str, float] = {"tokensIn": reading.tokens_in, "tokensOut": reading.tokens_out}
    if reading.spend.cost is not None:
        found["costUsd"] = reading.spend.cost
    return found


def _matched(log: str, patterns: UsagePatterns) -> dict[str, float]:
    """Return each pattern's last match in the log, since agents print running totals."""
    tail = _tail(log)
    found = {}
    for name, pattern in msgspec.to_builtins(patterns).items():
        if not pattern:
            continue
        with suppress(IndexError, ValueError, TimeoutError):
            matches = regex.findall(pattern, tail, regex.MULTILINE, timeout=5)
            amount = float(matches[-1].replace(",", ""))
            if math.isfinite(amount) and amount >= 0:
                found[name] = amount if name == "costUsd" else int(amount)
    return found


def last_lines(log: str) -> str:
    return "\n".join(_tail(log).splitlines()[-_LINES_SHOWN:])


def _tail(log: str) -> str:
    try:
        with open(log, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def hide(log: str, secrets: Collection[str]) -> None:
    """Star out, in place, any of these that a finished worker has printed."""
    if not secrets:
        return
    with suppress(OSError), open(log, "r+b") as file:
        data = file.read()
        for secret in map(os.fsencode, secrets):
            data = data.replace(secret, b"*" * len(secret))
        file.seek(0)
        file.write(data)


def prune(folder: Path, days: float, in_use: Collection[str]) -> None:
    oldest = clock.now() - days * 86400
    for path in folder.glob("issue-*.log"):
        with suppress(OSError):
            is_finished = _OURS.fullmatch(path.name) and str(path) not in in_use
            if is_finished and path.stat().st_mtime < oldest:
                path.unlink()
