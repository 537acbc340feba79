"""Play the person who is shown a plan. Run it as `python -m … CLIENT KEY`, to answer with KEY."""

import re
import sys
import time
from pathlib import Path

from tests.hosts.at_a_prompt import RATCHET, output, screen, tmux, transcripts, wait_until

PLAN = "# Port the parser\n\n1. Port the lexer"
_QUESTION = "Would you like to proceed"


def _plan_files():
    return re.findall(r'"planFilePath":"([^"]+)"', transcripts())


def _answer(key):
    """Press the key while the dialog shows, as it drops one that comes just after it opens."""
    if _QUESTION not in screen():
        return True
    tmux("send-keys", key)
    time.sleep(2)  # A second Escape in quick succession would open another dialog.
    return False


def main(client, key):
    tmux("new-session", "-d", "-x", "160", "-y", "60", client, "Go", "--permission-mode", "plan")
    try:
        wait_until(lambda: "Thought about it." in screen() and _plan_files())
        wait_until(lambda: "turn_duration" in transcripts())
        # Claimed only now, or the stop rule could start another turn before the plan is written.
        output(RATCHET, "task", "claim", "1")
        # The client picks this file's name at random, so a scripted model cannot write it.
        plan_file = Path(_plan_files()[0])
        plan_file.parent.mkdir(exist_ok=True)
        plan_file.write_text(PLAN)
        tmux("send-keys", "Show me")
        wait_until(lambda: "Show me" in screen())
        tmux("send-keys", "Enter")
        wait_until(lambda: _QUESTION in screen())
        wait_until(lambda: _answer(key))
        wait_until(lambda: "All finished." in screen() or "rejected" in screen().lower())
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    main(*sys.argv[1:])
