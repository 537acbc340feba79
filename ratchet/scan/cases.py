"""A file's test cases, assertions and skips."""

import re
from bisect import bisect_left
from typing import NamedTuple

from ratchet.scan import languages
from ratchet.scan.source import Source

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_VACUOUS = re.compile(languages.VACUOUS, re.MULTILINE)


class TestFacts(NamedTuple):
    cases: int = 0
    assertions: int = 0
    skips: int = 0
    asserting_cases: int = 0
    edge_cases: int = 0
    """Those that assert something about errors, or about empty, invalid or boundary input."""


def test_facts(path: str, text: str) -> TestFacts:
    """Count a file's tests. All counts are zero for a language that the scan does not read."""
    language = languages.for_path(path)
    if not language:
        return TestFacts()
    return count(Source(text, language))


def count(source: Source) -> TestFacts:
    """Count a file's test cases, assertions and skips. Vacuous assertions are left out."""
    language = source.language
    assertions = [
        match.start()
        for match in source.find(language.assertion)
        if not _VACUOUS.match(source.code, match.end())
    ]
    heads = source.find(language.case)
    ends = [*(head.start() for head in heads[1:]), len(source.code)]
    asserting = [
        (head, end)
        for head, end in zip(heads, ends, strict=False)
        if bisect_left(assertions, head.start()) < bisect_left(assertions, end)
    ]
    return TestFacts(
        cases=len(heads),
        assertions=len(assertions),
        skips=len(source.find(language.skip)),
        asserting_cases=len(asserting),
        edge_cases=sum(_is_edge(source, head, end) for head, end in asserting),
    )


def _is_edge(source: Source, head: re.Match[str], end: int) -> bool:
    body = source.code[head.end() : end]
    if head[0].endswith('"'):  # `it("rejects …")`
        name = source.text[head.end() : head.end() + max(0, body.find('"'))]
    elif head[0].endswith("("):  # `def test_rejects(`
        name = head[0]
    else:  # `@Test void rejects() {`
        name = body.partition("{")[0].partition(" throws ")[0]
    words = _WORD_BREAK.sub(" ", name)
    return bool(re.search(languages.EDGE_NAME, words) or re.search(languages.EDGE_BODY, body))
