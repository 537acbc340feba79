"""Users' text: read as people save it, and shown so that it cannot forge a line or a style."""

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {
    code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    for code in (*_CONTROLS, *_DIRECTION_OVERRIDES)
    if chr(code) not in "\n\t"
}


def decode(data: bytes) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """The codec that a file was saved with. It neither reads nor writes a byte order mark."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def printable(text: str) -> str:
    """The text with control characters spelt out. Newlines and tabs stay."""
    return text.replace("\r\n", "\n").translate(_ESCAPES).encode(errors="replace").decode()


def one_line(text: str, width: int | None = None) -> str:
    """The text on a single printable line, cut to `width` characters if given."""
    line = printable(" ".join(text.replace("\t", " ").splitlines()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def count(number: int, noun: str) -> str:
    """`1 task`, `2 tasks`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: list[str], most: int = 8) -> str:
    """The first few names, and a sign that there are more."""
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def nearest(word: str, known: list[str]) -> str:
    """The known word that a misspelt one is most like."""
    import difflib

    return difflib.get_close_matches(word, known, n=1, cutoff=0)[0]
