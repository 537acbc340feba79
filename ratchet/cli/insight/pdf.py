"""`ratchet pdf`."""

import click

from ratchet import config
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.files.text import one_line
from ratchet.pdf import extract, ranges, text_file
from ratchet.runtime import extras
from ratchet.vcs import checkout


@click.command(cls=Command, example='ratchet pdf manual.pdf --pages "1-8,12"')
@click.argument("file", type=click.Path(readable=False))
@click.option("--pages", metavar="RANGES", help='Only these pages, such as "1-8,12".')
@click.option("--ocr", is_flag=True, help="Read every page with OCR, not from its text layer.")
@json_option
def pdf(file: str, pages: str | None, ocr: bool) -> None:
    """Save a local PDF's text, with page markers, and print where it is.

    A page with too little text is read again with OCR. No document leaves this machine.
    """
    wanted = []
    if pages is not None:
        wanted = ranges.parse(pages)
    here = checkout.governing(".")
    repo = here.main if here else None
    settings = config.load(repo)
    for problem in settings.problems:
        output.warn(f"ratchet: {problem}")
    extract.check(file, settings)
    extras.require("pdf", announce=output.warn)
    with output.busy("Reading the PDF"):
        document = extract.extract(file, settings, wanted, force_ocr=ocr)
    path = text_file.save(file, document, wanted, force_ocr=ocr)

    numbers = [page.number for page in document.pages]
    recognised, thin, damaged = map(document.numbers, ("ocr", "thin", "damaged"))
    characters = sum(len(page.text.strip()) for page in document.pages)
    if thin:
        _warn(f"Text may be missing from {_named(thin)}. {document.why_no_ocr}")
    if damaged:
        _warn(f"Damage left {_named(damaged)} unread. Get a new copy.")
    used_ocr = f"yes, {_named(recognised)}" if recognised else "no"
    output.show(
        [
            f"pages: {_as_ranges(numbers)} of {document.total_pages}",
            f"ocr: {used_ocr}",
            f"characters: {characters}",
            f"text: {path}",
        ],
        {
            "pages": numbers,
            "total_pages": document.total_pages,
            "ocr": bool(recognised),
            "ocr_pages": recognised,
            "incomplete_pages": sorted(thin + damaged),
            "characters": characters,
            "path": path,
        },
    )


def _as_ranges(numbers: list[int]) -> str:
    return one_line(ranges.as_text(ranges.from_pages(numbers)), 200)


def _named(numbers: list[int]) -> str:
    if len(numbers) > 1:
        return f"pages {_as_ranges(numbers)}"
    return f"page {_as_ranges(numbers)}"


def _warn(line: str) -> None:
    output.warn(f"ratchet: {one_line(line)}")
