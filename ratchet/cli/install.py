"""`ratchet install …`."""

import click

from ratchet.cli import output
from ratchet.cli.base import Group
from ratchet.setup import claude, codex, gemini, link
from ratchet.setup.change import Change

_dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")
_remove_option = click.option("--remove", is_flag=True, help="Undo the install.")


@click.group(cls=Group, example="ratchet install claude")
def install() -> None:
    """Wire ratchet into a host, or link it onto PATH."""


@install.command("claude", example="ratchet install claude --dry-run")
@_dry_run_option
@_remove_option
def install_claude(dry_run: bool, remove: bool) -> None:
    """Add the hooks, skills and commands to Claude Code.

    For a package or a checkout; the plugin needs no such step. It changes ~/.claude, or
    CLAUDE_CONFIG_DIR, after a backup of settings.json. Run it again after an upgrade.
    """
    _make(claude.plan_removal() if remove else claude.plan_install(), dry_run, remove)
    if not (dry_run or remove):
        output.show("Next: run `ratchet init` in a repo, and start Claude Code there.")


@install.command("codex", example="ratchet install codex --dry-run")
@_dry_run_option
@_remove_option
def install_codex(dry_run: bool, remove: bool) -> None:
    """Add the hooks and skills to Codex.

    It changes ~/.codex, or CODEX_HOME, after a backup of hooks.json. Run it again after an upgrade.
    """
    _make(codex.plan_removal() if remove else codex.plan_install(), dry_run, remove)
    if not (dry_run or remove):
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
def install_gemini(dry_run: bool, remove: bool) -> None:
    """Add the hooks and skills to Gemini CLI.

    It changes .gemini in your home, or in GEMINI_CLI_HOME, after a backup of settings.json. Run it
    again after an upgrade.
    """
    _make(gemini.plan_removal() if remove else gemini.plan_install(), dry_run, remove)
    if not (dry_run or remove):
        output.show("Next: run `ratchet init` in a repo, start Gemini CLI there, and trust it.")


@install.command("link", example="ratchet install link")
@_dry_run_option
@_remove_option
def install_link(dry_run: bool, remove: bool) -> None:
    """Put a `ratchet` in ~/.local/bin that follows plugin updates."""
    _make(link.plan_removal() if remove else link.plan_install(), dry_run, remove)
    if not remove and not link.is_on_path():
        output.warn(f"ratchet: {link.path().parent} is not on PATH. Add it in your shell profile.")


def _make(changes: list[Change], dry_run: bool, remove: bool) -> None:
    if not dry_run:
        for change in changes:
            change.make()
    told = [change.planned if dry_run else change.made for change in changes]
    output.show(told or ("nothing to remove" if remove else "already installed"))
