"""Read a PDF's pages: the text layer first, then OCR for each page that has too little."""

import json
import os
import shutil
import stat
import sys
import tempfile
from typing import Any, NamedTuple

from ratchet import process
from ratchet.config import Config
from ratchet.errors import RatchetError
from ratchet.files.text import count, one_line
from ratchet.pdf import ocr_data, ranges, worker

_HEADER_WITHIN = 1024
_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {worker.__name__} import main; main()"


class Page(NamedTuple):
    """A page's text. `kind` is `text`, `ocr`, `damaged`, or `thin` if it is missing its OCR."""

    number: int
    kind: str
    text: str


class PdfDocument(NamedTuple):
    total_pages: int
    pages: list[Page]
    why_no_ocr: str = ""

    def numbers(self, kind: str) -> list[int]:
        return [page.number for page in self.pages if page.kind == kind]


def check(path: str, config: Config) -> None:
    """Refuse a bad path or setting before liteparse, which may not be installed yet, is needed."""
    if config.pdf.extractor != "liteparse":
        raise RatchetError(
            'The only PDF extractor is liteparse. Set [pdf] extractor = "liteparse".'
        )
    if "://" in path and not os.path.exists(path):
        raise RatchetError(f"{path} is not a local file. Download it first.")
    found = os.stat(path)
    if not stat.S_ISREG(found.st_mode):
        raise RatchetError(f"{path} is not a regular file. Name a PDF.")
    limit = int(config.pdf.max_file_bytes)
    if found.st_size > limit:
        raise RatchetError(
            f"{path} is too large: {count(found.st_size, 'byte')}, and the limit is {limit:,}. "
            "Split it, or raise [pdf] max_file_bytes."
        )
    with open(path, "rb") as file:
        if b"%PDF-" not in file.read(_HEADER_WITHIN):
            raise RatchetError(f"{path} is not a PDF. Check the file, or get a new copy.")


def extract(path: str, config: Config, wanted: ranges.Ranges, *, force_ocr: bool) -> PdfDocument:
    """Return the text of the wanted pages, or of every page if none is named."""
    with tempfile.TemporaryDirectory(prefix="ratchet-pdf-") as scratch:
        # liteparse picks a converter by a file's name, and takes only names that are valid UTF-8.
        shutil.copyfile(path, os.path.join(scratch, worker.DOCUMENT))
        reader = _PdfReader(path, config, scratch)
        total, pages = reader.text_layer(wanted)
        enough = float("inf") if force_ocr else config.pdf.ocr_min_chars
        thin = [
            number
            for number, page in pages.items()
            if page.kind == "text" and len(" ".join(page.text.split())) < enough
        ]
        why_no_ocr = ""
        try:
            for number, text in reader.ocr(thin, forced=force_ocr):
                if not text.strip():
                    text = pages[number].text
                pages[number] = Page(number, "ocr", text)
        except RatchetError as error:
            if force_ocr or not any(page.text.strip() for page in pages.values()):
                raise
            # A short title page must not cost the reader the rest of the book.
            why_no_ocr = str(error)
            pages |= {number: pages[number]._replace(kind="thin") for number in thin}
    return PdfDocument(total, list(pages.values()), why_no_ocr)


class _PdfReader(NamedTuple):
    """Runs the worker process on a copy of the PDF in `scratch`, and words its failures."""

    path: str
    config: Config
    scratch: str

    def text_layer(self, wanted: ranges.Ranges) -> tuple[int, dict[int, Page]]:
        """Return the PDF's page count, and the wanted pages as read without OCR."""
        answer = self._ask(
            "Reading", "timeout_s", self.config.pdf.timeout_s, step="read", pages=wanted
        )
        if "password" in answer.get("error", "").lower():
            raise RatchetError(f"{self.path} is encrypted. Save a copy without the password.")
        total = answer.get("total", 0)
        if total and wanted and wanted[-1][1] > total:
            raise RatchetError(
                f"{self.path} has {count(total, 'page')}, so page {wanted[-1][1]} is out of range. "
                f"Keep --pages within {ranges.as_text([(1, total)])}."
            )
        texts = dict(answer.get("texts", []))
        if not texts:
            reason = one_line(answer.get("error", "no page could be read"), 160)
            raise RatchetError(f"{self.path} is damaged ({reason}). Get a new copy.")
        pages = {}
        for first, last in wanted or [(1, total)]:
            for number in range(first, last + 1):
                kind = "text" if number in texts else "damaged"
                pages[number] = Page(number, kind, texts.get(number, ""))
        return total, pages

    def ocr(self, numbers: list[int], *, forced: bool) -> list[tuple[int, str]]:
        """Return each page's number and text, read with OCR. `forced` ignores the text layer."""
        if not numbers:
            return []
        language = self.config.pdf.ocr_language
        data = ocr_data.folder(language)
        step = "recognise" if forced else "fill_in"
        answer = self._ask(
            "OCR of",
            "ocr_timeout_s",
            self.config.pdf.ocr_timeout_s,
            step=step,
            pages=ranges.from_pages(numbers),
            ocr={"ocr_language": language, "tessdata_path": data},
        )
        if "error" in answer:
            raise RatchetError(
                f"OCR of {self.path} failed ({one_line(answer['error'], 160)}). "
                f"Check the language data in {data}."
            )
        return list(answer["texts"])

    def _ask(self, doing: str, limit: str, seconds: float, **job: Any) -> worker.Answer:
        result = process.run(
            [sys.executable, "-IS", "-c", _WORKER, *map(os.path.abspath, sys.path)],
            timeout=seconds,
            cwd=self.scratch,
            env=os.environ | dict.fromkeys(("TMPDIR", "TMP"), self.scratch),
            stdin=json.dumps(job).encode(),
        )
        if result.timed_out:
            raise RatchetError(
                f"{doing} {self.path} timed out after {seconds:g} s. "
                f"Ask for fewer --pages, or raise [pdf] {limit}."
            )
        if not result.ok:
            last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            cause = one_line(last_line, 160) or f"exit code {result.exit_code}"
            raise RatchetError(
                f"liteparse crashed on {self.path} ({cause}). Try other --pages, or a new copy."
            )
        with open(os.path.join(self.scratch, worker.ANSWER), encoding="ascii") as file:
            return dict(json.load(file))
