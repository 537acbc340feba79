"""The state folder, `$RATCHET_HOME`, and safe reads and writes of the small files in it."""

import os

from ratchet import fast_startup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEFAULT = "~/.ratchet"


def path(*parts: str) -> str:
    """Return a path in the state folder. Nothing is created.

    The board refuses a relative `RATCHET_HOME`. The guard must stay on, and must not leave its
    files in every folder that a session visits, so it gets the default folder.
    """
    folder = _chosen()
    if not os.path.isabs(folder):
        folder = os.path.expanduser(_DEFAULT)
    return os.path.join(os.path.abspath(folder), *parts)


def relative_choice() -> str | None:
    """Return the state folder that the user chose, if it is a relative path."""
    folder = _chosen()
    if os.path.isabs(folder):
        return None
    return folder


def _chosen() -> str:
    folder = os.environ.get("RATCHET_HOME") or os.environ.get("RATCHET_DATA_DIR") or _DEFAULT
    return os.path.expanduser(folder)


def sandbox_advice() -> str:
    """Say how to let commands in Claude Code's sandbox write the state folder."""
    folder = path()
    user = os.path.expanduser("~")
    if folder.startswith(user + os.sep):
        folder = "~" + folder.removeprefix(user)
    return (
        f'In Claude Code\'s sandbox, add "{folder}" to `sandbox.filesystem.allowWrite` '
        "in its settings."
    )


def is_refusal(error: OSError) -> bool:
    """Return whether an error is what a sandbox gives for a write to the state folder."""
    import errno

    is_denied = error.errno in (errno.EROFS, errno.EACCES, errno.EPERM)
    return is_denied and str(error.filename).startswith(path())


def key(*names: str) -> str:
    """Return a short, stable file name that stands for these paths or names."""
    import hashlib

    return hashlib.sha256(os.fsencode("\0".join(names))).hexdigest()[:16]


def make_folder(*parts: str) -> str:
    """Create a folder in the state folder, private to the user, and return its path."""
    folder = path(*parts)
    if not os.path.isdir(folder):
        os.makedirs(path(), mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def read(*parts: str) -> bytes:
    """Return a state file's bytes; empty if it is missing or unreadable."""
    try:
        with open(path(*parts), "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def session_file(session: str) -> str:
    """Return a file name for a session. Hex is safe whatever the id holds, and takes no import."""
    return session.encode(errors="replace")[-100:].hex()


def names(*parts: str) -> list[str]:
    """Return the names in a state folder, sorted. A missing folder has none."""
    try:
        return sorted(os.listdir(path(*parts)))
    except OSError:
        return []


def remove(*parts: str) -> None:
    """Remove a state file, if that can be done."""
    try:
        os.unlink(path(*parts))
    except OSError:
        pass  # Another process took it, or a sandbox keeps the folder read-only.


def write(*parts: str, data: bytes) -> str:
    """Replace a state file in one step, so that no reader sees half of it. Returns its path."""
    make_folder(*parts[:-1])
    target = path(*parts)
    aside = f"{target}.{os.getpid()}.tmp"
    try:
        with open(aside, "wb", opener=_private) as file:
            file.write(data)
        os.replace(aside, target)
    except OSError:
        if os.path.exists(aside):
            os.unlink(aside)
        raise
    return target


def leave_notice(line: str) -> None:
    """Keep a line for the user, from a process that may have no way to show it."""
    write("notice", data=line.encode(errors="replace"))


def take_notice() -> str:
    """Return the line that was left for the user, once. Commands and session starts show it."""
    line = read("notice").decode(errors="replace")
    if line:
        remove("notice")
    return line


def append_record(*parts: str, record: "dict[str, Any]", max_bytes: int) -> None:
    """Add a JSON line to a log. A full log becomes `<name>.1`, replacing the one before."""
    make_folder(*parts[:-1])
    target = path(*parts)
    if os.path.exists(target) and os.path.getsize(target) > max_bytes:
        os.replace(target, target + ".1")
    with open(target, "ab", buffering=0, opener=_private) as file:
        file.write(fast_startup.dumps(record).encode() + b"\n")


def read_records(*parts: str) -> "list[dict[str, Any]]":
    """Return a log's records, oldest first. A torn line is skipped."""
    records = []
    for line in (read(*parts[:-1], parts[-1] + ".1") + read(*parts)).splitlines():
        try:
            records.append(fast_startup.loads(line.decode()))
        except ValueError:
            continue
    return [record for record in records if isinstance(record, dict)]


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)
