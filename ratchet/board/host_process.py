"""Name a host's process well enough to tell, later and from another process, that it is gone."""

import os


def identify(pid: int) -> str:
    """Return `pid start-time namespace`. The time tells it from a later process with that pid."""
    return f"{pid} {_start_time(pid) or '-'} {_pid_namespace()}"


def pid_of(process: str) -> int:
    return int(process.partition(" ")[0])


def is_visible(process: str) -> bool:
    """Return whether this process can tell if that one still runs."""
    # On Windows `os.kill` cannot just probe a process: it signals or ends it.
    return os.name != "nt" and process.split(" ", 2)[2] == _pid_namespace()


def is_gone(process: str) -> bool:
    """Return True only if the process has certainly ended.

    A wrong yes would take a task from an agent at work.
    """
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
    if now_started == "exited":
        return True
    if now_started is None or started == "-":
        return False
    return started != now_started  # The pid now belongs to another process.


def _start_time(pid: int) -> str | None:
    """Return a process's start in ticks from boot, `exited` for a zombie, or None if unknown."""
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read(4096).rpartition(b")")[2].split()
        if fields[0] == b"Z":
            return "exited"
        return fields[19].decode()
    except (OSError, IndexError):
        return None


def _pid_namespace() -> str:
    """Return the machine and the pid namespace. A sandbox or a container has its own pids."""
    try:
        namespace = os.readlink("/proc/self/ns/pid")
    except OSError:
        namespace = ""
    machine = os.uname().nodename if hasattr(os, "uname") else ""
    return f"{machine}/{namespace}"
