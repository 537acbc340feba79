"""`ratchet inbox`"""

import os
import shlex

import click

from ratchet.board import herd_lock, repos
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.reminders import excerpt
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.caller import current_caller
from ratchet.files.text import one_line
from ratchet.vcs import checkout
from ratchet.views import inbox as inbox_view
from ratchet.views.inbox import InboxItem

_TITLE_WIDTH = 100
_TEXT_WIDTH = 400
_INDENT = " " * 17


@click.command(cls=Command, example="ratchet inbox --all-repos")
@click.option("--all-repos", is_flag=True, help="List the items of every repo on this machine.")
@json_option
def inbox(all_repos: bool) -> None:
    """List what needs you, most urgent first, each with its age and a command.

    That includes agents' questions, work to review or to merge, and calls that the guard blocked.
    """
    if all_repos:
        items = inbox_view.read_all()
        paths = [each.path for each in repos.listing() if each.present]
    else:
        caller = current_caller()
        items = inbox_view.read(caller)
        paths = [caller.repo]
    lines = [line for item in items for line in _lines(item, all_repos)] or ["Nothing needs you."]
    for path in paths:
        lines += _herd_lines(path, all_repos)
    output.show(lines, [item.as_json() for item in items])


def _herd_lines(repo: str, with_repo: bool) -> list[str]:
    found = checkout.find(repo)
    if found is None or not herd_lock.is_running(found):
        return []
    from ratchet.views import herd  # It loads much of delivery, so only a running herd pays.

    state = herd.read(Caller(found, TERMINAL))
    headline = f"{state.headline} {state.spend_line}"
    if with_repo:
        headline = f"{one_line(os.path.basename(repo))}: {headline}"
    return ["", headline, *state.wait_lines]


def _lines(item: InboxItem, with_repo: bool) -> list[str]:
    subject = [item.task or item.ref, excerpt(item.title or "", _TITLE_WIDTH)]
    command = item.command
    if with_repo:
        subject.insert(0, os.path.basename(item.repo))
        command = f"cd {shlex.quote(item.repo)} && {command}"
    parts = ["  ".join(filter(None, subject))]
    if item.text != item.title:
        parts.append(excerpt(item.text, _TEXT_WIDTH))
    first, *rest = [one_line(part) for part in (*parts, f"$ {command}") if part]
    head = f"{item.kind:<10} {inbox_view.age(item.at):>4}  {first}"
    return [head, *(_INDENT + line for line in rest)]
