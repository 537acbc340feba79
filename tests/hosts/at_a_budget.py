"""Play the person whose agent uses up its budget, and print what they saw as JSON.

`python at_a_budget.py CLIENT` waits for the guard's question, raises the budget as the inbox
advises, answers yes, and watches the agent go on unasked.
"""

import json
import sys

from tests.hosts.at_a_prompt import RATCHET, inbox, output, screen, tmux, transcripts, wait_until


def _steps():
    return transcripts().count('"tool_result"')


def main(client):
    flags = ["--permission-mode", "manual", "--allowedTools", "Bash", "--verbose"]
    tmux("new-session", "-d", "-x", "200", "-y", "200", client, "Go", *flags)
    try:
        wait_until(lambda: "Do you want to proceed" in screen())
        seen = {"screen": screen(), "inbox": inbox()}
        [advice] = [item["command"] for item in seen["inbox"] if item["kind"] == "budget"]
        output(RATCHET, *advice.split()[1:])
        before = _steps()
        tmux("send-keys", "Enter")
        wait_until(lambda: _steps() >= before + 2)
        print(json.dumps(seen | {"after_raise": screen()}))
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    main(*sys.argv[1:])
