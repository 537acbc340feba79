"""`ratchet report`."""

import os
from pathlib import Path

import click

from ratchet.board.caller import TERMINAL
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout
from ratchet.errors import RatchetError
from ratchet.loops import own_files, runs
from ratchet.loops.report import page, summary
from ratchet.runtime import extras
from ratchet.text import one_line

_NAME = "report"


@click.command(cls=Command, example="ratchet report")
def report() -> None:
    """Write the latest torque run's report into docs/, as Markdown and as a PDF."""
    here = current_checkout()
    run = runs.latest(here.main, TERMINAL, loop="torque")
    if run is None:
        raise RatchetError("There is no run to report on. Start one with `ratchet torque`.")
    markdown_path, pdf_path = (
        Path(here.root, "docs", f"{run.name}-ratchet-report.{ending}") for ending in ("md", "pdf")
    )
    own_files.require_ours(pdf_path, _NAME)
    summed_up = summary.of(run)
    own_files.write_markdown(markdown_path, _NAME, page.lines(summed_up))
    output.show(f"markdown: {os.path.relpath(markdown_path)}")
    try:
        extras.require("pdf", announce=output.warn)
    except RatchetError as error:
        state = "The PDF there is an earlier one" if pdf_path.exists() else "No PDF was written"
        output.warn(f"ratchet: {state}. {one_line(str(error))}")
        return
    from ratchet.loops.report import pdf

    own_files.write(pdf_path, _NAME, pdf.render(summed_up, creator=own_files.signature(_NAME)))
    output.show(f"pdf: {os.path.relpath(pdf_path)}")
