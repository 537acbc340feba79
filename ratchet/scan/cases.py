"""A file's test cases, assertions and skips."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from ratchet.scan import languages
from ratchet.scan.source import Source

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_VACUOUS = re.compile(languages.VACUOUS, re.MULTILINE)
_SIGNATURE = re.compile(r'[^"({]*(?:\(\s*"[/ ]*")?')


class TestFacts(NamedTuple):
    cases: int = 0
    assertions: int = 0
    skips: int = 0
    asserting_cases: int = 0
    edge_cases: int = 0
    """Those that assert something about errors, or about empty, invalid or boundary input."""


def test_facts(path: str, text: str) -> TestFacts:
    """All zero for a language that the scan does not read."""
    language = languages.of(path)
    return count(Source(text, language)) if language else TestFacts()


def count(source: Source) -> TestFacts:
    language = source.language
    assertions = [
        match.start()
        for match in source.find(language.assertion)
        if not _VACUOUS.match(source.code, match.end())
    ]
    starts = [match.start() for match in source.find(language.case)]
    asserting = [
        (start, end)
        for start, end in pairwise([*starts, len(source.code)])
        if bisect_left(assertions, start) < bisect_left(assertions, end)
    ]
    return TestFacts(
        cases=len(starts),
        assertions=len(assertions),
        skips=len(source.find(language.skip)),
        asserting_cases=len(asserting),
        edge_cases=sum(_is_edge(source, start, end) for start, end in asserting),
    )


def _is_edge(source: Source, start: int, end: int) -> bool:
    body = source.code[start:end]
    signature = _SIGNATURE.match(body)
    name = signature[0] if signature else ""
    if (quote := name.find('"')) >= 0:  # `it("rejects …")`: here the string is the name.
        name = source.text[start + quote : start + len(name)]
    words = _WORD_BREAK.sub(" ", name)
    return bool(re.search(languages.EDGE_NAME, words) or re.search(languages.EDGE_BODY, body))
