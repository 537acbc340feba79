"""Work that a hook starts, waits for only so long, and then leaves running.

The hook forks, because starting another Python would take longer than a prompt's whole budget.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def run(job: "Callable[[], str]", *, wait: float) -> str | None:
    """Return what a job returns, or None if it has not returned within `wait` seconds."""
    if sys.platform == "win32":
        return _in_thread(job, wait)
    reader, writer = os.pipe()
    if os.fork() == 0:
        try:
            os.close(reader)
            _leave_the_host()
            os.write(writer, job().encode(errors="replace") + b"\n")
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb", buffering=0) as pipe:
        if not wait:
            return None
        import select

        if not select.select([pipe], [], [], wait)[0]:
            return None
        answer = pipe.read(1 << 16)
    if not answer:
        return None  # It was killed.
    return answer.decode(errors="replace").removesuffix("\n")


def _leave_the_host() -> None:
    """A host waits until a hook's output is closed, and ends a hook's process group at exit."""
    if sys.platform != "win32":
        os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _in_thread(job: "Callable[[], str]", wait: float) -> str | None:
    """Windows cannot fork. There the job ends with the hook, and a later hook does it again."""
    import threading

    answers: list[str] = []
    thread = threading.Thread(target=lambda: answers.append(job()), daemon=True)
    if wait:
        thread.start()
        thread.join(wait)
    return next(iter(answers), None)
