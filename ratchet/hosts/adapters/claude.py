"""Claude Code. `Host` speaks its contract, and `setup/claude.py` installs its plugin's parts."""

import os

from ratchet.hosts.adapter import Adapter
from ratchet.hosts.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ClaudeCode(Adapter):
    name = "claude"
    title = "Claude Code"

    home = ("CLAUDE_CONFIG_DIR", "~/.claude", "")
    switches = (
        "settings.json", "settings.local.json", "plugins/installed_plugins.json",
        "plugins/known_marketplaces.json", "plugins/cache/ratchet", "plugins/marketplaces/ratchet",
        "skills/ratchet",
    )  # fmt: skip
    managed_switches = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
    agent_folders = (
        "plans", "tasks", "teams", "todos", "agent-memory", "projects/*/memory",
        "projects/*/*/tool-results",
    )  # fmt: skip
    credentials = ("/.claude/.credentials.json",)

    session_variable = "CLAUDE_CODE_SESSION_ID"
    shell_variables = (session_variable,)
    owner_uses_shell = True

    hooks_file = "settings.json"
    servers_file = ".claude.json"
    tells_server_its_project = True

    pid = Host.pid
    prepare_shell = Host.prepare_shell

    def servers_path(self) -> str:
        """Return the file's path: beside the default config folder, but inside any other."""
        if os.environ.get("CLAUDE_CONFIG_DIR"):
            return super().servers_path()
        return os.path.join(os.path.expanduser("~"), self.servers_file)

    def server_settings(self) -> "dict[str, Any]":
        return {"type": "stdio"}


ADAPTER = ClaudeCode
