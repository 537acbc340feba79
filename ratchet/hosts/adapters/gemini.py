"""Gemini CLI, which has its own names for events, tools, fields and answers."""

import os

from ratchet.hosts.adapter import Adapter, renamed
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.adapter import HookCommands, Hooks
    from ratchet.hosts.host import ToolCall

# Gemini's events, each with Claude Code's name for it and a timeout in milliseconds. PreCompress
# is left out: it fires before every step of the model, whether or not anything is compressed.
_EVENTS = {
    "BeforeTool": ("PreToolUse", 20_000),
    "AfterTool": ("PostToolUse", 20_000),
    "SessionStart": ("SessionStart", 60_000),
    "BeforeAgent": ("UserPromptSubmit", 20_000),
    "AfterAgent": ("Stop", 20_000),
    "SessionEnd": ("SessionEnd", 20_000),
}
_SHELL = "run_shell_command"
_CLAUDE_SHELL = "PowerShell" if os.name == "nt" else "Bash"
_GREP = ("Grep", {"pattern": "pattern", "dir_path": "path", "include_pattern": "glob"})
# Each tool under Claude Code's name, with the fields that say what it does.
_TOOLS = {
    _SHELL: (_CLAUDE_SHELL, {"command": "command"}),
    "read_file": ("Read", {"file_path": "file_path", "start_line": "offset", "end_line": "limit"}),
    "write_file": ("Write", {"file_path": "file_path", "content": "content"}),
    "replace": ("Edit", {name: name for name in ("file_path", "old_string", "new_string")}),
    "grep_search": _GREP,
    "search_file_content": _GREP,
    "glob": ("Glob", {"pattern": "pattern", "dir_path": "path"}),
    "list_directory": ("Glob", {"dir_path": "path"}),
    "web_fetch": ("WebFetch", {"prompt": "prompt", "url": "url"}),
    "google_web_search": ("WebSearch", {"query": "query"}),
    "invoke_agent": ("Agent", {"agent_name": "subagent_type", "prompt": "prompt"}),
}
_JUDGED_BY_INPUT = (_SHELL, "read_many_files")
# The events whose answer can reach the model. Before a tool, only a refusal does.
_REACHES_MODEL = {
    "SessionStart": "SessionStart",
    "UserPromptSubmit": "BeforeAgent",
    "PostToolUse": "AfterTool",
}


class Gemini(Adapter):
    name = "gemini"
    title = "Gemini CLI"
    saves_after_call = False
    mail_events = ("UserPromptSubmit", "PostToolUse")
    own_prompts = ("[ratchet]",)  # A refused stop comes back as a prompt.

    home = ("GEMINI_CLI_HOME", "~", ".gemini")
    switches = ("settings.json",)
    agent_folders = ("tmp",)
    credentials = ("/.gemini/oauth_creds.json",)

    shell_variables = ("GEMINI_CLI",)
    owner_uses_shell = True

    hooks_file = servers_file = "settings.json"
    guard_event = "BeforeTool"
    shell_tool = _SHELL

    def hook_entries(self, commands: "HookCommands") -> "Hooks":
        hooks: Hooks = {}
        for name, (event, timeout) in _EVENTS.items():
            entry = {"name": "ratchet", "type": "command", "timeout": timeout}
            hooks[name] = [{"hooks": [entry | {"command": commands.native(event)}]}]
        return hooks

    def next_steps(self) -> list[str]:
        return ["Next: run `ratchet init` in a repo, start Gemini CLI there, and trust it."]

    def off_switch(self, settings: "dict[str, Any]") -> str:
        match settings.get("hooksConfig"):
            case {"enabled": False}:
                return "hooksConfig"
            case {"disabled": list(names)} if "ratchet" in names:
                return "hooksConfig"
        return ""

    def folder(self, payload: "dict[str, Any]") -> str:
        cwd = super().folder(payload)
        fields = payload.get("tool_input")
        if payload.get("tool_name") != _SHELL or not isinstance(fields, dict):
            return cwd
        inner = fields.get("dir_path")
        if inner and isinstance(inner, str):
            return os.path.join(cwd, inner)
        return cwd

    def tool_call(self, payload: "dict[str, Any]") -> "tuple[str, dict[str, Any]]":
        tool, fields = super().tool_call(payload)
        # In `mcp_server_tool` nothing shows where the server's name ends.
        mcp = payload.get("mcp_context")
        if mcp:
            return f"mcp__{mcp['server_name']}__{mcp['tool_name']}", fields
        if tool == "read_many_files":
            return "Grep", {"glob": ",".join(fields["include"])}
        if tool not in _TOOLS:
            return tool, fields
        name, names = _TOOLS[tool]
        return name, renamed(fields, names)

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        answer: dict[str, Any] = {}
        # Gemini's own `ask` would override a policy that denies the call, so an ask blocks.
        # It shows the reason to the person too.
        refusal = reply.stop_with_notice()
        if refusal:
            return {"decision": "block", "reason": refusal}
        if reply.keep_working:
            answer |= {"decision": "block", "reason": reply.keep_working}
        if reply.context and event in _REACHES_MODEL:
            specific = {"hookEventName": _REACHES_MODEL[event], "additionalContext": reply.context}
            answer["hookSpecificOutput"] = specific
        notice = reply.notice
        if not notice and event not in _REACHES_MODEL:
            notice = reply.context
        if notice:
            answer["systemMessage"] = notice
        return answer

    def is_headless(self, transcript: str | None) -> bool:
        from ratchet.hosts import environment

        return environment.is_prompted_or_detached(self.name)

    def is_tool_record(self, record: "Any") -> bool:
        return bool(record.get("toolCalls")) or any(
            "functionResponse" in part for part in record["content"] if isinstance(part, dict)
        )

    def recorded_calls(self, record: "Any") -> "list[ToolCall]":
        if record.get("toolCalls"):
            return [
                self.tool_call({"tool_name": call["name"], "tool_input": call["args"]})
                for call in record["toolCalls"]
            ]
        # A result names its tool, but a shell's command is only in the call.
        results = [
            part["functionResponse"] for part in record["content"] if "functionResponse" in part
        ]
        names = [result["name"] for result in results if result["name"] not in _JUDGED_BY_INPUT]
        return [self.tool_call({"tool_name": name, "tool_input": {}}) for name in names]

    def is_prompt_record(self, record: "Any") -> bool:
        return record["type"] == "user" and self.is_from_person(record["content"][0]["text"])


ADAPTER = Gemini
