"""`ratchet map …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, current_checkout, flag, json_option, text_argument
from ratchet.files import text
from ratchet.repomap import architecture, freshness, notes, page, wiring
from ratchet.repomap.survey import Survey


@click.group(
    cls=Group,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    example="ratchet map --wire",
)
@click.option(
    "--wire", is_flag=True, help="Also have git ignore .ratchet/, and have CLAUDE.md load the map."
)
@click.option(
    "--missing",
    is_flag=True,
    help="Only list the source files that no opening comment or note describes.",
)
@click.option(
    "--memory",
    is_flag=True,
    help="Instead, write the outline memory/ARCHITECTURE.md for `ratchet deliver`.",
)
@json_option
@click.pass_context
def map(ctx: click.Context, wire: bool, missing: bool, memory: bool) -> None:
    """Write .ratchet/map.md: the check command, layout, tests and docs of a repo, in 150 lines."""
    if wire + missing + memory + bool(ctx.invoked_subcommand) > 1:
        ctx.fail("Give only one of --wire, --missing, --memory and a command.")
    if missing:
        _list_missing()
    elif memory:
        _write_memory()
    elif not ctx.invoked_subcommand:
        _write(wire)


@map.command(example="ratchet map status")
@json_option
def status() -> None:
    """Say whether the map describes the commit that is checked out."""
    found = freshness.check(current_checkout())
    output.show(found.line, found._asdict())


@map.command(example="ratchet map note src/dates.py 'Parses ISO 8601 dates.'")
@click.argument("path")
@click.argument("sentence")
@json_option
def note(path: str, sentence: str) -> None:
    """Describe the file at PATH in the map, in one SENTENCE of up to 120 characters."""
    checkout = current_checkout()
    survey = Survey(checkout)
    path = survey.locate(path)
    notes.store(checkout, path, text_argument(sentence))
    output.show(f"noted {text.one_line(path)}", {"path": path})
    header = survey.header(path)
    if header:
        output.warn(f"The map shows the file's own header instead: {header}")


def _write(wire: bool) -> None:
    checkout = current_checkout()
    wires = {}
    if wire:
        wires = wiring.unwired(checkout.root)
    with output.busy("Mapping"):
        survey = Survey(checkout)
        path, length = page.write(survey)
    lines = [f"wrote {text.one_line(path)} ({length} lines)"]
    for file, line in wires.items():
        wiring.wire(file, line)
        lines.append(f"added {line} to {file.name}")
    if wire and not wires:
        lines.append("already wired: git ignores .ratchet/, and CLAUDE.md loads the map")
    output.show(lines, {"path": path, "lines": length, "wired": [file.name for file in wires]})
    _warn_of_gaps(survey)


def _write_memory() -> None:
    with output.busy("Mapping"):
        survey = Survey(current_checkout())
        path, changed = architecture.write(survey)
    name = text.one_line(path)
    said = f"wrote {name}" if changed else f"{name} is current"
    output.show(said, {"path": path, "changed": changed})
    _warn_of_gaps(survey)


def _list_missing() -> None:
    with output.busy("Reading headers"):
        survey = Survey(current_checkout())
        paths = survey.missing()
    output.show([text.one_line(path) for path in paths], paths)
    _warn_of_gaps(survey)
    if survey.tree.files and not paths and not flag("json"):
        output.warn("Every source file has a header or a note.")


def _warn_of_gaps(survey: Survey) -> None:
    for problem in survey.settings.problems:
        output.warn(f"config: {problem}")
    if not survey.tree.files:
        output.warn("Git tracks no files here. `git add` them, and run the command again.")
