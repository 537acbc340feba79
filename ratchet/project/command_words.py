"""Tells whether a shell command runs a file, or only hands it to another program."""

import posixpath
import re

_SEPARATOR = re.compile(r"[;&|(\n]")
_WORD = re.compile(r"[\w./=-]+")
_INTERPRETER = re.compile(
    r"(?i)(?:ba|da|z|k|pw)?sh|(?:python|pypy)[\d.]*|py|node|deno|bun|tsx|ts-node|ruby|perl|php"
    r"|java|lua|rscript|source|\.|run"
)
_PREFIX = re.compile(r"\w+=.*|-.*|[\d.]+[smh]?|env|exec|time|timeout|nice|command|then|do|else")
_TAKES_VALUE = ("-W", "-X", "-o", "-euo", "-eo", "-r", "--require", "--import", "--with")
_ONLY_READS = ("-m", "--check")
# Their `-c` counts or prints, and loads nothing.
_MEASURES = frozenset(("wc", "head", "tail", "cut", "grep", "stat", "du", "gzip", "xz", "zstd"))
_LOADS = re.compile(r"-[cr]|--(?:\w*config[\w-]*|require|import|loader|bootstrap|preload|setup\w*)")


def names(command: str, path: str) -> bool:
    """Return whether the command mentions the file at all."""
    return bool(_words_before(command, path))


def runs(command: str, path: str) -> bool:
    """Return whether the file is the program, an interpreter's script, or loaded by an option."""
    return any(map(_leads_to_code, _words_before(command, path)))


def _words_before(command: str, path: str) -> list[list[str]]:
    """Return, for each mention of the file, the earlier words of its simple command."""
    found = []
    for part in _SEPARATOR.split(re.sub(r"(?<!\S)(-[\w-]+)=", r"\1 ", command)):
        words = _WORD.findall(part)
        found += [
            words[:at]
            for at, word in enumerate(words)
            if posixpath.normpath(word.rpartition("=")[2]) == path
        ]
    return found


def _leads_to_code(words: list[str]) -> bool:
    if words and posixpath.basename(words[0]) in _MEASURES:
        return False
    if words and _LOADS.fullmatch(words[-1]):
        return True
    for at, word in reversed(list(enumerate(words))):
        if _INTERPRETER.fullmatch(posixpath.basename(word)):
            return True
        is_value = at > 0 and words[at - 1] in _TAKES_VALUE
        if word in _ONLY_READS or not (is_value or _PREFIX.fullmatch(word)):
            return False
    return True
