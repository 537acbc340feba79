"""`/ratchet:undo`: run `ratchet undo` for the person who typed it.

The prompt's hook does this, and not the command's file, whose arguments the host would paste into
a shell. Here they are only ever a list of words.
"""

import shlex

from ratchet import bundle, process
from ratchet.hosts.host import Reply

# The host ends the hook after 20 seconds.
_SECONDS = 15
_MAX_CHARACTERS = 4000


def run(arguments: str, folder: str) -> Reply:
    """Run the command, and tell both the person and the agent what it printed."""
    try:
        words = shlex.split(arguments.replace("\0", ""))
    except ValueError as error:
        return _reply(f"Nothing was undone. {error} in the arguments: correct that and try again.")
    argv = ["sh", bundle.path("bin", "ratchet"), "undo", *words]
    ran = process.run(argv, cwd=folder, timeout=_SECONDS, merge_stderr=True)
    if ran.timed_out:
        return _reply(
            f"The undo was stopped after {_SECONDS} seconds, and may be partly done. "
            "`ratchet checkpoint list`, in a terminal, shows where it stands."
        )
    return _reply(ran.text[:_MAX_CHARACTERS])


def _reply(report: str) -> Reply:
    text = f"[ratchet undo] {report}"
    return Reply(context=text, notice=text)
