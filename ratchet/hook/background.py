"""Work that a hook starts, waits for only so long, and then leaves running.

The hook forks, because starting another Python would take longer than a prompt's whole budget.
Windows cannot fork, so there `start` does start another Python, and `run` uses a thread.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.board.caller import Caller
    from ratchet.config import Config
    from ratchet.vcs.checkout import Checkout

    # A function at the top level of a module, so that another Python can find it by its name.
    SessionJob = Callable[[Caller, bool], None]


def start(job: "SessionJob", session: str, repo: "Checkout", config: "Config", flag: bool) -> None:
    """Call `job(caller, flag)` in a process that outlives the hook and has the dependencies.

    No transaction may be open.
    """
    if sys.platform == "win32":
        _start_python(job, session, repo, flag)
    else:
        run(lambda: _run_job(job, session, repo, config, flag), wait=0)


def _start_python(job: "SessionJob", session: str, repo: "Checkout", flag: bool) -> None:
    from ratchet import errorlog, process
    from ratchet.errors import RatchetError

    arguments = [job.__module__, job.__name__, session, str(flag), repo.root, repo.main]
    try:
        process.start_detached([*process.own_program(__name__), *arguments])
    except RatchetError as error:
        errorlog.record(job.__module__, error)  # The hook still has its answer to give.


def main() -> None:
    """Do the job that `_start_python` has named."""
    from importlib import import_module

    from ratchet import home
    from ratchet.vcs import checkout

    module, function, session, flag, root, main_root = sys.argv[2:]
    # A session's worktree may be removed as the session ends.
    if not os.path.isdir(root):
        root = main_root
    repo = checkout.find(root)
    if repo is None or not os.path.isdir(home.path()):
        return
    os.chdir(home.path())  # Windows cannot remove a folder while a process is in it.
    _run_job(getattr(import_module(module), function), session, repo, None, flag == "True")


def _run_job(
    job: "SessionJob", session: str, repo: "Checkout", config: "Config | None", flag: bool
) -> str:
    from ratchet import errorlog, home, runtime, store
    from ratchet.board.caller import Caller

    try:
        if store.exists() and runtime.activate():
            job(Caller(repo, session, settings=config), flag)
    except Exception as error:
        if os.path.isdir(home.path()):
            errorlog.record(job.__module__, error)
    return ""


def run(job: "Callable[[], str]", *, wait: float) -> str | None:
    """Return what a job returns, or None if it has not returned within `wait` seconds."""
    if sys.platform == "win32":
        return _in_thread(job, wait)
    reader, writer = os.pipe()
    if os.fork() == 0:
        try:
            os.close(reader)
            _detach()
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


def _detach() -> None:
    """Detach from the host, which waits for a hook's output to close and ends its group."""
    if sys.platform != "win32":
        os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _in_thread(job: "Callable[[], str]", wait: float) -> str | None:
    """Run a job in a thread, since Windows cannot fork.

    There the job ends with the hook, and a later hook does it again.
    """
    import threading

    answers: list[str] = []
    thread = threading.Thread(target=lambda: answers.append(job()), daemon=True)
    if wait:
        thread.start()
        thread.join(wait)
    return next(iter(answers), None)
