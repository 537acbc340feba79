"""`ratchet mcp`."""

import click

from ratchet.cli import output
from ratchet.cli.base import Command
from ratchet.errors import RatchetError


@click.command(cls=Command, example="ratchet mcp --root /srv/shop --write")
@click.option(
    "--root",
    "named",
    metavar="DIR",
    multiple=True,
    help="Serve the repos within this absolute path. Repeatable.",
)
@click.option(
    "--project-root", is_flag=True, help="Serve the folder that CLAUDE_PROJECT_DIR names."
)
@click.option("--write", is_flag=True, help="Also offer the tools that write.")
@click.option(
    "--plain-names", is_flag=True, help="List the tools with underscores, for Claude Desktop."
)
def mcp(named: tuple[str, ...], project_root: bool, write: bool, plain_names: bool) -> None:
    """Serve the board and the evidence to an MCP client, on standard input and output.

    A client can open only the repos within a root. With neither flag, the roots are those in
    RATCHET_MCP_ROOTS. `ratchet install claude --mcp` registers the server with a host.
    """
    from ratchet.evidence.ledger import proposing_role
    from ratchet.mcp import roots
    from ratchet.runtime import extras

    served = roots.chosen(named, project_root=project_root, warn=output.warn)
    role = proposing_role()
    if write and role:
        raise RatchetError(f"RATCHET_AGENT is {role}, which may only propose. Leave out --write.")
    extras.require("mcp", announce=output.warn)
    from ratchet.mcp import server  # The SDK takes a second to import, and may only now be there.

    server.serve(served, may_write=write, plain_names=plain_names)
