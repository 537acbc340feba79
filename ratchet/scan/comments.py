"""Dead code: lines that were commented out, and notes of unfinished work."""

import re

from ratchet.scan.source import Source

_MARKER = re.compile(r"\b(TODO|FIXME|HACK|XXX)\b")
_DOCUMENTATION = ("/**", "///", "//!", "/*!", "#:", "#!")
_LEADER = re.compile(r"^\s*(?:#+|//+|/\*+)? ?|\s*\*/\s*$")
_PROSE = re.compile(r"(?:\b[A-Za-z]+,? ){4}|`")
_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_STATEMENT = re.compile(
    r"(?:(?:const|let|var|val|mut) )*[\w$.\[\]]+ (?:[-+*/|:]?=) (?!\w+ \w)\S.*(?<![.:])"
    r"|(?:await |return |raise |throw (?:new )?|defer )?[\w$][\w$.:>-]*!?\(.*[)({,];?"
    r"|(?:if|elif|for|while|with|def|class|async def) .*[(=.\[<>].*:|(?:else|try|finally):"
    r"|(?:\} )?(?:if|else|for|while|switch|try|catch)\b.*\{"
    r"|(?:function|func|fn|class|pub|public|private) .*\{"
    r"|return(?: [\w.]+)?;|return [\w.]+|import [\w.]+;?|import .* from \S+|from [\w.]+ import .+"
    r"|[\w$].*[)\]];"
)
_INTRODUCTION = re.compile(r"(?i):\s*$|^```|\b(?:example|e\.g\.)")
_LONGEST_STATEMENT = 200


def dead_code(source: Source) -> tuple[list[int], list[tuple[int, str]]]:
    """Return the lines of commented-out code, and each marker such as TODO with its line."""
    commented = []
    markers = []
    documented = _documented_lines(source)
    example_goes_on_at = prose_goes_on_at = 0
    for offset, comment in source.comments:
        for line, raw in enumerate(comment.rstrip("\n").split("\n"), source.line(offset)):
            marker = _MARKER.search(raw)
            if marker:
                markers.append((line, marker[1]))
                continue
            body = _LEADER.sub("", raw[:_LONGEST_STATEMENT])
            trails_code = source.code[source.offset(line) : source.offset(line + 1)].strip()
            if trails_code or line in documented or comment.startswith(_DOCUMENTATION):
                continue
            # Code that is indented under prose, or follows `For example:`, is documentation.
            if line == example_goes_on_at or (line == prose_goes_on_at and body[:1].isspace()):
                example_goes_on_at = line + 1
            elif _is_statement(body.strip()):
                commented.append(line)
            elif _INTRODUCTION.search(body):
                example_goes_on_at = line + 1
            elif _PROSE.search(body) or (line == prose_goes_on_at and not body):
                prose_goes_on_at = line + 1
    return commented, markers


def _documented_lines(source: Source) -> set[int]:
    pattern = source.language.doc_comment
    if not pattern:
        return set()
    blocks = re.finditer(pattern, source.text, re.MULTILINE)
    return {line for block in blocks for line in range(*map(source.line, block.span()))}


def _is_statement(body: str) -> bool:
    return bool(_STATEMENT.fullmatch(body)) and not _PROSE.search(_STRING.sub("", body))
