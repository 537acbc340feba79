"""Play the person at an interactive client in tmux, and print what they saw as JSON.

`python at_a_prompt.py CLIENT TOLD` waits at the first permission prompt until the
notify command has written to TOLD, then answers yes.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

RATCHET = Path(__file__).parents[2] / "bin" / "ratchet"
_PATIENCE_SECONDS = 120


def output(*argv):
    return subprocess.run(argv, capture_output=True, text=True, check=True).stdout


def tmux(*args):
    return output("tmux", "-u", "-S", "../tmux", *args)


def screen():
    return tmux("capture-pane", "-p")


def inbox():
    return json.loads(output(RATCHET, "inbox", "--json"))


def transcripts():
    # Not the whole home folder: the client's lock folders vanish while it is being searched.
    projects = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects")
    return "".join(path.read_text() for path in projects.glob("*/*.jsonl"))


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, screen()
        time.sleep(0.3)


def main(client, told):
    tmux("new-session", "-d", "-x", "160", "-y", "50", client, "--permission-mode", "manual", "Go")
    try:
        wait_until(lambda: Path(told).read_text())
        seen = {"waiting": inbox()}
        tmux("send-keys", "Enter")
        wait_until(lambda: "All finished." in screen())
        wait_until(lambda: not inbox())
        time.sleep(3)  # For the status line's next poll, and for a second notification to show.
        print(json.dumps(seen | {"screen": screen()}))
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    main(*sys.argv[1:])
