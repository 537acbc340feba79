"""Workers' logs: where they go, reading their ends, and when they are removed."""

import itertools
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ratchet import clock
from ratchet.delivery.herd.settings import HerdSettings

# The folder may be one that holds other things too.
_OURS = re.compile(r"issue-\d+-\d{8}T\d{6}Z-\d+\.(log|prompt)")
_TAIL_BYTES = 4 * 1024 * 1024
_LINES_SHOWN = 5


def folder_of(repo: str, settings: HerdSettings) -> Path:
    return Path(repo, os.path.expanduser(settings.log_dir))


def create(folder: Path, number: int) -> Path:
    """Create an empty log that only this user can read, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    moment = re.sub(r"[-:]|\.\d+", "", clock.stamp())
    names = (folder / f"issue-{number}-{moment}-{n}.log" for n in itertools.count(1))
    path = next(name for name in names if not os.path.lexists(name))
    path.touch(0o600, exist_ok=False)
    return path


def last_lines(log: str) -> str:
    return "\n".join(tail(log).decode(errors="replace").splitlines()[-_LINES_SHOWN:])


def tail(log: str) -> bytes:
    """Return the end of a log, or nothing if it cannot be read."""
    try:
        with open(log, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            return file.read()
    except OSError:
        return b""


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
    for path in folder.glob("issue-*"):
        with suppress(OSError):
            is_finished = _OURS.fullmatch(path.name) and str(path.with_suffix(".log")) not in in_use
            if is_finished and path.stat().st_mtime < oldest:
                path.unlink()
