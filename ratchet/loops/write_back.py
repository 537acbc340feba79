"""Writing a kept result into a user's file, which they may have edited meanwhile."""

from pathlib import Path

from ratchet.files import user_files
from ratchet.loops.engine import Stop
from ratchet.loops.runs import Run


def write_back(run: Run, path: Path, *, as_read: bytes, result: bytes) -> None:
    """Replace the file if it is still `as_read`. Otherwise save the result aside, and stop."""
    if path.is_file() and path.read_bytes() in (as_read, result):
        user_files.replace(path, result)
        return
    saved = run.save_result(path.name, result)
    raise Stop(f"{path} changed during the run, and was left as it is. The result is in {saved}")
