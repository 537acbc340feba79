"""The tool calls in the JavaScript from which Codex's models call their tools."""

import json
import re
from typing import Any

_USE_OF_TOOLS = re.compile(r"\btools\s*[.\[]\s*(\w*)")
_LITERAL_COMMAND = re.compile(r'\(\s*\{[^{}]*?\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")\s*[,}]')


def tool_calls(script: str) -> list[tuple[str, dict[str, Any]]]:
    """Return each call. A shell call is named `Bash` only if its command is written out."""
    calls: list[tuple[str, dict[str, Any]]] = []
    for use in _USE_OF_TOOLS.finditer(script):
        command = _LITERAL_COMMAND.match(script, use.end())
        if use[1] == "exec_command" and command:
            calls.append(("Bash", {"command": json.loads(command[1])}))
        else:
            calls.append((use[1], {}))
    return calls
