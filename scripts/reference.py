"""Write docs/commands.md from the command line's own help.

.venv/bin/python -m scripts.reference
"""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from ratchet import cli
from ratchet.cli.loops.evolve_loop import evolve_loop

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
_HEAD = """\
# Commands

<!-- Generated from the help texts: run `python -m scripts.reference`. -->

`--help` on any command adds an example. Every command also takes `--session ID`, to act as that
session, and `--full`, to lift the limit of 60 lines that output has in an agent's session.
"""


def page() -> str:
    root = click.Context(cli.root, info_name="ratchet")
    lines = [_HEAD]
    for title, commands in cli.SECTIONS.items():
        lines += [f"## {title}", ""]
        for name in (*commands, *cli.ALSO.get(title, ())):
            lines += _entries(root, cli.root, name)
        lines.append("")
    return "\n".join(lines).rstrip() + "\n"


def _entries(parent: click.Context, group: click.Group, name: str) -> Iterator[str]:
    command = group.get_command(parent, name)
    if command is None or command.hidden:
        return
    context = click.Context(command, parent, info_name=name)
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield from _entry(context, command)
    if name == "evolve":  # Its loop has no name of its own.
        yield from _entry(click.Context(evolve_loop, parent, info_name=name), evolve_loop)
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _entries(context, command, child)


def _entry(context: click.Context, command: click.Command) -> Iterator[str]:
    operands = [piece for param in command.params for piece in param.get_usage_pieces(context)]
    options = (param for param in command.params if isinstance(param, click.Option))
    records = [record for option in options if (record := option.get_help_record(context))]
    flags = [f"[{flag}]" for flag, _ in records if flag == "--json"]
    summary = inspect.cleandoc(command.help or "").partition("\n\n")[0]
    yield f"- **`{' '.join([context.command_path, *operands, *flags])}`** {_plain(summary)}"
    for flag, meaning in records:
        if flag != "--json":
            yield f"  - `{flag}` {_plain(meaning)}".rstrip()


def _plain(text: str) -> str:
    return " ".join(text.split())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
