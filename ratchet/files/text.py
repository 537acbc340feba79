"""Users' text: read as people save it, and shown so that it cannot forge a line or a style."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# With more candidates, short Windows-1252 files are mistaken for them.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932",
)  # fmt: skip
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0))
_LINE_SEPARATORS = (0x2028, 0x2029)
_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\x{code:02x}" for code in _CONTROLS if chr(code) not in "\n\t"}
_ESCAPES |= {code: f"\\u{code:04x}" for code in (*_LINE_SEPARATORS, *_DIRECTION_OVERRIDES)}


def decode(data: bytes) -> str:
    """Return a file's text with Unix line ends, from Unicode, Windows-1252 or Shift-JIS."""
    # The guard must read UTF-8 with no dependency, and chardet takes 100 ms to load.
    encoding = "utf-8" if is_utf8(data) else encoding_of(data)
    return normalized(data.decode(encoding, "replace"))


def decode_strict(data: bytes, make_error: "Callable[[str], Exception]") -> str:
    """Return a file's text as `decode` does, but refuse a file that mixes encodings.

    Use it where a garbled character would change a command or a path. `make_error` is given a
    sentence that names the line, and returns the exception to raise.
    """
    problem = mixed_encodings(data)
    if problem:
        raise make_error(problem)
    return decode(data)


def encoding_of(data: bytes) -> str:
    """Return the codec that a file was saved with. It leaves a byte order mark alone."""
    import chardet

    found = chardet.detect(data.rstrip(b"\x1a"), include_encodings=_ENCODINGS, compat_names=False)
    name = found["encoding"] or "utf-8"
    if name.startswith(("utf-16", "utf-32")):
        # A codec that names no byte order would write a second mark when a file is added to.
        order = "be" if data[0] in (0x00, 0xFE) else "le"
        return f"{name[:6]}-{order}"
    if name in ("ascii", "utf-8-sig"):
        return "utf-8"
    return name


def is_utf8(data: bytes) -> bool:
    """Return whether the bytes are UTF-8 text. UTF-16 with no mark has a NUL at its start."""
    return b"\0" not in data[:2] and data.decode(errors="ignore").encode() == data


def mixed_encodings(data: bytes) -> str | None:
    """Return what is wrong with UTF-8 that holds a byte of another encoding, as after a paste."""
    if b"\0" in data or is_utf8(data):
        return None
    lines = data.splitlines()
    valid = data.decode(errors="ignore")
    stray_bytes = len(data) - len(valid.encode())
    characters = len(valid) - len(valid.encode("ascii", "ignore"))
    # Other encodings spell a UTF-8 character by chance now and then, but seldom a whole line.
    has_utf8_line = any(not line.isascii() and is_utf8(line) for line in lines)
    if not has_utf8_line and characters <= stray_bytes:
        return None
    number = next(at for at, line in enumerate(lines, 1) if not is_utf8(line))
    return f"line {number} is not UTF-8, though the rest is. Retype it, and save the file as UTF-8."


def normalized(text: str) -> str:
    """Return decoded text with Unix line ends, and no byte order mark or DOS end mark."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Return the text with control characters spelt out. Newlines and tabs stay."""
    return text.replace("\r\n", "\n").translate(_ESCAPES).encode(errors="replace").decode()


def one_line(text: str, width: int | None = None) -> str:
    """Return the text on a single printable line, cut to `width` characters if that is given."""
    line = printable(" ".join(text.replace("\t", " ").splitlines()))
    if width is None or len(line) <= width:
        return line
    return line[: width - 1] + "…"


def last_line(output: str) -> str:
    """Return the last line that is not blank, or an empty string if there is none."""
    lines = output.strip().splitlines()
    return lines[-1] if lines else ""


def count(number: int, noun: str) -> str:
    """Return a number with its noun, as in `1 task` or `2 tasks`."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number:,} {noun}s"


def some(names: list[str], most: int = 8) -> str:
    """Return the first few names as a list in a sentence, with an ellipsis if there are more."""
    listed = ", ".join(names[:most])
    if len(names) > most:
        listed += ", …"
    return listed


def nearest(word: str, known: list[str]) -> str:
    """Return the known word that is most like a misspelt one."""
    import difflib

    return difflib.get_close_matches(word, known, n=1, cutoff=0)[0]
