"""What all commands share: an example in the help, and the flags that work anywhere on the line."""

import os
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ratchet.errors import RatchetError
from ratchet.files import inputs
from ratchet.vcs import checkout

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])

# In every command, the shell completes a parameter of one of these names as a task's id.
_TASK_PARAMETERS = ("task_id", "parent", "after", "remove_after")
_LONGEST_SUMMARY = 200


def flag(name: str) -> Any:
    """Return the value of `--json`, `--full` or `--session`, or the command line's `args`."""
    return click.get_current_context().meta.get(f"ratchet.{name}")


def _remember_flag(ctx: click.Context, param: click.Parameter, value: object) -> None:
    if param.name == "session" and isinstance(value, str):
        value = _session_id(value)
    if value or value == "":
        ctx.meta[f"ratchet.{param.name}"] = value


def _session_id(typed: str) -> str:
    """Return the id of the session that `--session` names."""
    from ratchet import store
    from ratchet.board import names

    if not (names.could_be_name(typed) and store.exists()):
        return typed
    with store.reading() as db:
        return names.resolve(db, typed)


def json_option(function: F) -> F:
    """Offer `--json`, which `output.show` obeys."""
    option = click.option(
        "--json", is_flag=True, expose_value=False, callback=_remember_flag, help="Print JSON."
    )
    return option(function)


class _TaskId(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> "list[CompletionItem]":
        from ratchet.cli.task_completion import task_ids

        archived = ctx.command.name == "restore"
        return task_ids(incomplete, lambda: recognised(current_repo()).main, archived=archived)


class Command(click.Command):
    def __init__(self, *args: Any, example: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.example = example
        for param in self.params:
            if param.name in _TASK_PARAMETERS:
                param.type = _TaskId()
        shared: dict[str, Any] = {"expose_value": False, "callback": _remember_flag, "hidden": True}
        self.params += [
            click.Option(["--session"], **shared),
            click.Option(["--full"], is_flag=True, **shared),
        ]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for line in self.example.splitlines():
                formatter.write(f"  {line}\n")


class TextCommand(Command):
    """A command whose arguments are prose, which may begin with a dash: `- ported the lexer`.

    An argument with a space in its name is text. A misspelt flag is still an error.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the arguments, moving prose behind `--` if any of it begins with a dash."""
        valued = {
            name
            for param in self.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }
        options: list[str] = []
        texts: list[str] = []
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                texts += rest
            elif arg in valued:
                options += [arg, *islice(rest, 1)]
            elif arg[:2] in valued or _could_be_option(arg):
                options.append(arg)
            else:
                texts.append(arg)
        if any(text.startswith("-") and text != "-" for text in texts):
            args = [*options, "--", *texts]
        return super().parse_args(ctx, args)


def _could_be_option(arg: str) -> bool:
    return arg.startswith("-") and arg != "-" and len(arg.partition("=")[0].split()) == 1


class Group(Command, click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use, not of the alphabet.

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each command with its whole first sentence, which click would cut to one line."""
        rows = []
        for name in self.list_commands(ctx):
            command = self.get_command(ctx, name)
            if command and not command.hidden:
                rows.append((name, command.get_short_help_str(limit=_LONGEST_SUMMARY)))
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta.setdefault("ratchet.args", list(args))
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and self.get_command(ctx, args[0]) is None:
            ctx.fail(f"No such command {args[0]!r}. {self.advice(ctx, args[0])}")
        return super().resolve_command(ctx, args)

    def advice(self, ctx: click.Context, typed: str) -> str:
        """Suggest the command that the user may have meant, if one is close enough."""
        import difflib

        names = self.list_commands(ctx)
        like = difflib.get_close_matches(typed, names, n=1, cutoff=0.75)
        like += [name for name in names if typed and name.startswith(typed)]
        if not like:
            return ""
        return f"Did you mean {like[0]!r}?"


def current_checkout(folder: str = ".") -> checkout.Checkout:
    """Return the checkout that the command runs in."""
    found = checkout.find(folder)
    if found is None:
        raise RatchetError(
            f"{os.path.abspath(folder)} is not in a git repo. Go to one, or run `git init`."
        )
    return found


def current_repo() -> checkout.Checkout:
    """Return the checkout whose rules and board apply here, found as the hooks find it."""
    return checkout.governing(".") or current_checkout()


def recognised(repo: checkout.Checkout) -> checkout.Checkout:
    """Return the checkout, once its repo's records are filed under its present path."""
    from ratchet.board import caller

    caller.recognise_repo(repo)
    caller.note_root_commit(repo)
    return repo


def text_argument(value: str) -> str:
    """Return a TEXT argument's text, which is read from standard input if it is `-`."""
    if value == "-":
        return inputs.stdin_text().strip("\n")
    return value


def text_arguments(*values: str) -> list[str]:
    require_one_stdin(*values)
    return [text_argument(value) for value in values]


def require_one_stdin(*values: str | None) -> None:
    if values.count("-") > 1:
        raise click.UsageError(
            "Only one text can be -, which reads standard input. Type the others out."
        )
