"""Find Tesseract's language data. liteparse downloads what it lacks, so it must never lack any."""

import glob
import os
import re
import sys

from ratchet.errors import RatchetError

SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/*/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    "/opt/local/share/tessdata",
    "C:/Program Files/Tesseract-OCR/tessdata",
)
# liteparse rewrites other spellings, such as `en`, and would look for a file that was not checked.
_LANGUAGE = re.compile(r"[a-z]{3}(_[a-z]+)*")


def folder(language: str) -> str:
    """Return the folder with the data for a language such as `eng`, or for each of `eng+deu`."""
    names = language.split("+")
    if not all(map(_LANGUAGE.fullmatch, names)):
        raise RatchetError(
            f'`{language}` is not an OCR language. Set [pdf] ocr_language like "eng" or "eng+deu".'
        )
    chosen = os.environ.get("TESSDATA_PREFIX")
    if chosen:
        places = [chosen, os.path.join(chosen, "tessdata")]
    else:
        places = [at for where in SYSTEM_FOLDERS for at in sorted(glob.glob(where), reverse=True)]
    for place in places:
        if all(os.path.isfile(os.path.join(place, f"{name}.traineddata")) for name in names):
            return os.path.abspath(place)
    missing = f"OCR data for {language}"
    if chosen:
        missing += f" in {chosen}"
    raise RatchetError(
        f"There is no {missing}. "
        f"Install {_packages(names)}, or set TESSDATA_PREFIX to the folder that has it."
    )


def _packages(names: list[str]) -> str:
    if sys.platform == "darwin":
        if names == ["eng"]:
            return "Homebrew's tesseract"
        return "Homebrew's tesseract-lang"
    if sys.platform == "win32":
        return "Tesseract with that language"
    debian = " and ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in names)
    return f"{debian} (on Debian or Ubuntu)"
