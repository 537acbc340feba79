"""Which run a command is about: the one that it names, or else the latest that kept something."""

import click

from ratchet.cli import output
from ratchet.errors import RatchetError
from ratchet.loops import runs
from ratchet.loops.runs import Run

run_argument = click.argument("run_id", metavar="[RUN]", required=False)


def torque_run(repo: str, session: str, run_id: str | None, *, dry_too: bool = True) -> Run | None:
    """Return the torque run to act on, and say so if a later one was passed over."""
    if run_id is not None:
        run = runs.named(repo, session, run_id)
        if run.loop != "torque":
            raise RatchetError(f"{run.id} is not a torque run. See `ratchet log {run.id}`.")
        return run

    def is_wanted(run: Run) -> bool:
        return dry_too or not run.settings["dry_run"]

    latest = runs.latest(repo, session, loop="torque", where=is_wanted)
    if latest is None or latest.kept or latest.state == "running":
        return latest
    earlier = runs.latest_that_kept(repo, session, loop="torque", where=is_wanted)
    if earlier is None:
        return latest
    output.warn(f"ratchet: {latest.id} kept nothing, so this is about {earlier.id}.")
    return earlier
