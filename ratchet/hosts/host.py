"""A hook's `Reply`, and the `Host` that translates for it. The base class fits Claude Code."""

import os

from ratchet import fast_startup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A tool and its input, under Claude Code's names.
    ToolCall = tuple[str, dict[str, Any]]


class Reply:
    """What a hook has to say.

    `context` is for the model, and `notice` for the person. `deny` and `ask` stop a call, and
    `keep_working` refuses a stop.
    """

    __slots__ = ("ask", "context", "deny", "keep_working", "notice")

    def __init__(
        self,
        *,
        context: str = "",
        notice: str = "",
        deny: str = "",
        ask: str = "",
        keep_working: str = "",
    ) -> None:
        self.context = context
        self.notice = notice
        self.deny = deny
        self.ask = ask
        self.keep_working = keep_working

    def add_notice(self, line: str) -> None:
        self.notice = f"{self.notice}\n{line}".strip()

    def stop_with_notice(self) -> str:
        """Return why a call is stopped and what the person can do about it, or nothing."""
        reason = self.deny or self.ask
        if not reason:
            return ""
        return f"{reason} {self.notice}".rstrip()


class Host:
    """Maps payloads in and answers out. Another host overrides what it does differently."""

    name = "claude"
    # Whether the hook after a call only saves its checkpoint. If not, the next hook saves it.
    saves_after_call = True
    # The events at which the agent is given its mail. What a hook says must reach the model there.
    mail_events: tuple[str, ...] = ("UserPromptSubmit", "PreToolUse")
    # The host hands the model background results and hooks' feedback as if a person had typed them.
    own_prompts: tuple[str, ...] = ("<task-notification>", "Stop hook feedback:")

    def translate(self, event: str, payload: "dict[str, Any]") -> "dict[str, Any] | None":
        """Return the payload with Claude Code's common fields, or None if it is to be ignored."""
        return payload

    def folder(self, payload: "dict[str, Any]") -> str:
        """Return where the call would run; empty if the payload does not say."""
        cwd = payload.get("cwd")
        return cwd if isinstance(cwd, str) else ""

    def session(self, payload: "dict[str, Any]") -> str:
        """Return the id under which the board knows the session."""
        if "RATCHET_SESSION_ID" in os.environ:  # Spares most calls the import.
            from ratchet.hosts import environment

            chosen = environment.chosen_id()
            if chosen:
                return chosen
        return str(payload.get("session_id") or "")

    def tool_call(self, payload: "dict[str, Any]") -> "tuple[str, dict[str, Any]]":
        """Return the tool and its input, under Claude Code's names."""
        tool = payload.get("tool_name")
        tool_input = payload.get("tool_input")
        if not isinstance(tool, str) or not isinstance(tool_input, dict):
            raise ValueError("the payload has no tool_name and tool_input")
        return tool, tool_input

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        """Return a reply as the JSON object that the host expects for this event."""
        if event == "ConfigChange" and reply.deny:
            return {"decision": "block", "reason": reply.deny, "systemMessage": reply.deny}
        answer: dict[str, Any] = {}
        specific = {}
        if reply.deny:
            specific["permissionDecision"] = "deny"
            specific["permissionDecisionReason"] = reply.deny
        elif reply.ask:
            # The person reads this in the dialog, so the notice belongs there too.
            specific["permissionDecision"] = "ask"
            specific["permissionDecisionReason"] = reply.stop_with_notice()
        if reply.context:
            specific["additionalContext"] = reply.context
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
        if reply.keep_working:
            answer |= {"decision": "block", "reason": reply.keep_working}
        if reply.notice:
            answer["systemMessage"] = reply.notice
        return answer

    def output(self, event: str, reply: Reply) -> str:
        """Return what the hook prints."""
        answer = self.answer(event, reply)
        if not answer:
            return ""
        return fast_startup.dumps(answer) + "\n"

    def notice(self, line: str) -> "dict[str, Any]":
        """Return the answer that only shows the person a line."""
        return {"systemMessage": line}

    def pid(self) -> int | None:
        """Return the id of the host's own process, if it is known."""
        pid = os.environ.get("CLAUDE_PID", "")
        if pid.isdecimal() and len(pid) < 10:
            return int(pid)
        return None

    def is_headless(self, transcript: str | None) -> bool:
        attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
        if attended:
            return attended == "0"
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    def prepare_shell(self, session: str, host_session: str) -> list[str]:
        """Make the agent's `ratchet` commands this session's. Returns what it must be told."""
        from ratchet.hosts import environment

        environment.export(session)
        return []

    def is_from_person(self, prompt: str) -> bool:
        return not prompt.lstrip().startswith(self.own_prompts)

    def calls_of_turn(self, payload: "dict[str, Any]") -> "list[ToolCall] | None":
        """Return the calls of the turn that is stopping, or None if they cannot be told."""
        from ratchet.hosts import transcript

        path = payload.get("transcript_path")
        if not isinstance(path, str):
            return None
        return transcript.calls_of_turn(self, path)

    def is_tool_record(self, record: "Any") -> bool:
        """Return whether a transcript line is a tool's call or result. Odd shapes may raise."""
        return any(block["type"] in ("tool_use", "tool_result") for block in _blocks(record))

    def recorded_calls(self, record: "Any") -> "list[ToolCall]":
        """Return the calls in a tool's line of the transcript. May raise on odd shapes."""
        uses = [block for block in _blocks(record) if block["type"] == "tool_use"]
        return [(block["name"], dict(block["input"])) for block in uses]

    def is_prompt_record(self, record: "Any") -> bool:
        """Return whether a line of the transcript begins a person's turn."""
        if record["type"] != "user" or record.get("isMeta") or record.get("isCompactSummary"):
            return False
        return all(self.is_from_person(block.get("text", "")) for block in _blocks(record))


def _blocks(record: "Any") -> "list[dict[str, Any]]":
    content = record["message"]["content"]
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return list(content)
