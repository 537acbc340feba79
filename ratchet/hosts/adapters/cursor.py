"""Cursor, which imports Claude Code's hooks. This follows its docs, and has never been run."""

import os

from ratchet.hosts.adapter import Adapter, renamed
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.host import ToolCall

_FILE_TOOLS = {"Read": "Read", "Write": "Write", "StrReplace": "Edit", "Edit": "Edit"}
_FILE_FIELDS = {"path": "file_path", "contents": "content"}


class Cursor(Adapter):
    name = "cursor"
    title = "Cursor"
    saves_after_call = False
    mail_events = ("SessionStart", "PostToolUse")
    own_prompts = ("[ratchet]",)  # A refused stop comes back as a prompt.

    home = ("CURSOR_CONFIG_DIR", "~/.cursor", "")
    switches = ("hooks.json",)
    managed_switches = ("/etc/cursor", "/Library/Application Support/Cursor")
    agent_folders = ("plans",)
    credentials = ("/.cursor/auth.json", "/.config/cursor/auth.json")

    session_variable = "CURSOR_CONVERSATION_ID"
    shell_variables = (session_variable, "CURSOR_AGENT")
    subagents_share_session_variable = False

    def translate(self, event: str, payload: "dict[str, Any]") -> "dict[str, Any] | None":
        was_interrupted = payload.get("status", "completed") != "completed"
        return payload | {
            "session_id": payload.get("conversation_id") or payload.get("session_id"),
            "cwd": _working_folder(payload),
            "stop_hook_active": was_interrupted or bool(payload.get("loop_count")),
        }

    def tool_call(self, payload: "dict[str, Any]") -> "ToolCall":
        tool, fields = super().tool_call(payload)
        if tool == "Shell":
            shell = "PowerShell" if os.name == "nt" else "Bash"
            return shell, {"command": fields.get("command")}
        if tool == "Task":
            return "Agent", fields
        if tool == "Grep":
            return tool, renamed(fields, {"file_path": "path"}) | fields
        file_fields = renamed(fields, _FILE_FIELDS) | fields
        if tool == "Delete":  # Of the tools that the guard knows, only a patch deletes.
            return "apply_patch", {"command": f"*** Delete File: {file_fields['file_path']}"}
        if tool in _FILE_TOOLS:
            return _FILE_TOOLS[tool], file_fields
        return tool, fields

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        """Return the answer, which is mostly empty: one that Cursor does not expect blocks."""
        refusal = reply.stop_with_notice()  # It does not enforce an `ask` here.
        if refusal:
            return {"permission": "deny", "user_message": refusal, "agent_message": refusal}
        if reply.keep_working:
            return {"followup_message": reply.keep_working}
        if reply.context and event in self.mail_events:
            return {"additional_context": reply.context}
        return {}

    def is_headless(self, transcript: str | None) -> bool:
        return os.environ.get("CI") == "true"

    def calls_of_turn(self, payload: "dict[str, Any]") -> "list[ToolCall] | None":
        return None  # The format of its transcript is not documented.


def _working_folder(payload: "dict[str, Any]") -> str:
    """Return where a call runs. With no `cwd`, it is the workspace folder that holds its file."""
    fields = payload.get("tool_input")
    if not isinstance(fields, dict):
        fields = {}
    listed = payload.get("workspace_roots")
    roots = []
    if isinstance(listed, list):
        roots = [_local_path(str(root)) for root in listed]
    file = str(fields.get("file_path") or fields.get("path") or "")
    holding = [root for root in roots if file.startswith(os.path.join(root, ""))]
    base = payload.get("cwd") or next(iter(holding + roots), "")
    inner = fields.get("working_directory") or fields.get("cwd")
    if not inner:
        return str(base)
    # `cwd` may already be the folder that a relative name leads to.
    return os.path.join(next(iter(roots), str(base)), str(inner))


def _local_path(root: str) -> str:
    """Return a workspace root as a path. On Windows Cursor writes it as `/C:/work`."""
    if os.name == "nt" and root[2:3] == ":":
        return os.path.normpath(root[1:])
    return root


ADAPTER = Cursor
