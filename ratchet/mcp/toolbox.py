"""The tools that one server offers, and the names that it lists them under."""

from collections.abc import Sequence

from ratchet.mcp.tool import Tool


class Toolbox:
    """A server's tools. With `plain_names`, dots, which some clients reject, are underscores."""

    def __init__(self, tools: Sequence[type[Tool]], *, plain_names: bool) -> None:
        self.tools = tools
        self._plain_names = plain_names

    def find(self, name: str) -> type[Tool] | None:
        """Return the tool with this name. The dotted name always works, for older programs."""
        for tool in self.tools:
            if name in (tool.name, self.reword(tool.name)):
                return tool
        return None

    def reword(self, text: str) -> str:
        """Return text for the model, with each tool in it under its listed name."""
        if not self._plain_names:
            return text
        for tool in self.tools:
            text = text.replace(tool.name, tool.name.replace(".", "_"))
        return text
