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
    r"|(?:\} )?(?:if|else|for|while|switch|try|catch|function|func|fn|class|pub|public|private)\b.*\{"
    r"|return(?: [\w.]+)?;|return [\w.]+|import [\w.]+;?|import .* from \S+|from [\w.]+ import .+"
    r"|[\w$].*[)\]];"
)
_LONGEST_STATEMENT = 200


def dead_code(source: Source) -> tuple[list[int], list[tuple[int, str]]]:
    """The lines of commented-out code, and each marker with its line."""
    commented, markers = [], []
    example_goes_on_at = 0
    for offset, comment in source.comments:
        for line, raw in enumerate(comment.rstrip("\n").split("\n"), source.line(offset)):
            if marker := _MARKER.search(raw):
                markers.append((line, marker[1]))
                continue
            body = _LEADER.sub("", raw[:_LONGEST_STATEMENT])
            trails_code = source.code[source.offset(line) : source.offset(line + 1)].strip()
            if trails_code or comment.startswith(_DOCUMENTATION):
                continue
            if _is_statement(body.strip()) and line != example_goes_on_at:
                commented.append(line)
            elif line == example_goes_on_at or _introduces_example(body):
                example_goes_on_at = line + 1
    return commented, markers


def _is_statement(body: str) -> bool:
    return bool(_STATEMENT.fullmatch(body)) and not _PROSE.search(_STRING.sub("", body))


def _introduces_example(body: str) -> bool:
    """`For example:`, a fence, or an indented block, which is how Go's comments show code."""
    return body.rstrip().endswith(":") or body.startswith(("\t", "```"))
