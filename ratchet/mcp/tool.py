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
    """Return a JSON schema with no title, and no references, which not every host follows."""
    _, components = msgspec.json.schema_components([shape])
    whole = components[shape.__name__]
    return {key: value for key, value in whole.items() if key not in ("title", "description")}


def keys(shape: type[inputs.Input]) -> str:
    """Return a record's keys and their choices, in words. A required key has a star."""
    described = schema(shape)
    labels = []
    for name, value in described["properties"].items():
        label = name
        if name in described["required"]:
            label += "*"
        if "enum" in value:
            label += f" ({'|'.join(value['enum'])})"
        if value.get("type") == "array":
            label += "[]"
        labels.append(label)
    return ", ".join(labels)
