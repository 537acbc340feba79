"""Text for a PDF: never markup, and each character in a font that has it."""

import itertools
import os
import unicodedata
from functools import cache
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from ratchet.files.text import one_line

# Helvetica, which every viewer has, covers Western European text. These are tried for the rest.
_SYSTEM_FONTS = (
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
    "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "C:/Windows/Fonts/arial.ttf",
    "C:/Windows/Fonts/msyh.ttc",
)
_BUILT_IN = ""


class Typesetter:
    """Picks fonts for text. `has_gaps` says whether any character became a question mark."""

    def __init__(self) -> None:
        self.has_gaps = False

    def markup(self, text: str) -> str:
        """Return the text as the markup of a ReportLab paragraph."""
        parts = []
        for font, run in itertools.groupby(unicodedata.normalize("NFC", one_line(text)), _font_for):
            words = "".join(run)
            if font is None:
                self.has_gaps = True
                parts.append("?" * len(words))
            elif font == _BUILT_IN:
                parts.append(escape(words))
            else:
                parts.append(f'<font name="{font}">{escape(words)}</font>')
        return "".join(parts)


def _font_for(character: str) -> str | None:
    if character.encode("cp1252", "ignore"):
        return _BUILT_IN
    # ReportLab would set right-to-left words backwards, and garbles what lies beyond 16 bits.
    if unicodedata.bidirectional(character) in ("R", "AL") or ord(character) > 0xFFFF:
        return None
    fonts = filter(None, map(_load, _SYSTEM_FONTS))
    return next((name for name, codes in fonts if ord(character) in codes), None)


@cache
def _load(path: str) -> tuple[str, frozenset[int]] | None:
    if not os.path.isfile(path):
        return None
    name = f"system{_SYSTEM_FONTS.index(path)}"
    try:
        font = TTFont(name, path)
    except (TTFError, OSError):
        return None
    pdfmetrics.registerFont(font)
    return name, frozenset(code for code, glyph in font.face.charToGlyph.items() if glyph)
