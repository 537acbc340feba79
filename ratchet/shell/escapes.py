"""Backslash escapes, as `$'…'`, `echo -e` and `printf` read them."""

from ratchet.shell import clean

_SIMPLE = dict(zip("abefnrtv\\'\"", "\a\b\x1b\f\n\r\t\v\\'\"", strict=True))
_HEX_LENGTHS = {"x": 2, "u": 4, "U": 8}


def unescape(text: str) -> str:
    """Replace backslash escapes with their characters. An unknown escape stays as it is."""
    pieces = []
    at = 0
    while True:
        found = text.find("\\", at)
        if found < 0:
            break
        pieces.append(text[at:found])
        letter = text[found + 1 : found + 2]
        digits = _prefix(text[found + 1 : found + 4], "01234567")
        if digits:
            pieces.append(_character(int(digits, 8)))
            at = found + 1 + len(digits)
            continue
        at = found + 2
        window = text[at : at + _HEX_LENGTHS.get(letter, 0)]
        digits = _prefix(window, "0123456789abcdefABCDEF")
        if digits:
            pieces.append(_character(int(digits, 16)))
            at += len(digits)
        else:
            pieces.append(_SIMPLE.get(letter, "\\" + letter))
    return "".join(pieces) + text[at:]


def _prefix(text: str, characters: str) -> str:
    return text[: len(text) - len(text.lstrip(characters))]


def _character(code: int) -> str:
    # A NUL only ever separates paths for `xargs -0`, and a newline does that as well.
    return clean(chr(min(code, 0x10FFFF))) or "\n"
