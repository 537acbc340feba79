"""`ratchet git …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, current_checkout, json_option
from ratchet.evidence import git_state


@click.group(cls=Group, example="ratchet git status-refs")
def git() -> None:
    """Compare the current branch with the main branches."""


@git.command("status-refs", example="ratchet git status-refs")
@json_option
def status_refs() -> None:
    """Count the commits ahead of and behind each base branch.

    The bases are the tracking branch, main, master, origin/main and origin/master. Nothing is
    fetched.
    """
    status = git_state.status_refs(current_checkout())
    counts = git_state.comparisons(status) or ["There is no other ref to compare with."]
    output.show([git_state.headline(status), *counts], status)
