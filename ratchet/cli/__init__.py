"""The command line's entry: a table of lazily loaded commands, and the one error handler."""

import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from ratchet import __version__, home
from ratchet.cli.base import Group
from ratchet.errors import RatchetError
from ratchet.files.text import one_line

EXIT_BUG = 70
EXIT_INTERRUPTED = 130
_LONGEST_ERROR = 2000

# Each command is the attribute of its own name, in the module of its own name, in its section's
# package. The summaries stand here so that `--help` imports none of them.
SECTIONS = {
    "Guard": {
        "guardrails": "Try, list and switch the rules for agents' tool calls.",
        "undo": "Take back what a tool call did to your files.",
    },
    "Board": {
        "inbox": "List what needs you, most urgent first.",
        "task": "Create, claim, check and hand off tasks.",
        "board": "Draw the tasks in columns.",
        "status": "Show where this repo's work stands.",
        "ui": "Open the inbox, board and reviews in a browser.",
        "session": "See which agent sessions are at work.",
    },
    "Insight": {
        "map": "Write a one-page map of the repo for newcomers.",
        "usage": "Show what each task, role and model cost in tokens.",
        "pdf": "Save a PDF's text to a file, with OCR if need be.",
    },
    "Evidence": {
        "receipt": "Sum up the objective, proof and defects on one page.",
        "state": "Record the objective, decisions and open questions.",
    },
    "Loops": {
        "torque": "Have an agent improve the code in small tested steps.",
        "lever": "Have an agent improve one file against a score.",
    },
    "Delivery": {
        "plan": "Turn plan files into work items.",
        "deliver": "Take planned items from the queue to merged.",
        "gates": "Run the checks in GATES.md that a change must pass.",
        "herd": "Run unattended agents, one for each planned item.",
    },
    "Set-up": {
        "init": "Turn on the guard and the task board in this repo.",
        "demo": "Watch it all work in a throwaway repo.",
        "install": "Add ratchet to a coding agent, or to your PATH.",
        "doctor": "Check the set-up, and say how to fix what is wrong.",
    },
}
# Listed by name alone, so that the help fits one screen.
ALSO = {
    "Guard": ["checkpoint"],
    "Evidence": [
        "evolve",
        "artifact",
        "retract",
        "defect",
        "ledger",
        "compile",
        "score",
        "snapshot",
        "git",
        "export",
        "mcp",
    ],
    "Loops": ["scan", "log", "tighten", "report", "simulate"],
    "Set-up": ["config", "repo", "db", "gc", "completion", "statusline"],
}
# Their commands must see what the session hooks could not record at once.
_SECTIONS_ON_THE_BOARD = ("Board", "Delivery")
# These answer at the top level too, unlisted.
_LEVER_COMMANDS = ("start", "watch", "diff", "show", "checkout", "pause", "resume", "learnings")


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in (*SECTIONS.values(), *ALSO.values()) for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _LEVER_COMMANDS:
            from ratchet.cli.loops.lever import lever

            return lever.commands[cmd_name]
        for title, commands in SECTIONS.items():
            if cmd_name in commands or cmd_name in ALSO.get(title, []):
                if title in _SECTIONS_ON_THE_BOARD and not ctx.resilient_parsing:
                    _record_deferred_hooks()
                package = title.lower().replace("-", "")
                module = import_module(f"{__name__}.{package}.{cmd_name}")
                command: click.Command = getattr(module, cmd_name)
                return command
        return None

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                result = super().invoke(ctx)
            finally:
                _show_store_notice()
            sys.stdout.flush()
            return result
        except BrokenPipeError:
            # The reader has all that it wants. click would exit 1, and Python complain at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for title, commands in SECTIONS.items():
            heading = title
            for name, summary in commands.items():
                rows.append((f"{heading:<9} {name}", summary))
                heading = ""
            if title in ALSO:
                rows.append(("", f"More commands: {' '.join(ALSO[title])}"))
        with formatter.section("Commands"):
            formatter.write_dl(rows)


@click.group(
    "ratchet",
    cls=_Root,
    example="ratchet task new 'Port the parser' -c 'tests green' --ready",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="ratchet %(version)s")
def root() -> None:
    """Guard a coding agent's tool calls, and track its tasks until they are done."""


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        reconfigure = getattr(stream, "reconfigure", None)
        if reconfigure:
            reconfigure(encoding="utf-8", errors="replace")
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # `run` has reported it. Python would try the unwritten rest again, and complain too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Spares the collections at exit, which take a tenth of a quick command's time.
    sys.exit(code)


def run(args: list[str]) -> int:
    """Run a command line and return its exit code. Every failure becomes one line on stderr."""
    try:
        code = root.main(args, prog_name="ratchet", standalone_mode=False)
        if isinstance(code, int):
            return code
        return 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ratchet"
        return _fail(
            f"{_sentence(error.format_message())} See `{command} --help`.", error.exit_code
        )
    except RatchetError as error:
        for line in error.detail.splitlines():
            click.echo(f"  | {one_line(line, 500)}", err=True)
        return _fail(str(error), error.exit_code)
    except (KeyboardInterrupt, click.Abort):
        return _fail("Interrupted.", EXIT_INTERRUPTED)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and _folder_is_gone():
            return _fail("The current folder has been removed. Go to one that exists.", 1)
        message = f"{error.strerror or error}. Fix that and run the command again."
        if error.filename:
            message = f"{error.filename}: {message}"
        if home.is_refusal(error):
            message += f" {home.sandbox_advice()}"
        return _fail(message, 1)
    except Exception as error:
        from ratchet import errorlog

        errorlog.record("command", error)
        return _fail(f"A bug in ratchet: {error!r}. Report it with {errorlog.path()}.", EXIT_BUG)


def _record_deferred_hooks() -> None:
    if home.names("deferred"):  # Spares the import.
        from ratchet.board import deferred

        deferred.catch_up()


def _show_store_notice() -> None:
    notice = home.take_notice()
    if notice:
        click.echo(f"ratchet: {one_line(notice)}", err=True)


def _sentence(message: str) -> str:
    """Return one of click's messages on one line, ending in a full stop."""
    line = " ".join(message.split())
    if line.startswith("Got unexpected extra argument"):
        return f"{line}. Put text that has spaces in quotes."
    if line.rstrip(")").endswith((".", "?")):
        return line
    return f"{line}."


def _folder_is_gone() -> bool:
    try:
        os.getcwd()
    except FileNotFoundError:
        return True
    return False


def _fail(message: str, code: int) -> int:
    line = one_line(message)
    if len(line) > _LONGEST_ERROR:  # The next step is at the end, so the middle goes.
        line = f"{line[: _LONGEST_ERROR // 2]}…{line[1 - _LONGEST_ERROR // 2 :]}"
    click.echo(f"ratchet: {line}", err=True)
    return code
