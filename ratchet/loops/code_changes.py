"""What an attempt does to the code itself, apart from its comments, docstrings and layout."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from pygments.lexers import TextLexer, find_lexer_class_for_filename
from pygments.token import Comment, String

from ratchet.files import text
from ratchet.loops.judges import Attempt
from ratchet.project import kinds

NO_CODE = "it changed only comments, documentation or blank lines"
# A statement that is replaced by one of these has been deleted.
_PLACEHOLDERS = ("pass", "...", ":", ";")


class FileLines(NamedTuple):
    """A file's lines of working `code`, and the number of its lines of comments and docstrings."""

    code: list[str]
    prose: int


class Revision(NamedTuple):
    path: str
    old: FileLines
    new: FileLines


def revisions(attempt: Attempt, paths: Sequence[str]) -> list[Revision]:
    return [
        Revision(path, read(path, attempt.before(path)), read(path, attempt.after(path)))
        for path in paths
    ]


def read(path: str, data: bytes | None) -> FileLines:
    """Split a file into code and prose. A file of an unknown language is all code."""
    source = text.decode(data or b"")
    if kinds.is_doc(path):
        return FileLines([], _count_filled(source))
    lexer = find_lexer_class_for_filename(path) or TextLexer
    code = []
    prose = []
    for token, value in lexer().get_tokens(source):
        # Pygments files C's directives and Rust's attributes under comments.
        is_directive = token in Comment.Preproc or token in Comment.PreprocFile
        line_ends = "\n" * value.count("\n")
        if token in String.Doc or (token in Comment and not is_directive):
            prose.append(value)
            code.append(line_ends)
        else:
            prose.append(line_ends)
            code.append(value)
    lines = [line.rstrip() for line in "".join(code).splitlines()]
    acting = [line for line in lines if line and line.strip() not in _PLACEHOLDERS]
    return FileLines(acting, _count_filled("".join(prose)))


def changes_code(revised: Sequence[Revision]) -> bool:
    return any(each.old.code != each.new.code for each in revised)


def removal(revised: Sequence[Revision]) -> str | None:
    """Describe something that was taken out, and was neither moved nor replaced."""
    added: Counter[str] = Counter()
    for each in revised:
        added += Counter(_bare(each.new)) - Counter(_bare(each.old))
    for each in revised:
        moved = added + (Counter(_bare(each.new)) & Counter(_bare(each.old)))
        lost = Counter(_bare(each.old)) - moved
        for old_lines, new_lines in _hunks(each):
            gone = [line for line in old_lines if line in lost]
            if len(gone) > len(new_lines):
                return f"it removed `{text.one_line(gone[-1], 60)}` from {each.path}"
    lost_prose = sum(each.old.prose - each.new.prose for each in revised)
    if lost_prose > 0:
        return f"it removed {text.count(lost_prose, 'line')} of comments or documentation"
    return None


def _hunks(revision: Revision) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the old and the new lines of each place where the code differs."""
    old = _bare(revision.old)
    new = _bare(revision.new)
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(a=old, b=new).get_opcodes():
        if tag != "equal":
            yield old[old_start:old_end], new[new_start:new_end]


def _bare(lines: FileLines) -> list[str]:
    return [line.strip() for line in lines.code]


def _count_filled(source: str) -> int:
    return sum(bool(line.strip()) for line in source.splitlines())
