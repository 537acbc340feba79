"""Page ranges as people write them: `1-8,12`."""

import re
from collections.abc import Iterable

from ratchet.errors import UsageError
from ratchet.files.text import one_line

Ranges = list[tuple[int, int]]

_RANGE = re.compile(r"\s*([0-9]{1,18})\s*(?:[-\u2013]\s*([0-9]{1,18})\s*)?")


def parse(written: str) -> Ranges:
    """Sorted and merged. They stay ranges, since nothing bounds them until the file is open."""
    spans = []
    for part in written.split(","):
        found = _RANGE.fullmatch(part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last:
            raise UsageError(
                f"`{one_line(part.strip(), 40)}` is not a page range. "
                'Count from 1 and put the lower page first: --pages "1-8,12".'
            )
        spans.append((first, last))
    return _merged(spans)


def of(pages: Iterable[int]) -> Ranges:
    return _merged([(page, page) for page in pages])


def spell(spans: Ranges) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)


def _merged(spans: Ranges) -> Ranges:
    merged: Ranges = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged
