"""`ratchet task diff`"""

import sys
from collections.abc import Iterator

import click

from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.files.text import count, one_line, printable
from ratchet.views import diff as diff_view
from ratchet.views import task as task_view
from ratchet.views.file_diffs import FileDiff

_SIGNS = {"context": " ", "added": "+", "removed": "-"}
_COLOURS = {"added": "green", "removed": "red"}
# A line's text, and its colour on a terminal.
_Row = tuple[str, str | None]


@click.command(
    cls=Command, example="ratchet task diff T-0001\nratchet task diff T-0001 --since-review --stat"
)
@click.argument("task_id", metavar="ID")
@click.option("--stat", is_flag=True, help="List the changed files, without their lines.")
@click.option("--since-review", is_flag=True, help="Only what changed after the last review.")
@json_option
def diff(task_id: str, stat: bool, since_review: bool) -> None:
    """Show what the work on a task has changed, untracked files included."""
    caller = current_caller()
    change = diff_view.read(caller, task_id, since_review=since_review)
    view = task_view.read(caller, task_id)
    checks = diff_view.check_states(caller, change)
    if flag("json"):
        data = view.as_json(keep_empty_proofs=True) | change.as_json(with_hunks=not stat)
        output.show([], data | {"checks": [check._asdict() for check in checks]})
        return

    header = task_text.summary(view)
    header += [one_line(f"check {each.name} ({each.state}): {each.command}") for each in checks]
    rows: list[_Row] = [(line, None) for line in [*header, "", *_stat(change, since_review)]]
    if not stat:
        for file in change.files:
            rows += _patch(file)
    if not (sys.stdout.isatty() and sys.stdin.isatty()):
        output.show(text for text, _ in rows)
        return
    coloured = [click.style(printable(text), fg=colour) for text, colour in rows]
    output.page(coloured)


def _stat(change: diff_view.TaskDiff, since_review: bool) -> list[str]:
    if change.base is None:
        return [f"{change.task.id} has no change: it was never claimed, or its files are gone."]
    total = f"{count(len(change.files), 'file')} changed"
    if since_review:
        total += f" since the review of {change.reviewed_at}"
    total += f", +{change.added} -{change.removed}"
    rows = [
        (f"  {file.status}", _name(file), f"+{file.added} -{file.removed}", file.note)
        for file in change.files
    ]
    return [f"{total} · tree {change.tree}", *output.table(rows)]


def _name(file: FileDiff) -> str:
    if file.old_path != file.path:
        return f"{file.old_path} → {file.path}"
    return file.path


def _patch(file: FileDiff) -> Iterator[_Row]:
    if not file.hunks:
        return
    yield "", None
    old = "/dev/null" if file.status == "added" else f"a/{file.old_path}"
    new = "/dev/null" if file.status == "deleted" else f"b/{file.path}"
    yield f"--- {old}", "yellow"
    yield f"+++ {new}", "yellow"
    for hunk in file.hunks:
        yield hunk.header, "cyan"
        for line in hunk.lines:
            yield _SIGNS[line.kind] + line.text, _COLOURS.get(line.kind)
            if line.no_newline:
                yield "\\ No newline at end of file", None
