"""`ratchet task import`"""

from collections import Counter

import click

from ratchet.board.importing import arrival
from ratchet.board.importing.formats import FORMATS, JSON_LINES
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.files import text

_BACKLOG_ADVICE = (
    "Agents pick only ready tasks. To offer them one from the backlog, run "
    "`ratchet task status ID ready`. To prepare them all for a herd, run `ratchet plan adopt`."
)


@click.command(
    "import",
    cls=Command,
    example="ratchet task import .beads/issues.jsonl --dry-run\nratchet task import plan.jsonl",
)
@click.argument("path", type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--from",
    "format_name",
    type=click.Choice(list(FORMATS)),
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}. Without it, the format is recognised.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be imported.")
@json_option
def import_tasks(path: str, format_name: str | None, dry_run: bool) -> None:
    """Add tasks from another tracker or from JSON Lines: all, or none.

    PATH is a file, a folder to look in, or - for standard input. It may hold the tasks of Beads,
    Backlog.md or Task Master, Markdown checkboxes, or the JSON of `gh issue list` or `ratchet task
    list`. A second import of these adds only what is new. Only the owner may import done tasks or
    ticked items.

    In JSON Lines, each line is an object with a title, and optionally body, priority, tags,
    checklist, status (backlog or ready), id, parent and after.
    """
    result = arrival.import_path(current_caller(), path, format_name, dry_run=dry_run)
    lines = [task_text.headline(task) for task in result.created]
    is_plain = result.format == JSON_LINES
    if dry_run or not is_plain:
        lines.insert(0, _summary(result, dry_run))
    output.show(lines, result.as_json())
    if is_plain or not flag("json"):
        for warning in result.warnings:
            output.warn(warning)
    has_backlog = any(task.status == "backlog" for task in result.created)
    if has_backlog and not (dry_run or is_plain or flag("json")):
        output.warn(_BACKLOG_ADVICE)


def _summary(result: arrival.ImportResult, dry_run: bool) -> str:
    verb = "Would import" if dry_run else "Imported"
    line = f"{verb} {text.count(len(result.created), 'task')} from {result.format}"
    statuses = Counter(task.status for task in result.created)
    if statuses:
        line += ": " + ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    if result.skipped:
        line += f". Skipped {result.skipped:,} that the board has already"
    return line + "."
