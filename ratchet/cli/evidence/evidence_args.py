"""What the evidence commands share: JSON arguments, and the answer to a role that only proposes."""

import json
import os
import shlex
from typing import Any

import click

from ratchet.board.caller import Caller
from ratchet.cli.base import TextCommand, flag, text_argument
from ratchet.cli.caller import current_caller
from ratchet.errors import RatchetError, UsageError
from ratchet.evidence import ledger
from ratchet.files import inputs, text

_STDIN = "ratchet.stdin"


def json_argument(argument: str) -> object:
    """Parse a JSON argument: the literal, `@file`, or `-` for standard input."""
    source = "The argument"
    if argument.startswith("@"):
        source = argument[1:]
        if not os.path.isfile(source):
            raise UsageError(f"There is no file {source}. Check the name after the @.")
        argument = inputs.read_text(source)
    try:
        return json.loads(kept_text(argument), parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{source} is not JSON ({error}). Put it in single quotes, or pass @FILE or -."
        ) from None


def kept_text(argument: str) -> str:
    """Read a TEXT argument, remembering standard input so that the command can be printed whole."""
    value = text_argument(argument)
    if argument == "-":
        click.get_current_context().meta[_STDIN] = value
    return value


def _refuse_constant(name: str) -> Any:
    raise ValueError(f"{name} is no number")


def writing() -> ledger.LedgerTransaction:
    return ledger.writing(current_caller())


def reading() -> ledger.LedgerTransaction:
    return ledger.reading(current_caller())


def writer() -> Caller:
    """Return the caller, for a write that has work to do before its transaction."""
    caller = current_caller()
    ledger.require_writer(caller)
    return caller


class WriteCommand(TextCommand):
    """When a builder or an auditor is refused, it is given the command to hand back."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ledger.ProposeOnly as refusal:
            piped = {"-": ctx.meta.get(_STDIN, "-")}
            args = [piped.get(arg, arg) for arg in flag("args")]
            command = shlex.join(["ratchet", *map(_on_one_line, args)])
            click.echo(text.printable(command))
            raise RatchetError(f"{refusal} Give your caller the command above to run.") from None


def _on_one_line(argument: str) -> str:
    """Return an argument without its line breaks if it is JSON, which does not need them."""
    if "\n" not in argument:
        return argument
    try:
        return json.dumps(json.loads(argument), ensure_ascii=False)
    except ValueError:
        return argument
