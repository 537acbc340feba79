"""Copilot CLI. It takes Claude Code's names for events and tools, but keeps its own fields."""

import os

from ratchet import fast_startup
from ratchet.hosts.adapter import Adapter, renamed
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.adapter import HookCommands
    from ratchet.hosts.host import ToolCall

_WRITING = "Bash|Edit|Write"
# Each event, with the calls or notifications that it is for.
_EVENTS = {
    "PreToolUse": "",
    "PostToolUse": _WRITING,
    "PostToolUseFailure": _WRITING,
    "SessionStart": "",
    "UserPromptSubmit": "",
    "Stop": "",
    "SubagentStart": "",
    "SubagentStop": "",
    "PreCompact": "",
    "Notification": "permission_prompt",
    "SessionEnd": "",
}
_LAUNCHER = "RATCHET_LAUNCHER"
_FILE_FIELDS = {
    "path": "file_path",
    "file_text": "content",
    "old_str": "old_string",
    "new_str": "new_string",
}
# The transcript has the tools under Copilot's own names.
_RECORDED_TOOLS = {
    "bash": "Bash", "powershell": "PowerShell", "view": "Read", "grep": "Grep", "rg": "Grep",
    "glob": "Glob", "web_fetch": "WebFetch", "web_search": "WebSearch", "skill": "Skill",
    "ask_user": "AskUserQuestion",
}  # fmt: skip
# These type into a shell that is already running.
_TYPING_TOOLS = {"write_bash": "Bash", "write_powershell": "PowerShell"}


class Copilot(Adapter):
    name = "copilot"
    title = "Copilot CLI"
    own_prompts = ("[ratchet]", "<system_notification>")  # A refused stop comes back as a prompt.

    home = ("COPILOT_HOME", "~/.copilot", "")
    switches = ("config.json", "settings.json", "hooks", "installed-plugins")
    project_switches = (
        ".github/hooks",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
    )
    managed_switches = ("/etc/github-copilot",)
    agent_folders = ("session-state",)
    # config.json holds the login on a machine with no keychain.
    credentials = (
        "/.copilot/config.json", "/.copilot/mcp-oauth-config/", "/.copilot/mcp-secrets/",
        "/github-copilot/apps.json", "/github-copilot/hosts.json",
    )  # fmt: skip

    session_variable = "COPILOT_AGENT_SESSION_ID"
    shell_variables = (session_variable, "COPILOT_CLI")
    subagents_share_session_variable = False

    hooks_file = "hooks/ratchet.json"

    def own_hooks_file(self, commands: "HookCommands") -> str:
        import json

        hooks = {}
        for event, matcher in _EVENTS.items():
            timeout = 60 if event == "SessionStart" else 20
            entry = {
                "type": "command",
                "bash": commands.shell(event),
                "powershell": commands.powershell(event),
                "timeoutSec": timeout,
                "env": {_LAUNCHER: commands.launcher},
            }
            if matcher:
                entry["matcher"] = matcher
            hooks[event] = [entry]
        return json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"

    def off_switch(self, settings: "dict[str, Any]") -> str:
        if settings.get("disableAllHooks"):
            return "disableAllHooks"
        return ""

    def translate(self, event: str, payload: "dict[str, Any]") -> "dict[str, Any] | None":
        if self.runs_claudes_entry and self._has_own_entry(event):
            return None
        names = {"sessionId": "session_id", "transcriptPath": "transcript_path"}
        payload = renamed(payload, names) | payload
        if payload.get("source") == "new":
            payload["source"] = "startup"
        agent = payload.get("agent_id")
        if not agent or agent != payload.get("session_id"):
            return payload
        # A subagent runs as a session of its own. SubagentStart and SubagentStop report it too.
        if event in ("UserPromptSubmit", "Stop"):
            return None
        return payload | {"session_id": payload.get("parent_agent_id")}

    def _has_own_entry(self, event: str) -> bool:
        """Return whether `ratchet install copilot` runs this hook too. In doubt, both run."""
        try:
            with open(self.path(self.hooks_file), "rb", buffering=0) as file:
                wired = fast_startup.loads(file.readall().decode())
            launcher = wired["hooks"][event][0]["env"][_LAUNCHER]
            return os.path.isfile(launcher) and not self.off_switch(wired)
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def tool_call(self, payload: "dict[str, Any]") -> "ToolCall":
        if payload.get("tool_name") == "Edit" and isinstance(payload.get("tool_input"), str):
            return "apply_patch", {"command": payload["tool_input"]}
        tool, fields = super().tool_call(payload)
        if tool == "Bash" and os.name == "nt":  # Its `powershell` tool is reported as `Bash`.
            return "PowerShell", fields
        if tool in _TYPING_TOOLS:
            return _TYPING_TOOLS[tool], {"command": fields.get("input")}
        if tool == "Grep" and isinstance(fields.get("paths"), str):
            return tool, fields | {"paths": [fields["paths"]]}
        if tool == "Agent":
            return tool, fields | {"subagent_type": fields.get("agent_type")}
        if tool in ("Read", "Write", "Edit"):
            return _file_call(tool, fields)
        return tool, fields

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        if reply.deny:  # Copilot shows the reason to the person too.
            reply = Reply(deny=reply.stop_with_notice())
        answer = super().answer(event, reply)
        answer.pop("systemMessage", None)
        if reply.context:  # Only this one reaches the model.
            answer["additionalContext"] = answer["hookSpecificOutput"].pop("additionalContext")
        return answer

    def notice(self, line: str) -> "dict[str, Any]":
        return {"type": "progress", "message": line}

    def output(self, event: str, reply: Reply) -> str:
        """Return the answer, after any notice on a line of its own, which Copilot shows."""
        answer = super().output(event, reply)
        if not reply.notice or reply.stop_with_notice():
            return answer
        return f"{fast_startup.dumps(self.notice(reply.notice))}\n{answer}"

    def is_headless(self, transcript: str | None) -> bool:
        from ratchet.hosts import environment

        return environment.is_prompted_or_detached(self.name)

    def is_tool_record(self, record: "Any") -> bool:
        return bool(record["type"] == "tool.execution_start")

    def recorded_calls(self, record: "Any") -> "list[ToolCall]":
        name = record["data"]["toolName"]
        if name not in _RECORDED_TOOLS:
            return [(name, {})]
        return [(_RECORDED_TOOLS[name], dict(record["data"]["arguments"]))]

    def is_prompt_record(self, record: "Any") -> bool:
        # A subagent's prompt has a source.
        if record["type"] != "user.message" or record["data"].get("source", "user") != "user":
            return False
        return self.is_from_person(record["data"]["content"])


def _file_call(tool: str, fields: "dict[str, Any]") -> "ToolCall":
    patch = fields.get("input") or fields.get("patch")
    if patch and "path" not in fields:
        return "apply_patch", {"command": patch}
    # `str_replace_editor` is reported as `Edit`, whatever it is told to do.
    tool = {"view": "Read", "create": "Write"}.get(str(fields.get("command")), tool)
    call = fields | renamed(fields, _FILE_FIELDS)
    match fields.get("view_range"):
        case [int(first), int(last)]:
            call["offset"] = first
            if last >= first:  # -1 stands for the end of the file.
                call["limit"] = last - first + 1
    return tool, call


ADAPTER = Copilot
