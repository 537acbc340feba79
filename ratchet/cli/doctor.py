"""`ratchet doctor`."""

import click

from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.setup.doctor import examine
from ratchet.text import one_line


@click.command(cls=Command, example="ratchet doctor")
@json_option
@click.pass_context
def doctor(context: click.Context) -> None:
    """Check the set-up, and say how to fix what is wrong.

    It looks at Python, each host's hooks, the config, the database, logged errors and PATH.
    Exits 1 if a check fails; a warning does not count.
    """
    findings = examine()
    rows: list[tuple[str, str, str]] = []
    for found in findings:
        rows.append((found.status, found.check, one_line(found.detail)))
        if found.fix:
            rows.append(("", "", f"fix: {one_line(found.fix)}"))
    is_well = all(found.status != "fail" for found in findings)
    checks = [found._asdict() for found in findings]
    output.show(output.table(rows), {"ok": is_well, "checks": checks})
    context.exit(0 if is_well else 1)
