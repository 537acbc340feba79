"""Codex. Its payloads and answers are Claude Code's, and the guard knows `apply_patch` itself."""

from ratchet import fast_startup
from ratchet.hosts.adapter import Adapter
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

    from ratchet.hosts.adapter import HookCommands, Hooks
    from ratchet.hosts.host import ToolCall

HOW_TO_APPROVE = "Start Codex, type /hooks and approve ratchet's hooks."


class Codex(Adapter):
    name = "codex"
    title = "Codex"
    saves_after_call = False
    own_prompts = ("<hook_prompt", "<subagent_notification>")

    home = ("CODEX_HOME", "~/.codex", "")
    switches = ("hooks.json", "config.toml", "plugins/cache/ratchet")
    agent_folders = ("memories",)
    credentials = ("/.codex/auth.json",)

    session_variable = "CODEX_SESSION_ID"
    shell_variables = (session_variable,)
    owner_uses_shell = True

    hooks_file = "hooks.json"
    servers_file = "config.toml"

    def hook_entries(self, commands: "HookCommands") -> "Hooks":
        from ratchet import bundle

        hooks = plugin_hooks(bundle.path())
        for event, (group,) in hooks.items():
            (entry,) = group["hooks"]
            entry["command"] = commands.shell(event)
            entry["commandWindows"] = commands.powershell(event)
        return hooks

    def next_steps(self) -> list[str]:
        """Return the steps that grant trust, and so are left to the user: hooks and sandbox."""
        return [
            "Next:",
            f"  1. {HOW_TO_APPROVE} Until then it skips them without a word.",
            f"  2. Codex's sandbox keeps the board read-only. {self.how_to_open_sandbox()}",
            "  3. Run `ratchet init` in a repo, then `ratchet doctor`.",
        ]

    def how_to_open_sandbox(self) -> str:
        import json
        import shlex

        from ratchet import home

        root = json.dumps(home.path(), ensure_ascii=False)
        return (
            f"Add {root} to `writable_roots` under [sandbox_workspace_write] in "
            f"{self.path('config.toml')}, or pass `--add-dir {shlex.quote(home.path())}`."
        )

    def server_settings(self) -> "dict[str, Any]":
        return {
            # Otherwise Codex asks the model before the server has listed its tools.
            "required": True,
            "startup_timeout_sec": 120,  # After an update, the first start installs the SDK.
            "env_vars": ["RATCHET_HOME", "RATCHET_DATA_DIR", "RATCHET_PYTHON", "RATCHET_AGENT"],
        }

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        """Return the answer, with an `ask` turned into a plain deny.

        Codex runs the call on an `ask`, and on a deny beside a key that it does not know.
        """
        # Codex shows the reason to the person too, so the notice goes there and needs no key.
        refusal = reply.stop_with_notice()
        if refusal:
            reply = Reply(deny=refusal)
        return super().answer(event, reply)

    def is_headless(self, transcript: str | None) -> bool:
        from ratchet.hosts.transcript import head

        # Only `codex exec --ephemeral` keeps no transcript.
        return not transcript or b'"source":"exec"' in head(transcript)

    def is_tool_record(self, record: "Any") -> bool:
        kind: str = record["payload"]["type"]
        return record["type"] == "response_item" and kind.endswith(("_call", "_call_output"))

    def recorded_calls(self, record: "Any") -> "list[ToolCall]":
        item = record["payload"]
        if item["type"].endswith("_output"):
            return []
        name = item.get("name", item["type"])
        if name == "exec_command":
            return [("Bash", {"command": fast_startup.loads(item["arguments"])["cmd"]})]
        if name == "exec":
            from ratchet.hosts import codex_scripts

            return codex_scripts.tool_calls(item["input"])
        return [(name, {})]

    def is_prompt_record(self, record: "Any") -> bool:
        return (record["type"], record["payload"]["type"]) == ("event_msg", "task_started")


def plugin_hooks(root: "str | Path") -> "Hooks":
    """Return the entries of the plugin in a folder."""
    with open(f"{root}/hooks/codex.json", encoding="utf-8") as file:
        hooks: Hooks = fast_startup.loads(file.read())["hooks"]
    return hooks


ADAPTER = Codex
