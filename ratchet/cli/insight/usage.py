"""`ratchet usage`."""

from collections.abc import Iterable, Sequence

import click

from ratchet import clock, config, store
from ratchet.board.caller import recognise_repo
from ratchet.cli import output
from ratchet.cli.base import Command, current_repo, json_option
from ratchet.cli.caller import current_caller
from ratchet.cli.insight import usage_text
from ratchet.usage import ledger, reports, task
from ratchet.usage.rates import Rates
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens

_DEFAULT_WINDOW = "7d"


@click.command(
    cls=Command,
    example="ratchet usage\nratchet usage T-0001 --note\nratchet usage --by role --since 30d",
)
@click.argument("task_id", metavar="[ID]", required=False)
@click.option("--by", type=click.Choice(reports.GROUPINGS), help="Group the totals by this.")
@click.option(
    "--since",
    metavar="WINDOW",
    help="How far back to look, such as 30d or a date. Default: 7d; with an ID, all time.",
)
@click.option("--all-repos", is_flag=True, help="Count every repo, not only this one.")
@click.option("--note", is_flag=True, help="Add the task's summary to it as a note.")
@json_option
def usage(
    task_id: str | None, by: str | None, since: str | None, all_repos: bool, note: bool
) -> None:
    """Show what each task, role and model cost, from Claude Code's and Codex's transcripts.

    With a task's ID, it shows that task in detail.
    """
    if task_id is None and note:
        raise click.UsageError("--note needs a task's ID.")
    if task_id is not None and by:
        raise click.UsageError("Give an ID or --by, not both.")
    repo = root = None
    if not all_repos:
        repo = current_repo()
        root = repo.main
    if repo and store.exists():
        recognise_repo(repo)
    settings = config.read(root)
    for problem in settings.problems_in("usage"):
        output.warn(f"ratchet: {problem}")
    rates = Rates(settings.usage.weights, _list_price)

    if task_id is None:
        if since is None:
            since = _DEFAULT_WINDOW
        start = clock.since(since)
        spent = ledger.of_window(repo, start, _progress)
        report = reports.grouped_by(by or "task", spent, rates)
        lines = usage_text.window(report, by, start)
    else:
        task_id = task.find(task_id, repo)
        start = 0
        if since is not None:
            start = clock.since(since)
        spent = ledger.of_holders(task_id, start, _progress)
        report = reports.one_task(task_id, spent, rates)
        lines = usage_text.one_task(report)
        if note:
            task.note(current_caller(), task_id, usage_text.summary(report))
            lines.append(f"{task_id} note recorded")
    output.show(lines + usage_text.damage(spent.damage), report)


def _list_price(model: str, used: Tokens) -> Spend:
    from ratchet.worker import prices  # Most reports find their prices in the cache.

    return prices.of_total(model, used, {})


def _progress(files: Sequence[str]) -> Iterable[str]:
    return output.progress(files, "Reading transcripts")
