"""Send Codex's and Gemini CLI's captured payloads to the hooks that `ratchet install` wired."""

import json
from pathlib import Path

from tests.support.run import payload, spawn

_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


def settings_file(host):
    return Path.home() / _FILES[host]


def command(host, event):
    return json.loads(settings_file(host).read_text())["hooks"][event][-1]["hooks"][0]["command"]


def send(name, /, cwd=".", env=None, **fields):
    """`name` is a payload's, such as `gemini-before-agent`. Both hosts go through `bash -c`."""
    sent = payload(name, cwd, **fields)
    line = command(name.partition("-")[0], sent["hook_event_name"])
    ran = spawn(["bash", "-c", line], cwd=cwd, env=env, stdin=json.dumps(sent))
    assert ran.code == 0, ran.err
    return ran
