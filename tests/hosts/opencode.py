"""The real OpenCode, in a scratch home, talking to a scripted chat-completions model."""

import json
from pathlib import Path

from tests.hosts import offline
from tests.hosts.copilot import chat

_TURNED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{offline.MODEL_URL}/v1"},
    "models": {"scripted": {}},
}
# The server outlives a turn, as the terminal interface does. It is ended once $1 exists.
_SERVE = """\
"$0" serve --port 4096 >serve.log 2>&1 &
until grep -q listening serve.log; do sleep 0.2; done
"$0" run --attach http://127.0.0.1:4096 --dir "$PWD" "Go on." </dev/null
until [ -e "$1" ]; do sleep 0.2; done
kill $!"""


class OpenCode:
    def __init__(self, executable, env):
        self.executable = executable
        config = {"model": "local/scripted", "provider": {"local": _PROVIDER}}
        self.env = env | {f"OPENCODE_DISABLE_{name}": "1" for name in _TURNED_OFF}
        self.env |= {"npm_config_offline": "true", "OPENCODE_CONFIG_CONTENT": json.dumps(config)}

    def session(self, scenario, *, cwd):
        return chat([self.executable, "run", "Go on."], scenario, Path(cwd), self.env)

    def served_session(self, scenario, *, cwd, until):
        """Prompt a server once, and keep it running until a file exists."""
        return chat(["sh", "-c", _SERVE, self.executable, until], scenario, Path(cwd), self.env)
