"""`ratchet install …`."""

from collections.abc import Callable
from functools import partial

import click

from ratchet import hosts
from ratchet.cli import output
from ratchet.cli.base import Group
from ratchet.hosts.adapter import Adapter
from ratchet.runtime import extras
from ratchet.setup import host_install, link, mcp_server, wiring
from ratchet.setup.change import SetupChange

_dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")
_remove_option = click.option("--remove", is_flag=True, help="Undo the install.")
_mcp_option = click.option(
    "--mcp", is_flag=True, help="Also register the MCP server. With --remove, remove only that."
)
_root_option = click.option(
    "--root",
    "roots",
    metavar="DIR",
    multiple=True,
    help="With --mcp: let the server open the repos in this folder. Repeatable.",
)


@click.group(cls=Group, example="ratchet install claude")
def install() -> None:
    """Add ratchet's hooks to a coding agent, or its command to your PATH."""


def _add_command(host: Adapter) -> None:
    """Add `ratchet install HOST`."""

    def install_host(
        dry_run: bool, remove: bool, mcp: bool = False, roots: tuple[str, ...] = ()
    ) -> None:
        if _wire(host, dry_run, remove, mcp, roots):
            output.show(host.next_steps())

    if host.servers_file:
        _mcp_option(_root_option(install_host))
    _dry_run_option(_remove_option(install_host))
    example = f"ratchet install {host.name} --dry-run"
    install.command(host.name, help=_help(host), example=example)(install_host)


def _help(host: Adapter) -> str:
    variable, default, rest = host.home
    folder = f"{default}/{rest}".rstrip("/")
    return (
        f"Add the hooks and skills to {host.title}.\n\n"
        f"It writes {host.hooks_file} in {folder}, which {variable} can move. A file of yours is "
        "backed up before it is changed. Run it again after an upgrade."
    )


for _host in hosts.every():
    if _host.hooks_file:
        _add_command(_host)


@install.command("link", example="ratchet install link")
@_dry_run_option
@_remove_option
def install_link(dry_run: bool, remove: bool) -> None:
    """Put a `ratchet` in ~/.local/bin that follows plugin updates."""
    plan = link.plan_removal if remove else link.plan_install
    _apply([plan], dry_run, remove)
    if not remove and not link.is_on_path():
        output.warn(f"ratchet: {link.path().parent} is not on PATH. Add it in your shell profile.")


def _wire(host: Adapter, dry_run: bool, remove: bool, mcp: bool, roots: tuple[str, ...]) -> bool:
    """Install or remove what the flags ask for. True if the hooks were installed."""
    context = click.get_current_context()
    if roots and (remove or not mcp):
        raise click.UsageError("--root needs --mcp, and no --remove.", context)
    # A plugin brings its own hooks.
    with_hooks = not (mcp and (remove or wiring.cached_plugin()))
    plans: list[Callable[[], list[SetupChange]]] = []
    if with_hooks:
        plan_hooks = host_install.plan_removal if remove else host_install.plan_install
        plans.append(partial(plan_hooks, host))
    if remove and host.servers_file:
        plans.append(partial(mcp_server.plan_removal, host))
    elif mcp:
        plans.append(partial(mcp_server.plan_install, host, roots))
    for plan in plans:
        plan()  # Any refusal comes before the first change.
    if mcp and not (dry_run or remove):
        extras.require("mcp", announce=output.warn)  # A host would not wait for the download.
    _apply(plans, dry_run, remove)
    return with_hooks and not (dry_run or remove)


def _apply(plans: list[Callable[[], list[SetupChange]]], dry_run: bool, remove: bool) -> None:
    """Plan and apply each set of changes in turn, since two may change the same file."""
    lines = []
    for plan in plans:
        for change in plan():
            if dry_run:
                lines.append(change.planned)
            else:
                change.make()
                lines.append(change.made)
    unchanged = "nothing to remove" if remove else "already installed"
    output.show(lines or unchanged)
