"""What a hook has to say, and how a host is told. `Host` itself speaks Claude Code's contract."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Reply:
    """`context` is for the model and `notice` for the person; the rest stop something."""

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


class Host:
    """Maps payloads in and answers out. Another host overrides what it does differently."""

    name = "claude"

    def tool_call(self, payload: "dict[str, Any]") -> "tuple[str, dict[str, Any]]":
        """The tool and its input, under Claude Code's names."""
        tool, tool_input = payload.get("tool_name"), payload.get("tool_input")
        if not isinstance(tool, str) or not isinstance(tool_input, dict):
            raise ValueError("the payload has no tool_name and tool_input")
        return tool, tool_input

    def answer(self, event: str, reply: Reply) -> "dict[str, Any]":
        answer: dict[str, Any] = {}
        specific = {}
        if reply.deny or reply.ask:
            specific["permissionDecision"] = "deny" if reply.deny else "ask"
            specific["permissionDecisionReason"] = reply.deny or reply.ask
        if reply.context:
            specific["additionalContext"] = reply.context
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
        if reply.keep_working:
            answer |= {"decision": "block", "reason": reply.keep_working}
        if reply.notice:
            answer["systemMessage"] = reply.notice
        return answer


def named(name: str) -> Host:
    return Host()
