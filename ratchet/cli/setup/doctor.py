"""`ratchet doctor`."""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.files.text import one_line
from ratchet.setup.doctor import examine


@click.group(
    cls=Group, invoke_without_command=True, subcommand_metavar="[COMMAND]", example="ratchet doctor"
)
@json_option
@click.pass_context
def doctor(context: click.Context) -> None:
    """Check the set-up, and say how to fix what is wrong.

    It looks at Python, each agent's hooks, the config, the database, logged errors and PATH.
    Exits 1 if a check fails; a warning does not count.
    """
    if context.invoked_subcommand:
        return
    findings = examine()
    rows: list[tuple[str, str, str]] = []
    for found in findings:
        rows.append((found.status, found.check, one_line(found.detail)))
        if found.fix:
            rows.append(("", "", f"fix: {one_line(found.fix)}"))
    is_well = all(found.status != "fail" for found in findings)
    checks = [found._asdict() for found in findings]
    output.show(output.table(rows), {"ok": is_well, "checks": checks})
    if not is_well:
        context.exit(1)


@doctor.command("cold-start", example="ratchet doctor cold-start")
@json_option
@click.pass_context
def cold_start(context: click.Context) -> None:
    """Check that `ratchet receipt` would not mislead a newcomer.

    .ratchet/cold-start.json can add checks on files. Exits 1 if a check fails.
    """
    from ratchet.cli.evidence.evidence_args import reading
    from ratchet.evidence.cold_start import scan

    with reading() as ledger:
        found = scan(ledger)
    rows = [(each["status"], one_line(each["check"]), each["detail"]) for each in found["checks"]]
    output.show(output.table(rows), found)
    if not found["ok"]:
        context.exit(1)
