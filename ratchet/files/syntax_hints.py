"""Name the slip that keeps a settings file from parsing, where the parser's own words would not."""

import re
from collections.abc import Callable

# Each slip's pattern, what would mend it, and the advice.
_SLIPS = (
    (r"(?m)^```.*$", "", "Remove the ``` lines around the settings."),
    ("\xa0", " ", "Replace the no-break spaces, which text from a web page has, with plain ones."),
    ("[\u201c\u201d]", '"', "Replace the curly quotes with straight ones."),
    (r",(?=\s*[]}])", "", "Remove the comma after the last item."),
    (r"(?m)(?:^|(?<=\s))//.*$", "", "Remove the // comments, which this format does not have."),
    (r"\\", "/", "Write each backslash in a text twice, or use / in paths."),
)


def advice(source: str, parse: Callable[[str], object]) -> str:
    """Return the next step for a text that `parse` refuses with a ValueError.

    A slip is named only if mending it makes the text parse, so the advice is never a guess.
    """
    if not source.strip():
        return "It is empty, so restore it or write it anew."
    for pattern, replacement, cure in _SLIPS:
        mended = re.sub(pattern, replacement, source)
        if mended == source:
            continue
        try:
            parse(mended)
        except (ValueError, RecursionError):
            continue
        return cure
    return "Fix that line."
