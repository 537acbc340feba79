"""Tells whether the turn that is stopping only read, and so has nothing to hand off."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.hosts.host import ToolCall

_SHELL_TOOLS = ("Bash", "PowerShell")
# Under Claude Code's names, and then those of other hosts that have no such name.
_READING_TOOLS = (
    "Read", "Grep", "Glob", "WebFetch", "WebSearch", "ToolSearch", "Skill", "AskUserQuestion",
    "view_image", "web_search_call", "tool_search_call",
)  # fmt: skip
_READING_AGENTS = ("Explore", "ratchet:reader")


def only_read(calls: "list[ToolCall] | None", cwd: str) -> bool:
    """Return whether a turn's calls are known, and only read."""
    if calls is None:
        return False
    # Shell calls come last, so that a turn with an edit never loads the parser.
    calls.sort(key=lambda call: call[0] in _SHELL_TOOLS)
    return all(_only_reads(call, cwd) for call in calls)


def _only_reads(call: "ToolCall", cwd: str) -> bool:
    tool, fields = call
    if tool == "Agent":
        return fields.get("subagent_type") in _READING_AGENTS
    if tool not in _SHELL_TOOLS:
        return tool in _READING_TOOLS
    command = fields.get("command")
    if not isinstance(command, str):
        return False
    from ratchet.shell import TooComplex, clean, read_only, walker

    try:
        runs = walker.runs_of(clean(command), cwd, powershell=tool == "PowerShell")
    except (TooComplex, RecursionError):
        return False
    return read_only.only_reads(runs)
