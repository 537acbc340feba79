"""One row for each host: what it sends a hook, and where it looks in the answer.

`test_contract.py` runs every row. A path such as `a.b` leads into the answer's JSON.
"""

from dataclasses import dataclass, field

PATCH = "*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch"
NESTED_CONTEXT = "hookSpecificOutput.additionalContext"
NESTED_REASON = "hookSpecificOutput.permissionDecisionReason"


@dataclass
class Row:
    shell: str
    # Each call is a tool and its input, in which `{path}` stands for the file.
    reads: list
    writes: list
    shell_env: dict
    reason: str = NESTED_REASON
    context: str = NESTED_CONTEXT
    keep_working: str = "reason"
    can_ask: bool = False
    # The name in the entry that it runs, if that is another host's.
    entry: str = ""
    # Its common fields, if they are not `session_id` and `cwd`.
    common: dict = field(default_factory=lambda: {"session_id": "{session}", "cwd": "{cwd}"})


ROWS = {
    "claude": Row(
        shell="Bash",
        reads=[("Read", {"file_path": "{path}"}), ("Grep", {"pattern": "a", "path": "{path}"})],
        writes=[(tool, {"file_path": "{path}"}) for tool in ("Write", "Edit", "MultiEdit")],
        shell_env={"CLAUDE_CODE_SESSION_ID": "{session}"},
        can_ask=True,
    ),
    "codex": Row(
        shell="Bash",
        reads=[],
        writes=[("apply_patch", {"command": PATCH})],
        shell_env={"CODEX_SESSION_ID": "{session}"},
    ),
    "gemini": Row(
        shell="run_shell_command",
        reads=[
            ("read_file", {"file_path": "{path}"}),
            ("read_many_files", {"include": ["{path}"]}),
        ],
        writes=[(tool, {"file_path": "{path}"}) for tool in ("write_file", "replace")],
        shell_env={"GEMINI_CLI": "1"},
        reason="reason",
    ),
    "copilot": Row(
        shell="Bash",
        reads=[
            ("Read", {"path": "{path}", "view_range": [1, -1]}),
            ("Edit", {"command": "view", "path": "{path}"}),
            ("Grep", {"pattern": "a", "paths": "{path}"}),
            ("Grep", {"pattern": "a", "paths": ["README.md", "{path}"]}),
            ("write_bash", {"shellId": "0", "input": "cat {path}"}),
            ("write_powershell", {"shellId": "0", "input": "Get-Content {path}"}),
        ],
        writes=[
            ("Write", {"path": "{path}", "file_text": "b"}),
            ("Edit", {"path": "{path}", "old_str": "a", "new_str": "b"}),
            ("Edit", PATCH),
            ("Edit", {"input": PATCH}),
        ],
        shell_env={"COPILOT_AGENT_SESSION_ID": "{session}", "COPILOT_CLI": "1"},
        context="additionalContext",
        can_ask=True,
    ),
    "opencode": Row(
        shell="bash",
        reads=[
            ("read", {"filePath": "{path}"}),
            ("grep", {"pattern": "a", "path": "{path}"}),
            ("grep", {"pattern": "a", "include": "{path}"}),
        ],
        writes=[
            ("write", {"filePath": "{path}", "content": "b"}),
            ("edit", {"filePath": "{path}", "oldString": "a", "newString": "b"}),
            ("multiedit", {"filePath": "{path}", "edits": [{"oldString": "a", "newString": "b"}]}),
            ("apply_patch", {"patchText": PATCH}),
        ],
        shell_env={"OPENCODE": "1", "RATCHET_SESSION_ID": "{session}"},
        reason="deny",
        context="context",
        keep_working="keepWorking",
    ),
    # From Cursor's docs and its users' reports. No payload here was captured.
    "cursor": Row(
        shell="Shell",
        reads=[
            ("Read", {"file_path": "{path}"}),
            ("Grep", {"pattern": "a", "file_path": "{path}"}),
        ],
        writes=[
            ("Write", {"file_path": "{path}", "content": "b"}),
            ("StrReplace", {"path": "{path}", "old_string": "a", "new_string": "b"}),
            ("Delete", {"file_path": "{path}"}),
        ],
        shell_env={"CURSOR_AGENT": "1"},
        reason="agent_message",
        context="additional_context",
        keep_working="followup_message",
        entry="claude",
        common={
            "conversation_id": "{session}",
            "cwd": "",
            "workspace_roots": ["{cwd}"],
            "cursor_version": "3.11.25",
        },
    ),
}
