"""`ratchet snapshot …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, current_checkout, json_option
from ratchet.evidence import git_state
from ratchet.files.text import count, one_line, some

_SHOWN = 30


@click.group(cls=Group, example="ratchet snapshot repo")
def snapshot() -> None:
    """Describe what is there now. Nothing is recorded."""


@snapshot.command(example="ratchet snapshot repo")
@click.argument("path", required=False, type=click.Path(exists=True, file_okay=False))
@json_option
def repo(path: str | None) -> None:
    """List the files and directories of the checkout, or of a folder, and its git state."""
    checkout = current_checkout(path or ".")
    found = git_state.snapshot(checkout, path or checkout.root)
    folders = [f"{folder['name']}/ ({folder['files']:,})" for folder in found["directories"]]
    lines = [
        f"{found['path']}: {count(found['fileCount'], 'file')}",
        f"directories: {some(folders, _SHOWN) or 'none'}",
        f"files: {some(found['files'], _SHOWN) or 'none'}",
        f"git: {git_state.headline(found['git'])}",
        *(f"  {line}" for line in git_state.comparisons(found["git"])),
    ]
    output.show(map(one_line, lines), found)
