"""OpenCode. It runs no command as a hook, so `hooks/opencode.js` starts ours and applies them."""

import os

from ratchet.hosts.adapter import Adapter, renamed
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.adapter import HookCommands
    from ratchet.hosts.host import ToolCall

_EVENTS = (
    "PreToolUse", "PostToolUse", "SessionStart", "UserPromptSubmit", "Stop", "SubagentStart",
    "SubagentStop", "PreCompact", "Notification", "SessionEnd",
)  # fmt: skip
_EDIT = {"filePath": "file_path", "oldString": "old_string", "newString": "new_string"}
_PATCH = ("apply_patch", {"patchText": "command"})
# Each tool under Claude Code's name, with the fields that say what it does.
_TOOLS = {
    "bash": ("Bash", {"command": "command"}),
    "read": ("Read", {"filePath": "file_path", "offset": "offset", "limit": "limit"}),
    "write": ("Write", {"filePath": "file_path", "content": "content"}),
    "edit": ("Edit", _EDIT),
    "multiedit": ("MultiEdit", {"filePath": "file_path", "edits": "edits"}),
    "apply_patch": _PATCH,
    "patch": _PATCH,
    "grep": ("Grep", {"pattern": "pattern", "path": "path", "include": "glob"}),
    "glob": ("Glob", {"pattern": "pattern", "path": "path"}),
    "list": ("Glob", {"path": "path"}),
    "webfetch": ("WebFetch", {"url": "url"}),
    "websearch": ("WebSearch", {"query": "query"}),
    "task": ("Agent", {"subagent_type": "subagent_type", "prompt": "prompt"}),
    "skill": ("Skill", {"name": "skill"}),
    "question": ("AskUserQuestion", {"questions": "questions"}),
}
# Every plugin runs inside the host, and can change a call after the guard has judged it.
_SWITCHES = ("opencode.json", "opencode.jsonc", "plugin", "plugins")


class OpenCode(Adapter):
    name = "opencode"
    title = "OpenCode"
    saves_after_call = False
    mail_events = ("UserPromptSubmit", "PostToolUse")
    own_prompts = ("[ratchet]",)  # A refused stop comes back as a prompt.

    home = ("XDG_CONFIG_HOME", "~/.config", "opencode")
    switches = (*_SWITCHES, "config.json")
    project_switches = (
        "opencode.json",
        "opencode.jsonc",
        *(f".opencode/{name}" for name in _SWITCHES),
    )
    managed_switches = ("/etc/opencode", "/Library/Application Support/opencode")
    credentials = ("/opencode/auth.json", "/opencode/mcp-auth.json")

    shell_variables = ("OPENCODE",)

    hooks_file = "plugins/ratchet.js"
    shell_tool = "bash"

    _shell_session = ""

    def own_hooks_file(self, commands: "HookCommands") -> str:
        import json

        from ratchet import bundle

        with open(bundle.path("hooks", "opencode.js"), encoding="utf-8") as file:
            plugin = file.read()
        lines = json.dumps({event: commands.native(event) for event in _EVENTS}, indent=2)
        return plugin.replace("const COMMANDS = {};", f"const COMMANDS = {lines};")

    def folder(self, payload: "dict[str, Any]") -> str:
        cwd = super().folder(payload)
        fields = payload.get("tool_input")
        if payload.get("tool_name") != "bash" or not isinstance(fields, dict):
            return cwd
        inner = fields.get("workdir")
        if inner and isinstance(inner, str):
            return os.path.join(cwd, inner)
        return cwd

    def tool_call(self, payload: "dict[str, Any]") -> "ToolCall":
        tool, fields = super().tool_call(payload)
        if tool not in _TOOLS:
            return tool, fields
        name, names = _TOOLS[tool]
        call = renamed(fields, names)
        if tool == "multiedit":
            call["edits"] = [renamed(edit, _EDIT) for edit in fields.get("edits", [])]
        if tool == "bash" and os.name == "nt" and not os.environ.get("SHELL"):
            name = "PowerShell"
        return name, call

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        # A plugin cannot open a dialog, so an ask blocks.
        refusal = reply.stop_with_notice()
        if refusal:
            return {"deny": refusal}
        answer = {
            "context": reply.context,
            "systemMessage": reply.notice,
            "keepWorking": reply.keep_working,
            "session": self._shell_session,
        }
        if event == "PreToolUse":
            del answer["context"]  # It is given again after the call, when it can join the result.
        return {key: value for key, value in answer.items() if value}

    def pid(self) -> int | None:
        pid = os.environ.get("OPENCODE_PID", "")
        if pid.isdecimal() and len(pid) < 10:
            return int(pid)
        return None

    def is_headless(self, transcript: str | None) -> bool:
        return False  # For `opencode run`, the plugin sets RATCHET_SESSION_MODE.

    def prepare_shell(self, session: str, host_session: str) -> list[str]:
        from ratchet.hosts import environment

        self._shell_session = session  # The plugin exports it.
        return environment.path_advice()

    def calls_of_turn(self, payload: "dict[str, Any]") -> "list[ToolCall] | None":
        """Return the calls that the plugin lists. OpenCode keeps no transcript in a file."""
        calls = payload.get("calls")
        if isinstance(calls, list):
            return [self.tool_call(call) for call in calls]
        return None


ADAPTER = OpenCode
