"""`ratchet deliver release`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.delivery.deliver import current_backend
from ratchet.delivery import release
from ratchet.errors import RatchetError


@click.command("release", cls=Command, example="ratchet deliver release --bump minor")
@click.option(
    "--bump",
    type=click.Choice(release.BUMPS),
    default="patch",
    show_default=True,
    help="The part of the version to raise.",
)
@json_option
def release_command(bump: str) -> None:
    """Tag the next version, with a list of what was merged."""
    with output.busy("Releasing"):
        done = release.release(current_backend(), bump, _warn)
    output.show(_lines(done), done.as_json())
    if done.deployment and not done.deployment.passed:
        raise RatchetError(
            f"{done.tag} is released, but RATCHET_DEPLOY_COMMAND {done.deployment.ending}. "
            "Fix that, and run it by hand.",
            detail=done.deployment.tail,
        )


def _warn(message: str) -> None:
    output.warn(f"ratchet: {message}")


def _lines(done: release.Release) -> list[str]:
    if done.result == "nothing-new":
        if done.previous:
            return [f"Nothing was released: no change has been merged since {done.previous}."]
        return ["Nothing was released: no change has been merged yet."]
    if done.result == "exists":
        return [f"{done.tag} exists already, and was left as it is."]
    lines = [f"released {done.tag} {done.url or ''}".strip(), done.notes.rstrip()]
    if done.deployment and done.deployment.passed:
        lines.append(f"deployed {done.tag}")
    return lines
