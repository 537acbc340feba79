"""The `key: value` lines at the top of a plan. Not YAML: a title may hold a colon unquoted."""

import re
from collections.abc import Collection
from typing import NamedTuple

_KEY = re.compile(r"(\w[\w.-]*(?: [\w.-]+)?)\s*:(.*)")
_BULLET = re.compile(r"[-*]\s+(.*)")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_CURLY = r"[\u201c\u2018][^\u201d\u2019]*[\u201d\u2019]"
# A quote counts only where a value or an entry begins, so that an apostrophe hides no comment.
_QUOTE_OR_COMMENT = re.compile(rf"(?:^|[\[,])\s*(?:{_QUOTED})|(?<=\s)(#.*)")
_ENTRY = re.compile(rf"\s*((?:{_QUOTED}|{_CURLY})(?=\s*(?:,|$))|[^,]+)")
_NO_VALUE = ("", "~", "null")
_FOLDS = (">", ">-", "|", "|-")


class BadPlan(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Field(NamedTuple):
    key: str
    line: int
    parts: list[str]
    """What follows the colon, then each line that carries it on."""
    bullets: list[str]
    comment: str

    @property
    def text(self) -> str:
        if self.bullets:
            raise BadPlan(
                self.line, f"{self.key} takes one value, not a list. Put it on this line."
            )
        return _unquoted(self._joined())

    @property
    def entries(self) -> list[str]:
        inner = self._joined()
        if inner.startswith("[") != inner.endswith("]"):
            raise BadPlan(self.line, f"The brackets do not match. Write `{self.key}: [a, b]`.")
        if inner.startswith("["):
            inner = inner[1:-1]
        entries = []
        for written in (*_ENTRY.findall(inner), *self.bullets):
            entry = _unquoted(written.strip())
            if re.fullmatch(_CURLY, entry):
                entries.append(entry[1:-1])
            elif entry:
                entries.append(entry)
        return entries

    def _joined(self) -> str:
        parts = self.parts
        if parts[0] in _FOLDS:
            parts = parts[1:]
        joined = " ".join(parts).strip()
        return "" if joined in _NO_VALUE else joined


def split(text: str, known: Collection[str]) -> tuple[list[Field], int]:
    """Return the front matter's fields, and the number of the line that closes it."""
    lines = text.split("\n")
    first = next((at for at, line in enumerate(lines, 1) if line.strip()), 1)
    if lines[first - 1].strip() != "---":
        raise BadPlan(first, "There is no front matter. Begin the file with a `---` line.")
    last = next((at for at, line in enumerate(lines, 1) if at > first and line.strip() == "---"), 0)
    if not last:
        raise BadPlan(first, "The front matter never ends. Close it with a `---` line.")
    fields: list[Field] = []
    margin = 0
    for number, line in enumerate(lines[first : last - 1], first + 1):
        said = line.strip()
        if not said or said.startswith("#"):
            continue
        indent = len(line) - len(line.lstrip())
        pair = _KEY.fullmatch(said)
        bullet = _BULLET.fullmatch(said)
        key = ""
        if pair:
            key = re.sub("[ -]", "_", pair[1].lower())
        # A key that was indented by mistake is still a key.
        if pair and (not fields or indent <= margin or key in known):
            value, comment = _without_comment(pair[2])
            fields.append(Field(key, number, [value], [], comment))
            margin = indent
        elif fields and bullet:
            fields[-1].bullets.append(_without_comment(bullet[1])[0])
        elif fields and (indent > margin or said.startswith("]")):
            fields[-1].parts.append(_without_comment(said)[0])
        else:
            raise BadPlan(number, "This is not `key: value`. Fix it, or move it below the `---`.")
    return fields, last


def quoted(value: str) -> str:
    """Return a value as it must be written to be read back unchanged."""
    return "'" + value.replace("'", "''") + "'"


def _without_comment(value: str) -> tuple[str, str]:
    for found in _QUOTE_OR_COMMENT.finditer(value):
        if found[1]:
            return value[: found.start()].strip(), found[1]
    return value.strip(), ""


def _unquoted(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    inner = value[1:-1]
    if value[0] == "'":
        return inner.replace("''", "'").strip()
    return re.sub(r'\\(["\\])', r"\1", inner).strip()
