"""Play the person at an interactive client in tmux, and print what they saw as JSON.

`python at_a_prompt.py CLIENT TOLD` waits at the first permission prompt until the
notify command has written to TOLD, then answers yes.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

_PATIENCE_SECONDS = 60


def _output(*argv):
    return subprocess.run(argv, capture_output=True, text=True, check=True).stdout


def _tmux(*args):
    return _output("tmux", "-u", "-S", "../tmux", *args)


def _screen():
    return _tmux("capture-pane", "-p")


def _inbox():
    return json.loads(_output(Path(__file__).parents[2] / "bin" / "ratchet", "inbox", "--json"))


def _wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, _screen()
        time.sleep(0.3)


def main(client, told):
    _tmux("new-session", "-d", "-x", "160", "-y", "50", client, "--permission-mode", "manual", "Go")
    try:
        _wait_until(lambda: Path(told).read_text())
        seen = {"waiting": _inbox()}
        _tmux("send-keys", "Enter")
        _wait_until(lambda: "All finished." in _screen())
        _wait_until(lambda: not _inbox())
        time.sleep(3)  # For the status line's next poll, and for a second notification to show.
        print(json.dumps(seen | {"screen": _screen()}))
    finally:
        _tmux("kill-server")


if __name__ == "__main__":
    main(*sys.argv[1:])
