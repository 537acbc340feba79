"""The file that a PDF's text goes to, in `$RATCHET_HOME/out/pdf/`."""

import hashlib
import os
import re

from ratchet import home
from ratchet.files import lock
from ratchet.files.text import one_line, printable
from ratchet.pdf import ranges
from ratchet.pdf.extract import Page, PdfDocument

_FOLDER = ("out", "pdf")
_STEM_BYTES = 120
_PAGES_BYTES = 60
_REMARKS = {
    "text": "",
    "ocr": " (OCR)",
    "thin": " (little text, and no OCR)",
    "damaged": " (damaged)",
}
_LIKE_A_MARKER = re.compile(r"^(?=--- page )", re.MULTILINE)


def save(source: str, document: PdfDocument, wanted: ranges.Ranges, *, force_ocr: bool) -> str:
    """Write the text to a file whose first line names the PDF, and return that file's path."""
    real = os.path.realpath(source)
    identity = _digest(os.fsencode(real))
    heading = f"source: {one_line(real)} ({identity})\n".encode()
    stem = _short(os.path.splitext(os.path.basename(source))[0], _STEM_BYTES)
    ending = ""
    if wanted:
        ending += f"-p{_short(ranges.as_text(wanted), _PAGES_BYTES)}"
    if force_ocr:
        ending += "-ocr"
    ending += ".txt"
    body = "".join(map(_section, document.pages)).encode()
    with lock.held(home.make_folder(*_FOLDER) + ".lock", wait=30, doing="saving a PDF's text"):
        name = stem + ending
        earlier = home.read(*_FOLDER, name)
        if earlier and not earlier.startswith(heading):  # Another PDF has the same name.
            name = f"{stem}-{identity}{ending}"
        return home.write(*_FOLDER, name, data=heading + body)


def _section(page: Page) -> str:
    # Citations rest on the markers, so a document may not write its own.
    text = _LIKE_A_MARKER.sub(" ", printable(page.text.rstrip()))
    return f"\n--- page {page.number}{_REMARKS[page.kind]} ---\n{text}\n"


def _short(part: str, size: int) -> str:
    """Return part of a file name in a printable form that every file system accepts."""
    data = re.sub(r'[\\:*?"<>|]', "_", one_line(part)).encode()
    if len(data) <= size:
        return data.decode()
    return f"{data[:size].decode(errors='ignore')}-{_digest(data)}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
