"""A tool is a class: its fields are the arguments, and its docstring is what the model reads."""

from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta

from ratchet.evidence import inputs
from ratchet.mcp.request import Request

Result = dict[str, Any]


class Tool(inputs.Input):
    name: ClassVar[str]
    only_reads: ClassVar[bool] = False
    is_idempotent: ClassVar[bool] = True

    def run(self, request: Request) -> Result:
        raise NotImplementedError


class WorkspaceTool(Tool):
    workspace_handle: Annotated[str, Meta(description="From opening the workspace.")]


def description(tool: type[Tool]) -> str:
    return " ".join((tool.__doc__ or "").split())


def schema(shape: type[inputs.Input]) -> dict[str, Any]:
    """With no title and no reference, which not every host follows."""
    _, components = msgspec.json.schema_components([shape])
    whole = components[shape.__name__]
    return {key: value for key, value in whole.items() if key not in ("title", "description")}


def keys(shape: type[inputs.Input]) -> str:
    """A record's keys and their choices, in words. A required one has a star."""
    described = schema(shape)
    return ", ".join(
        name
        + "*" * (name in described["required"])
        + (f" ({'|'.join(value['enum'])})" if "enum" in value else "")
        + "[]" * (value.get("type") == "array")
        for name, value in described["properties"].items()
    )
