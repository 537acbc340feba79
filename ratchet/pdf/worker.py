"""The only code that touches liteparse. It is a process of its own, in a scratch folder.

Native code cannot be interrupted from Python, and a bad file can hang it or crash it.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

from ratchet.pdf import ranges

DOCUMENT = "document.pdf"
ANSWER = "answer.json"

Answer = dict[str, Any]


def main() -> None:
    """Do the job given as JSON on standard input, and write its answer or error to a file."""
    job = json.load(sys.stdin)
    steps: dict[str, Callable[..., Answer]] = {
        "read": _read,
        "fill_in": _fill_in,
        "recognise": _recognise,
    }
    step = steps[job.pop("step")]
    try:
        answer = step(**job)
    except ImportError:
        raise  # The install is at fault, not the file.
    except Exception as error:
        answer = {"error": str(error)}
    with open(ANSWER, "w", encoding="ascii") as file:
        json.dump(answer, file)


def _read(pages: ranges.Ranges) -> Answer:
    """Read the text layer of these pages, or of all. Reads none if a page is past the end."""
    total = _parser(target_pages="1").parse(DOCUMENT).total_pages
    if not total or (pages and pages[-1][1] > total):
        return {"total": total, "texts": []}
    return {"total": total} | _parse(pages or [(1, total)])


def _fill_in(pages: ranges.Ranges, ocr: dict[str, str]) -> Answer:
    """Read the text layer as it is, and add what OCR finds around it."""
    return _parse(pages, ocr_enabled=True, **ocr)


def _recognise(pages: ranges.Ranges, ocr: dict[str, str]) -> Answer:
    """Read by OCR alone. liteparse trusts even a wrong text layer, so it gets only a picture."""
    camera = _parser()
    reader = _parser(ocr_enabled=True, **ocr)
    texts = []
    for first, last in pages:
        for number in range(first, last + 1):
            (picture,) = camera.screenshot(DOCUMENT, page_numbers=[number])
            texts.append((number, reader.parse(picture.image_bytes).pages[0].text))
    return {"texts": texts}


def _parse(pages: ranges.Ranges, **options: Any) -> Answer:
    # Unless told, liteparse stops after 1,000 pages without a word.
    parser = _parser(target_pages=ranges.as_text(pages), max_pages=pages[-1][1], **options)
    return {"texts": [(page.page_num, page.text) for page in parser.parse(DOCUMENT).pages]}


def _parser(*, ocr_enabled: bool = False, **options: Any) -> Any:
    from liteparse import LiteParse

    return LiteParse(ocr_enabled=ocr_enabled, quiet=True, continue_on_page_error=True, **options)
