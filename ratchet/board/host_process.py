"""Name a host's process well enough to tell, later and from another process, that it is gone."""

import os


def identify(pid: int) -> str:
    """`pid start-time place`. The start time tells it from a later process with the same number."""
    return f"{pid} {_start_time(pid) or '-'} {_place()}"


def pid_of(process: str) -> int:
    return int(process.partition(" ")[0])


def is_visible(process: str) -> bool:
    """Return whether this process can tell if that one still runs."""
    # On Windows `os.kill` is no question: it signals or ends the process.
    return os.name != "nt" and process.split(" ", 2)[2] == _place()


def is_gone(process: str) -> bool:
    """True only when it is certain. A wrong yes would take a task from an agent at work."""
    if not is_visible(process):
        return False
    pid, started, _ = process.split(" ", 2)
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except OSError:
        pass  # It exists, and is another user's.
    now_started = _start_time(int(pid))
    return now_started == "exited" or (
        now_started is not None and started not in ("-", now_started)
    )


def _start_time(pid: int) -> str | None:
    """Clock ticks from boot, or `exited` for a zombie. None where there is no /proc to say."""
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read(4096).rpartition(b")")[2].split()
        return "exited" if fields[0] == b"Z" else fields[19].decode()
    except (OSError, IndexError):
        return None


def _place() -> str:
    """Where a process number has its meaning. A sandbox or a container counts its own."""
    try:
        namespace = os.readlink("/proc/self/ns/pid")
    except OSError:
        namespace = ""
    machine = os.uname().nodename if hasattr(os, "uname") else ""
    return f"{machine}/{namespace}"
