"""`ratchet task search`"""

import click

from ratchet.board.search import find
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option, text_argument
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.files.text import one_line

_SHOWN = 20


@click.command(
    cls=Command,
    example="ratchet task search 'trailing comment'",
    # People search for flags too.
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"List at most this many. Default: {_SHOWN}.",
)
@json_option
def search(words: tuple[str, ...], limit: int | None) -> None:
    """Find tasks by their titles, bodies, notes and handoffs.

    A task must hold every word, or a word that begins with it. There is no query syntax.
    """
    if limit is None and not (flag("json") or flag("full")):
        limit = _SHOWN
    hits, total = find(current_caller(), text_argument(" ".join(words)), limit=limit)
    lines = []
    for hit in hits:
        row = task_text.row(hit.task)
        if hit.task.archived:
            row += "  (archived)"
        lines.append(row)
        if hit.kind != "title":
            lines.append(f"  {hit.kind}: {one_line(hit.excerpt)}")
    output.show(lines, [hit.as_json() for hit in hits])
    if flag("json"):
        return
    if not total:
        output.warn("No task matches.")
    elif total > len(hits):
        output.warn(f"{len(hits)} of {total:,} matches shown. Add a word, or pass --limit N.")
