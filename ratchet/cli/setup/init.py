"""`ratchet init`."""

import contextlib
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from ratchet import home
from ratchet.board.importing import discovery
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout
from ratchet.cli.loops.lever_options import set_up_options
from ratchet.config.schema import CHOICES
from ratchet.errors import RatchetError, UsageError
from ratchet.setup import claude, opt_in
from ratchet.vcs import git, links

force_option = click.option("--force", is_flag=True, help="Overwrite an existing ratchet.toml.")
_PROFILES = click.Choice(CHOICES["guardrails.profile"])
profile_option = click.option(
    "--profile",
    type=_PROFILES,
    help="standard stops lost work and shown secrets. strict also limits edits and reads.",
)


@click.command(cls=Command, example="ratchet init --profile standard")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False)
)
@force_option
@profile_option
# For `/ratchet:init strict`, which writes `standard` first so that no argument reaches a shell.
@click.option("--tighten", is_flag=True, hidden=True)
@click.option(
    "--name",
    metavar="NAME",
    help="Instead, set up a scored loop of this name, as `ratchet lever init` does.",
)
@set_up_options(hidden=True)
def init(
    folder: str,
    force: bool,
    profile: str | None,
    tighten: bool,
    name: str | None,
    **lever_flags: Any,
) -> None:
    """Turn on the guard and the task board in a repo, by writing ratchet.toml at its root.

    DIR is any folder of the repo; by default, this one. It also keeps ratchet's folders out of
    `git status`, and adds a short note to CLAUDE.md. Without --profile, it asks at a terminal.
    """
    if name is not None:
        if profile:
            raise UsageError("A lever has no profile. Leave out --name or --profile.")
        from ratchet.cli.loops.lever import set_up

        with contextlib.chdir(folder):
            set_up(name, lever_flags, force=force)
        return
    if any(value not in (None, ()) for value in lever_flags.values()):
        raise UsageError(
            "Flags such as --goal set up a lever. Add --name, or run `ratchet lever init`."
        )
    repo = current_checkout(folder)
    git.require_trusted(repo.root)
    links.record_main(repo)
    if tighten:
        if not opt_in.is_untouched(repo, "standard"):
            raise RatchetError(
                "ratchet.toml is not new. Its owner can run `ratchet guardrails profile strict`."
            )
        force = True
        profile = "strict"
    opt_in.require_room(repo, force=force)
    profile = profile or _ask_profile()
    written = opt_in.opt_in(repo, force=force, profile=profile)
    output.show(f"wrote {written.config}")
    if profile:
        output.show(opt_in.ENFORCED[profile])
    if written.instructions:
        output.warn(f"added a note on subagents to {written.instructions}")
    output.warn("The rules apply at once, in worktrees too. Commit the new files to share them.")
    with contextlib.suppress(OSError):
        _mention_tasks(Path(repo.root))
    # The repo has opted in by now, and `doctor` reports settings that cannot be read.
    with contextlib.suppress(RatchetError, OSError):
        if claude.sandbox_blocks_board(folder):
            output.warn(f"The agent cannot write the board yet. {home.sandbox_advice()}")


def _mention_tasks(root: Path) -> None:
    """Say how to import the tasks that another tool keeps in this repo."""
    for name, paths in discovery.in_folder(root).items():
        source = root
        if len(paths) == 1:
            source = paths[0]
        target = os.path.relpath(source)
        command = f"ratchet task import {shlex.quote(target)}"
        if len(paths) > 1:
            command += f" --from {name}"
        output.warn(f"Found {name} tasks. To put them on the board, run `{command}`.")


def _ask_profile() -> str | None:
    """Ask the person at the terminal for a profile. With no terminal there is none."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    output.show(
        [
            "standard  stops only what would lose work, show a secret or write in the wrong place",
            "strict    also keeps an agent's edits out of the main checkout, and its reads short",
        ]
    )
    return str(click.prompt("Profile", type=_PROFILES, default="standard"))
