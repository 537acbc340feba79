"""Reads the limits on a change's size from the `## PR size limit` section of `GATES.md`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet.board.checks.lines import error
from ratchet.files import text, wildcard
from ratchet.files.markdown import MarkdownLine, plain

_TITLE = "pr size limit"
_SETTING = re.compile(r"([*`]*)([\w -]+?)([*`]*)\s*[:=](?:\*\*(?=\s))?\s*(.*)")
# A remark may follow, but nothing that could be more of the number, as in `1 000` or `1.000`.
_NUMBER = re.compile(r"""[*`"']*(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})[*`"']*[.,;]?(?:\s+[^\d\s].*)?""")
_QUOTES = "`\"'\u2018\u2019\u201c\u201d"
_LIST = re.compile(r"`?\[(.*?)\]`?\.?(?:\s+[^\s,\]].*)?")
_INNER_STARS = re.compile(r"(?<=[^/*])\*\*|\*\*(?=[^/*])")


class SizeLimits(NamedTuple):
    max_changed_lines: int = 400
    max_changed_files: int = 6
    exclude_paths: tuple[str, ...] = ()

    def excludes(self, path: str) -> bool:
        return any(
            wildcard.selects(spelling, path)
            for pattern in self.exclude_paths
            for spelling in _spellings(pattern)
        )


def read(lines: list[MarkdownLine]) -> SizeLimits:
    """Return the limits that the section sets, with the default for any that it does not."""
    found: dict[str, Any] = {}
    for line, is_inside in _lines_with_position(lines):
        setting = _SETTING.fullmatch(re.sub(r"\\([_\[\]])", r"\1", line.words))
        if not setting:
            if is_inside and line.starts_item and plain(line.words).startswith(SizeLimits._fields):
                raise error(line, "this sets nothing. Write it as `- max_changed_lines: 400`.")
            continue
        opening, written, closing, value = setting.groups()
        key = re.sub(r"[ -]", "_", plain(written))
        if "`" in opening and not closing:
            value = value.replace("`", "", 1)
        if key not in SizeLimits._fields:
            if is_inside and key.startswith(("max_", "exclude")):
                guess = text.nearest(key, list(SizeLimits._fields))
                raise error(line, f"there is no setting {written.strip()}. Did you mean {guess}?")
        elif not is_inside:
            raise error(line, f"{key} is outside its section. Put it under `## PR size limit`.")
        elif key in found:
            raise error(line, f"{key} is set twice. Keep one.")
        elif key == "exclude_paths":
            found[key] = _patterns(line, value.strip(), lines[line.number :])
        else:
            found[key] = _number(line, key, value.strip())
    return SizeLimits(**found)


def _lines_with_position(lines: list[MarkdownLine]) -> Iterator[tuple[MarkdownLine, bool]]:
    """Yield each line that is not a heading, and whether it is inside the section."""
    depth = 0
    for line in lines:
        level = line.level
        title = plain(line.words)
        if title == _TITLE or (level and _TITLE in title):
            depth = level or 2
        elif not level:
            yield line, bool(depth)
        elif level <= depth:
            depth = 0


def _number(line: MarkdownLine, key: str, value: str) -> int:
    found = _NUMBER.fullmatch(value)
    if found:
        number = int(found[1].replace(",", ""))
        if number:
            return number
    raise error(line, f"{key} is {value[:40]!r}. Write a whole number, 1 or more, in plain digits.")


def _patterns(line: MarkdownLine, value: str, below: list[MarkdownLine]) -> tuple[str, ...]:
    listed = _LIST.fullmatch(value)
    if listed:
        entries = listed[1].split(",")
    elif value.startswith(("[", "`[")):
        raise error(line, "the list is not closed. Keep it on one line, and end it with ].")
    elif value:
        entries = value.split(",")
    else:
        entries = list(_bullets(below))
    patterns = tuple(filter(None, (entry.strip().strip(_QUOTES) for entry in entries)))
    for pattern in patterns:
        if set(pattern) & set('\\{};"`') or len(_INNER_STARS.findall(pattern)) > 4:
            raise error(
                line, f"{pattern[:60]} is not one pattern. Write the list as [`docs/**`, `*.svg`]."
            )
    return patterns


def _bullets(lines: list[MarkdownLine]) -> Iterator[str]:
    for line in lines:
        if not line.text:
            continue
        if not line.starts_item or _SETTING.fullmatch(line.words.replace("\\_", "_")):
            return
        yield line.words


def _spellings(pattern: str) -> list[str]:
    """Return the pattern as config globs, in which only a whole segment of `**` crosses folders."""
    if "/" in pattern:
        pattern = "/" + pattern.removeprefix("./").lstrip("/")
    stars = _INNER_STARS.search(pattern)
    if not stars:
        return [pattern]
    before = pattern[: stars.start()].rstrip("*")
    after = pattern[stars.end() :].lstrip("*")
    anywhere = "" if "/" in pattern else "**/"
    return _spellings(f"{before}*{after}") + _spellings(f"{anywhere}{before}*/**/*{after}")
