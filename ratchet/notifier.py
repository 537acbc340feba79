"""The background process that runs `[notify] command` once for each new item in the inbox."""

import os

from ratchet import clock, errorlog, fast_startup, home, notify, process, runtime
from ratchet.errors import RatchetError
from ratchet.files import lock
from ratchet.files.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.views.inbox import InboxItem

_KNOWN = "notified"
_LOCK_SECONDS = 120
_COMMAND_SECONDS = 30


def main() -> None:
    try:
        os.chdir(home.path())  # Keeps no worktree busy, and runs none of a repo's files.
        command = notify.command()
        if command and runtime.activate():
            for item in _take_new_items():
                _run_command(command, item)
    except Exception as error:
        if os.path.isdir(home.path()):
            errorlog.record("notify", error)


def _take_new_items() -> "list[InboxItem]":
    """Return the items that no notifier has seen, and note them so that no other one does."""
    from ratchet.views import inbox

    with lock.held(home.path("notify.lock"), wait=_LOCK_SECONDS, doing="reading the inbox"):
        items = inbox.read_all()
        try:
            known = set(fast_startup.loads(home.read(_KNOWN).decode()))
        except ValueError:
            # This is the first run. What was there before the command was set is no news.
            set_at = clock.stamp(min(os.path.getmtime(home.path("config.toml")), clock.now()))
            known = {item.key for item in items if item.at < set_at}
        home.write(_KNOWN, data=fast_startup.dumps([item.key for item in items]).encode())
    return [item for item in items if item.key not in known]


def _run_command(command: str, item: "InboxItem") -> None:
    line = fast_startup.dumps(item.as_json()) + "\n"
    ran = process.run(
        ["sh", "-c", command], timeout=_COMMAND_SECONDS, stdin=line.encode(), merge_stderr=True
    )
    if ran.ok:
        return
    ending = f"exited with {ran.exit_code}"
    if ran.timed_out:
        ending = "timed out"
    said = one_line(ran.text.strip(), 200) or "no output"
    problem = f"The notify command {ending} ({said}). Fix it in {home.path('config.toml')}."
    errorlog.record("notify", RatchetError(problem))
    home.leave_notice(problem)
