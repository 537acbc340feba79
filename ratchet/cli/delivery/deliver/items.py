"""The item commands. Each prints one JSON line with a `result`, also when it fails."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ratchet import fast_startup
from ratchet.cli import output
from ratchet.cli.base import Command, text_argument
from ratchet.cli.delivery.deliver import current_backend
from ratchet.delivery import arguments, claims
from ratchet.delivery.backend import Backend, NoSuchItem
from ratchet.delivery.refusal import Refusal
from ratchet.errors import RatchetError, UsageError
from ratchet.files import inputs


class _ItemCommand(Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Other commands print JSON only when asked, so callers may well ask.
        self.params.append(click.Option(["--json"], is_flag=True, expose_value=False, hidden=True))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failure_as_json():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _failure_as_json():
            _print(super().invoke(ctx))


@contextmanager
def _failure_as_json() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        _print({**refusal.facts, "result": refusal.result, "error": str(refusal)})
        raise
    except NoSuchItem as error:
        _print({"result": "invalid", "error": str(error)})
        raise UsageError(str(error)) from None
    except click.UsageError as error:
        _print({"result": "invalid", "error": error.format_message()})
        raise
    except (RatchetError, OSError) as error:
        result = "invalid" if isinstance(error, UsageError) else "error"
        _print({"result": result, "error": str(error)})
        raise


def _print(result: object) -> None:
    click.echo(fast_startup.dumps(result))


_issue_option = click.option(
    "--issue",
    "number",
    required=True,
    metavar="N",
    callback=lambda ctx, param, typed: arguments.item_number(typed),
    help="An issue's number, or a task's id.",
)


@click.command("next", cls=_ItemCommand, example="ratchet deliver next")
@click.option(
    "--owner",
    metavar="ID",
    help="Offer work that was sent back only if it was started under this name.",
)
@click.option("--watch", is_flag=True, help="Keep polling, and report merges and reviews.")
@click.option(
    "--interval",
    default=15.0,
    metavar="SECONDS",
    help="With --watch: how long to wait between polls. Default: 15.",
)
def next_command(owner: str | None, watch: bool, interval: float) -> dict[str, Any]:
    """Name the item to work on: one that was sent back, or else the most urgent."""
    from ratchet.delivery import pick

    if not (math.isfinite(interval) and 0 < interval <= 86400):
        raise UsageError("--interval is out of range. Give seconds, above 0 and up to a day.")
    if owner is not None:
        owner = arguments.name(owner, "owner")
    if watch:
        _watch(current_backend(), interval)
    return pick.next_item(current_backend(), owner)


def _watch(backend: Backend, interval: float) -> None:
    from ratchet.delivery.watch import Watcher

    watcher = Watcher(backend)
    while True:
        try:
            for event in watcher.poll():
                _print(event)
        except RatchetError as error:
            output.warn(f"ratchet: {error}")
        time.sleep(interval)


@click.command("start", cls=_ItemCommand, example="ratchet deliver start --issue 42 --owner laptop")
@_issue_option
@click.option(
    "--owner",
    required=True,
    metavar="ID",
    help="Any name for yourself. Give the same one to resume the item.",
)
def start_command(number: int, owner: str) -> dict[str, Any]:
    """Claim a ready item, or resume your own, in its worktree."""
    owner = arguments.name(owner, "owner")
    return claims.start(current_backend(), number, owner)


@click.command("heartbeat", cls=_ItemCommand, example="ratchet deliver heartbeat --issue 42")
@_issue_option
def heartbeat_command(number: int) -> dict[str, Any]:
    """Say that you are still at work, so that `sweep` leaves your item alone."""
    return claims.heartbeat(current_backend(), number)


@click.command(
    "requeue",
    cls=_ItemCommand,
    example="ratchet deliver requeue --issue 42 --gate tests --reason 'test_empty still fails'",
)
@_issue_option
@click.option("--reason", required=True, metavar="TEXT", help="What the next worker should know.")
@click.option("--gate", metavar="NAME", help="The check in GATES.md that kept failing.")
@click.option(
    "--owner",
    metavar="ID",
    help="The name that you gave to `start`. Refuse if someone else now has the item.",
)
def requeue_command(
    number: int, reason: str, gate: str | None, owner: str | None
) -> dict[str, Any]:
    """Give an item back, with the reason. Its work is kept."""
    reason = arguments.reason(text_argument(reason))
    if gate is not None:
        gate = arguments.name(gate, "gate")
    if owner is not None:
        owner = arguments.name(owner, "owner")
    return claims.requeue(current_backend(), number, reason=reason, gate=gate, owner=owner)


@click.command(
    "submit",
    cls=_ItemCommand,
    example="echo 'Closes #42' | ratchet deliver submit --issue 42 --body-file -",
)
@_issue_option
@click.option(
    "--body-file",
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="The description, whose first line is `Closes #N`; - reads standard input.",
)
def submit_command(number: int, body_file: str) -> dict[str, Any]:
    """Merge main in, run the checks in GATES.md, and offer the work for review."""
    from ratchet.delivery.submit import submit

    body = _read_body(body_file)
    return submit(current_backend(), number, body)


def _read_body(path: str) -> str:
    if path == "-":
        return text_argument(path)
    return inputs.read_text(path)
