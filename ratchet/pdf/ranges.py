"""Page ranges as people write them: `1-8,12`."""

import re
from collections.abc import Iterable

from ratchet.errors import UsageError
from ratchet.files.text import one_line

Ranges = list[tuple[int, int]]

_RANGE = re.compile(r"\s*([0-9]{1,18})\s*(?:[-\u2013]\s*([0-9]{1,18})\s*)?")


def parse(written: str) -> Ranges:
    """Return the ranges, sorted and merged. They are not expanded, since one may be huge."""
    return _merged([_parse_range(part) for part in written.split(",")])


def _parse_range(written: str) -> tuple[int, int]:
    found = _RANGE.fullmatch(written)
    if found:
        first = int(found[1])
        last = int(found[2] or first)
        if 1 <= first <= last:
            return first, last
    raise UsageError(
        f"`{one_line(written.strip(), 40)}` is not a page range. "
        'Count from 1 and put the lower page first: --pages "1-8,12".'
    )


def from_pages(pages: Iterable[int]) -> Ranges:
    return _merged([(page, page) for page in pages])


def as_text(spans: Ranges) -> str:
    """Return the ranges as people write them."""
    parts = []
    for first, last in spans:
        if first == last:
            parts.append(str(first))
        else:
            parts.append(f"{first}-{last}")
    return ",".join(parts)


def _merged(spans: Ranges) -> Ranges:
    merged: Ranges = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged
