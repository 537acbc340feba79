"""`ratchet report`."""

import os
from pathlib import Path

import click

from ratchet.board.caller import TERMINAL
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout, json_option, recognised
from ratchet.cli.loops.run_choice import run_argument, torque_run
from ratchet.errors import RatchetError
from ratchet.files import marks
from ratchet.files.text import one_line
from ratchet.loops import own_files
from ratchet.loops.report import page, summary
from ratchet.runtime import extras

_NAME = "report"


@click.command(cls=Command, example="ratchet report\nratchet report R-0002")
@run_argument
@json_option
def report(run_id: str | None) -> None:
    """Write a torque run's report into docs/, as Markdown and as a PDF.

    RUN is a run's id, such as R-0002. By default it is the latest run that kept a change.
    """
    here = recognised(current_checkout())
    run = torque_run(here.main, TERMINAL, run_id)
    if run is None:
        raise RatchetError("There is no run to report on. Start one with `ratchet torque`.")
    markdown_path, pdf_path = (
        Path(here.root, "docs", f"{run.name}-ratchet-report.{ending}") for ending in ("md", "pdf")
    )
    own_files.require_ours(pdf_path, _NAME)
    summed_up = summary.build(run)
    own_files.write_markdown(markdown_path, _NAME, page.lines(summed_up))
    written = {"markdown": markdown_path, "pdf": _write_pdf(pdf_path, summed_up)}
    output.show(
        [f"{kind}: {os.path.relpath(path)}" for kind, path in written.items() if path],
        {kind: path and str(path) for kind, path in written.items()},
    )


def _write_pdf(path: Path, summed_up: summary.TorqueSummary) -> Path | None:
    try:
        extras.require("pdf", announce=output.warn)
    except RatchetError as error:
        state = "No PDF was written"
        if path.exists():
            state = "The PDF there is an earlier one"
        output.warn(f"ratchet: {state}. {one_line(str(error))}")
        return None
    from ratchet.loops.report import pdf

    own_files.write(path, _NAME, pdf.render(summed_up, creator=marks.signature(_NAME)))
    return path
