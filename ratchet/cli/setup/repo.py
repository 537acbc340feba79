"""`ratchet repo …`"""

import click

from ratchet.board import repos
from ratchet.cli import output
from ratchet.cli.base import Group, current_repo, flag, json_option, recognised
from ratchet.files.text import count, one_line
from ratchet.vcs import checkout


@click.group(cls=Group, example="ratchet repo list")
def repo() -> None:
    """List the known repos, or bring an old clone's tasks to this one."""


@repo.command("list", example="ratchet repo list")
@json_option
def list_repos() -> None:
    """List the known repos: path, whether it is still there, and tasks."""
    if checkout.find("."):
        recognised(current_repo())  # If this one has just moved, it is listed where it is now.
    listed = repos.listing()
    output.show(output.table(map(_row, listed)), [each._asdict() for each in listed])
    if not listed and not flag("json"):
        output.warn("No repos to list.")


@repo.command(example="ratchet repo relink /home/dev/old-clone")
@click.argument("old_path")
@json_option
def relink(old_path: str) -> None:
    """Attach the board of the repo that was at OLD_PATH to this clone.

    Use it after a new clone, or after an import on another machine. A repo that was only moved
    or renamed keeps its board with no command.
    """
    here = recognised(current_repo())
    old, set_aside = repos.relink(old_path, here)
    lines = [f"Attached the board of {old.path}, with {count(old.tasks, 'task')}, to {here.main}."]
    if set_aside:
        lines.append(
            "Both boards had evidence or loop runs, so they could not be joined. "
            f"This clone's own is kept as {set_aside}."
        )
    data = {"repo": here.main, "from": old.path, "tasks": old.tasks, "set_aside": set_aside}
    output.show(lines, data)


def _row(listed: repos.ListedRepo) -> list[str]:
    state = "present" if listed.present else "gone"
    return [one_line(listed.board), state, count(listed.tasks, "task")]
