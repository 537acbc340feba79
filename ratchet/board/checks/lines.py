"""The lines of `GATES.md` that count: those outside code fences and HTML comments."""

from ratchet.errors import RatchetError
from ratchet.files import markdown
from ratchet.files.markdown import MarkdownLine
from ratchet.files.text import decode_strict

FILE = "GATES.md"


class MalformedGates(RatchetError):
    """The file cannot be followed as it stands."""


def error(line: MarkdownLine, problem: str) -> MalformedGates:
    return MalformedGates(f"{FILE} line {line.number}: {problem}")


def decoded(data: bytes) -> str:
    """Return the file's text. A garbled command must not run, so mixed encodings are an error."""
    return decode_strict(data, lambda problem: MalformedGates(f"{FILE} {problem}"))


def visible(text: str) -> list[MarkdownLine]:
    """Return every line, stripped. Those in a code fence or an HTML comment are blank."""
    lines, unclosed = markdown.parse(markdown.without_invisibles(text))
    if unclosed:
        problem = f"this is never closed, which hides all that follows. Add {unclosed.closer}."
        raise error(lines[unclosed.line - 1], problem)
    return [
        line._replace(text=_without_remark(line.text), words=_without_remark(line.words))
        for line in lines
    ]


def _without_remark(text: str) -> str:
    if text.endswith("-->") and "<!--" in text:
        return text.rpartition("<!--")[0].strip()
    return text
