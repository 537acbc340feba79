"""A file's functions, as lizard finds them."""

import re
from typing import NamedTuple

import lizard  # type: ignore[import-untyped]

from ratchet.scan.source import Source

_LIZARD = lizard.FileAnalyzer([lizard.preprocessing, lizard.line_counter])
_NAME = re.compile(r"[\w$.:]+")
_OBJECT = re.compile(r"(?:(?<=[=,(] )|(?<=\()|(?<=return ))\{[^(){}\n]*+\}")
_PLAIN = r"(?:[^(){}\na]++|a(?!sync\b))"
# Brackets on one line, up to three deep, that hold no block. A Go receiver is not among them.
_ARGUMENTS = re.compile(rf"(?<!func )\((?:{_PLAIN}++|\((?:{_PLAIN}++|\({_PLAIN}*+\))*+\))++\)")
# A whole line that neither opens nor closes anything, and that is no part of a signature.
_STATEMENT = re.compile(
    r"^([ \t]*+)(?!.*(?:=>|\b(?:def|class|fn|fun|func|function|lambda|type|interface|case)\b))"
    r"(?=.*?(?: :?= |\breturn |\braise |\bthrow ))"
    r"(?:[^(){}\[\]\n]++|\(\)|\[[^(){}\[\]\n]*+\])++(?<![,=])$",
    re.MULTILINE,
)


class Function(NamedTuple):
    name: str
    line: int
    length: int
    """Lines of code, without those of the functions inside it."""
    does_io: bool
    has_handler: bool


def find(source: Source, dropped: list[int]) -> list[Function]:
    """Return the functions. A handler on one of the `dropped` lines handles nothing."""
    language = source.language
    listed = _LIZARD.analyze_source_code(f"_.{language.suffix}", _outline(source)).function_list
    functions = []
    io_lines = set(source.lines(language.io))
    handler_lines: set[int] = set()
    if io_lines:
        handler_lines = set(source.lines(language.handles)) - set(dropped)
    # The shortest first, since I/O belongs to the innermost function around it.
    for found in sorted(listed, key=lambda each: each.end_line - each.start_line):
        lines = range(found.start_line, found.end_line + 1)
        own = io_lines.intersection(lines)
        io_lines -= own
        has_handler = bool(own) and not handler_lines.isdisjoint(lines)
        name = found.name if _NAME.fullmatch(found.name) else "a function"
        functions.append(Function(name, found.start_line, found.nloc, bool(own), has_handler))
    return sorted(functions, key=lambda function: function.line)


def _outline(source: Source) -> str:
    """Return the same lines in far fewer tokens, because lizard is slow for each token.

    Callbacks of one expression go too. They would only water the mean length down.
    """
    code = _ARGUMENTS.sub("()", _OBJECT.sub("x", source.code))
    return _STATEMENT.sub(r"\1x;", code)
