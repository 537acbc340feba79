"""Codex. Its payloads and answers are Claude Code's, and the guard knows `apply_patch` itself."""

import os

from ratchet import lean
from ratchet.hosts.host import Host, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.hosts.host import ToolCall


class Codex(Host):
    name = "codex"
    has_async_hooks = False
    own_prompts = ("<hook_prompt", "<subagent_notification>")

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        """Codex runs the call on an `ask`, and on a deny beside a key that it does not know."""
        # Codex shows the reason to the person too, so the notice goes there and needs no key.
        refusal = reply.stop_with_notice()
        if refusal:
            reply = Reply(deny=refusal)
        return super().answer(event, reply)

    def pid(self) -> int | None:
        from ratchet.hosts import environment

        return os.getppid() if environment.host_arguments(self.name) else None

    def is_headless(self, transcript: str | None) -> bool:
        from ratchet.hosts.transcript import head

        # Only `codex exec --ephemeral` keeps no transcript.
        return not transcript or b'"source":"exec"' in head(transcript)

    def prepare_shell(self, session: str, host_session: str) -> list[str]:
        from ratchet.hosts import environment

        return environment.shell_advice(session, host_session)

    def is_tool_record(self, record: "Any") -> bool:
        kind: str = record["payload"]["type"]
        return record["type"] == "response_item" and kind.endswith(("_call", "_call_output"))

    def recorded_calls(self, record: "Any") -> "list[ToolCall]":
        item = record["payload"]
        if item["type"].endswith("_output"):
            return []
        name = item.get("name", item["type"])
        if name == "exec_command":
            return [("Bash", {"command": lean.loads(item["arguments"])["cmd"]})]
        if name == "exec":
            from ratchet.hosts import codex_scripts

            return codex_scripts.tool_calls(item["input"])
        return [(name, {})]

    def is_prompt_record(self, record: "Any") -> bool:
        return (record["type"], record["payload"]["type"]) == ("event_msg", "task_started")
