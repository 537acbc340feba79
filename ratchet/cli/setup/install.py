"""`ratchet install …`."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

import click

from ratchet.cli import output
from ratchet.cli.base import Group
from ratchet.runtime import extras
from ratchet.setup import claude, codex, gemini, link, mcp_server, wiring
from ratchet.setup.change import SetupChange

_dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")
_remove_option = click.option("--remove", is_flag=True, help="Undo the install.")
_mcp_option = click.option(
    "--mcp", is_flag=True, help="Also register the MCP server. With --remove, remove only that."
)
_root_option = click.option(
    "--root", "roots", metavar="DIR", multiple=True, help="A folder for the MCP server to serve."
)


@click.group(cls=Group, example="ratchet install claude")
def install() -> None:
    """Wire ratchet into a host, or link it onto PATH."""


@install.command("claude", example="ratchet install claude --dry-run")
@_dry_run_option
@_remove_option
@_mcp_option
@_root_option
def install_claude(dry_run: bool, remove: bool, mcp: bool, roots: tuple[str, ...]) -> None:
    """Add the hooks, skills and commands to Claude Code.

    For a package or a checkout; the plugin needs only --mcp, if that. It changes ~/.claude, or
    CLAUDE_CONFIG_DIR, after a backup of settings.json. Run it again after an upgrade.
    """
    if _wire(claude, dry_run, remove, mcp, roots):
        output.show("Next: run `ratchet init` in a repo, and start Claude Code there.")


@install.command("codex", example="ratchet install codex --dry-run")
@_dry_run_option
@_remove_option
@_mcp_option
@_root_option
def install_codex(dry_run: bool, remove: bool, mcp: bool, roots: tuple[str, ...]) -> None:
    """Add the hooks and skills to Codex.

    It changes ~/.codex, or CODEX_HOME, after a backup of hooks.json. Run it again after an upgrade.
    """
    if _wire(codex, dry_run, remove, mcp, roots):
        output.show(
            [
                "Next:",
                f"  1. {codex.HOW_TO_APPROVE} Until then it skips them without a word.",
                f"  2. Codex's sandbox keeps the board read-only. {codex.how_to_open_sandbox()}",
                "  3. Run `ratchet init` in a repo, then `ratchet doctor`.",
            ]
        )


@install.command("gemini", example="ratchet install gemini --dry-run")
@_dry_run_option
@_remove_option
@_mcp_option
@_root_option
def install_gemini(dry_run: bool, remove: bool, mcp: bool, roots: tuple[str, ...]) -> None:
    """Add the hooks and skills to Gemini CLI.

    It changes .gemini in your home, or in GEMINI_CLI_HOME, after a backup of settings.json. Run it
    again after an upgrade.
    """
    if _wire(gemini, dry_run, remove, mcp, roots):
        output.show("Next: run `ratchet init` in a repo, start Gemini CLI there, and trust it.")


@install.command("link", example="ratchet install link")
@_dry_run_option
@_remove_option
def install_link(dry_run: bool, remove: bool) -> None:
    """Put a `ratchet` in ~/.local/bin that follows plugin updates."""
    _make([link.plan_removal if remove else link.plan_install], dry_run, remove)
    if not remove and not link.is_on_path():
        output.warn(f"ratchet: {link.path().parent} is not on PATH. Add it in your shell profile.")


def _wire(host: ModuleType, dry_run: bool, remove: bool, mcp: bool, roots: tuple[str, ...]) -> bool:
    """Install or remove what the flags ask for. True if the hooks were installed."""
    context = click.get_current_context()
    name = str(context.command.name)
    if roots and (remove or not mcp):
        raise click.UsageError("--root needs --mcp, and no --remove.", context)
    # A plugin brings its own hooks.
    with_hooks = not (mcp and (remove or wiring.cached_plugin()))
    plans = [host.plan_removal if remove else host.plan_install] if with_hooks else []
    if remove:
        plans.append(partial(mcp_server.plan_removal, name))
    elif mcp:
        plans.append(partial(mcp_server.plan_install, name, roots))
    for plan in plans:
        plan()  # Any refusal comes before the first change.
    if mcp and not (dry_run or remove):
        extras.require("mcp", announce=output.warn)  # A host would not wait for the download.
    _make(plans, dry_run, remove)
    return with_hooks and not (dry_run or remove)


def _make(plans: list[Callable[[], list[SetupChange]]], dry_run: bool, remove: bool) -> None:
    """Each plan is drawn up when the one before is done, since two may change the same file."""
    told = []
    for plan in plans:
        for change in plan():
            if not dry_run:
                change.make()
            told.append(change.planned if dry_run else change.made)
    output.show(told or ("nothing to remove" if remove else "already installed"))
