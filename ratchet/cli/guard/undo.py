"""`ratchet undo`"""

import os
import shlex

import click

from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.guard import checkpoint_args
from ratchet.errors import RatchetError
from ratchet.files.text import count
from ratchet.undo import news, restoring

_MAX_LISTED = 40


@click.command(cls=Command, example="ratchet undo\nratchet undo --to 12 --path src/app.py")
@click.option("--turn", is_flag=True, help="Take back every call since your last prompt.")
@click.option(
    "--to",
    type=int,
    metavar="ID",
    help="Return to this checkpoint. `ratchet checkpoint list` has the IDs.",
)
@checkpoint_args.path_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@checkpoint_args.checkout_option
@json_option
def undo(
    turn: bool, to: int | None, paths: tuple[str, ...], dry_run: bool, folder: str | None
) -> None:
    """Take back the latest tool call that changed files. Run again, it goes one further back.

    A file that someone else has changed since is left alone, except with --to. The files are
    saved first, so an undo can be reversed. HEAD and git's index are never changed.
    """
    if turn and to is not None:
        raise click.UsageError("Give either --turn or --to.")
    tree = checkpoint_args.current_tree(folder)
    chosen = checkpoint_args.tree_paths(tree, folder, paths)
    with output.busy("Restoring"):
        result = restoring.restore(tree, turn=turn, to=to, paths=chosen, dry_run=dry_run)
    if not dry_run:
        news.tell_sessions(tree, result.files)
    reverse = _reverse_command(result, folder, paths)
    output.show(_lines(result, reverse), result.as_json() | {"reverse": reverse})
    if result.failed:
        raise RatchetError(
            f"{count(len(result.failed), 'path')} could not be written. "
            "Remove the cause, and run the same command again."
        )


def _reverse_command(
    result: restoring.Restoration, folder: str | None, paths: tuple[str, ...]
) -> str | None:
    if result.saved_as is None:
        return None
    words = ["ratchet", "undo", "--to", str(result.saved_as)]
    if folder is not None:
        words += ["--checkout", os.path.abspath(folder)]
    for path in paths:
        words += ["--path", path]
    return shlex.join(words)


def _lines(result: restoring.Restoration, reverse: str | None) -> list[str]:
    returned = "returned"
    took_back = "took back"
    if result.dry_run:
        returned = "would return"
        took_back = "would take back"
    lines = []
    if result.returned_to is not None:
        lines.append(f"{returned} to checkpoint {result.returned_to}")
    for step in result.steps[:_MAX_LISTED]:
        lines.append(f"{took_back} {step.id}: {checkpoint_args.describe(step)}")
    verbs = {"restored": "restore", "deleted": "delete"}
    for path, done in list(result.files.items())[:_MAX_LISTED]:
        verb = verbs[done] if result.dry_run else done
        lines.append(f"  {verb:<8}  {checkpoint_args.shown(path)}")
    if len(result.files) > _MAX_LISTED:
        lines.append(f"  and {len(result.files) - _MAX_LISTED:,} more, which --json lists")
    for word, reasons in (("left", result.left), ("failed", result.failed)):
        lines += [
            f"  {word:<8}  {checkpoint_args.shown(path)}: {why}" for path, why in reasons.items()
        ]
    if not result.files:
        lines.append("  no file to change")
    if result.head_moved:
        then = (result.head_then or "no commit")[:10]
        now = (result.head_now or "")[:10]
        lines.append(f"HEAD has moved since, from {then} to {now}. Undo leaves it where it is.")
    if reverse:
        lines.append(f"to reverse this: {reverse}")
    return lines
