"""The server itself: the SDK's handlers, over one connection on standard input and output.

No handler awaits anything, so requests are served one at a time and none is cut off halfway.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from ratchet import __version__, errorlog, fast_startup
from ratchet.errors import RatchetError
from ratchet.evidence import inputs
from ratchet.evidence.ledger import RuleViolation
from ratchet.files.text import one_line
from ratchet.mcp import board_tools, prompts, read_tools, resources, tool, write_tools
from ratchet.mcp.handles import Handles, InvalidRequest
from ratchet.mcp.operations import Stale
from ratchet.mcp.request import Request
from ratchet.mcp.toolbox import Toolbox

Context = ServerRequestContext[Any]

_INSTRUCTIONS = (
    "Ratchet's task board and evidence records. Call workspace.open with the repo's path first. "
    "Evidence writes name the revision and generation that the last result gave."
)


def serve(roots: Sequence[str], *, may_write: bool, plain_names: bool = False) -> None:
    """Serve until the client closes its end."""
    tools = [*read_tools.TOOLS, *board_tools.READS]
    if may_write:
        tools += [*board_tools.WRITES, *write_tools.TOOLS]
    toolbox = Toolbox(tools, plain_names=plain_names)
    connection = _Connection(roots, toolbox)
    server = Server(
        "torque",
        version=__version__,
        instructions=toolbox.reword(_INSTRUCTIONS),
        on_list_tools=connection.list_tools,
        on_call_tool=connection.call_tool,
        on_list_resources=connection.list_resources,
        on_list_resource_templates=_list_resource_templates,
        on_read_resource=connection.read_resource,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


class _Connection:
    def __init__(self, roots: Sequence[str], toolbox: Toolbox) -> None:
        self._roots = roots
        self._handles = Handles()
        self._toolbox = toolbox

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        listed = [_listed(each, self._toolbox) for each in self._toolbox.tools]
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        with _protocol_errors():
            try:
                result = self._parse(params).run(self._request(context))
            except (RatchetError, OSError) as error:
                return _tool_result(_refusal(error), is_error=True)
            return _tool_result(result, is_error=False)

    async def list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        links = (link for handle in self._handles.valid() for link in resources.links(handle))
        return types.ListResourcesResult(resources=list(map(types.Resource.model_validate, links)))

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        with _protocol_errors():
            text = fast_startup.dumps(resources.read(self._request(context), params.uri))
        read = types.TextResourceContents(uri=params.uri, mime_type=resources.MIME_TYPE, text=text)
        return types.ReadResourceResult(contents=[read])

    def _request(self, context: Context) -> Request:
        return Request(self._roots, self._handles, context.meta or {})

    def _parse(self, params: types.CallToolRequestParams) -> tool.Tool:
        shape = self._toolbox.find(params.name)
        if shape is None:
            raise InvalidRequest(
                f"There is no tool {params.name[:80]!r}. See tools/list; writes need --write."
            )
        arguments = params.arguments or {}
        # The handle is checked first, so that a bad one always gets the same reply.
        if issubclass(shape, tool.WorkspaceTool):
            self._handles.checkout(arguments.get("workspaceHandle"))
        try:
            return inputs.read(arguments, shape, f"call to {params.name}")
        except RatchetError as error:
            raise RuleViolation("InvalidArguments", str(error)) from None


def _listed(shape: type[tool.Tool], toolbox: Toolbox) -> types.Tool:
    # Headless Codex refuses a tool without these. Nothing is destructive: the log only grows.
    hints = types.ToolAnnotations(
        read_only_hint=shape.only_reads,
        destructive_hint=False,
        idempotent_hint=shape.is_idempotent,
        open_world_hint=False,
    )
    return types.Tool(
        name=toolbox.reword(shape.name),
        description=toolbox.reword(tool.description(shape)),
        input_schema=tool.schema(shape),
        annotations=hints,
    )


def _tool_result(result: tool.Result, *, is_error: bool) -> types.CallToolResult:
    links = map(types.ResourceLink.model_validate, result.get("resources", ()))
    content: list[types.ContentBlock] = [types.TextContent(text=fast_startup.dumps(result)), *links]
    return types.CallToolResult(content=content, structured_content=result, is_error=is_error)


def _refusal(error: RatchetError | OSError) -> tool.Result:
    refusal: tool.Result = {"error": "Refused", "message": one_line(str(error), 2000)}
    if isinstance(error, RuleViolation):
        refusal["error"] = error.code
    if isinstance(error, Stale):
        refusal |= error.revisions
    return refusal


@contextmanager
def _protocol_errors() -> Iterator[None]:
    try:
        yield
    except InvalidRequest as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from None
    except (RatchetError, OSError) as error:
        raise MCPError(types.INTERNAL_ERROR, one_line(str(error), 2000)) from None
    except Exception as error:
        errorlog.record("mcp", error)
        message = f"A bug in ratchet: {error!r}. Report it with {errorlog.path()}."
        raise MCPError(types.INTERNAL_ERROR, one_line(message, 2000)) from None


async def _list_resource_templates(
    context: Context, params: object
) -> types.ListResourceTemplatesResult:
    templates = [
        types.ResourceTemplate(
            name=name,
            uri_template=resources.uri("{handle}", name),
            description=description,
            mime_type=resources.MIME_TYPE,
        )
        for name, description in resources.DESCRIPTIONS.items()
    ]
    return types.ListResourceTemplatesResult(resource_templates=templates)


async def _list_prompts(context: Context, params: object) -> types.ListPromptsResult:
    argument = types.PromptArgument(name=prompts.ARGUMENT, description="What to apply it to.")
    listed = [
        types.Prompt(name=name, description=skill.description, arguments=[argument])
        for name, skill in prompts.skills().items()
    ]
    return types.ListPromptsResult(prompts=listed)


async def _get_prompt(
    context: Context, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    with _protocol_errors():
        skill = prompts.named(params.name)
    text = skill.prompt((params.arguments or {}).get(prompts.ARGUMENT, ""))
    message = types.PromptMessage(role="user", content=types.TextContent(text=text))
    return types.GetPromptResult(description=skill.description, messages=[message])
