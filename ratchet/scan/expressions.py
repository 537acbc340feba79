"""What a string expression is made of: literal text, and values that the scan cannot vouch for."""

import re
from dataclasses import dataclass, field

from ratchet.scan.source import Source

Span = tuple[int, int]

_LITERAL = "\0"
"""Stands for each character of a string."""
_LONGEST = 4000
"""How many characters an expression may have, and how far back an assignment is looked for."""
_DEEPEST = 12
_MOST_STEPS = 200
_MARKS = re.compile(r"[()\[\]{},;\n]")
_CONTINUES = re.compile(r"\s*(?:[+%?:]|\.(?!\.))")
_LITERALS = re.compile(r"\0[\0\s\\]*")
_NAME = re.compile(r"(?:self\.|this\.|\$this->|\$)?[A-Za-z_]\w*")
# What may stand before a term: an argument's keyword, a borrow, a line's continuation.
_LEAD = re.compile(r"^\s*(?:\w+\s*=(?![=>]))?[&\s\\]*")
_CONDITION = re.compile(r"\sif\s.*?\selse\s|^[^?]*\?(?![.?:])", re.DOTALL)
_LOOP = re.compile(r"\sfor\s.*", re.DOTALL)
_KEY = re.compile(r"""\s*["'](\w+)["']\s*:""")
_FORMATS = re.compile(
    r"(?:(?:fmt\.Sprintf?|[sS]tring\.(?:[fF]ormat|Concat)|util\.format|sprintf|format!|text"
    r"|(?:textwrap\.)?dedent|str|String::from|(?:new )?StringBu(?:ilder|ffer))"
    r"\s*)?[(\[{] *[)\]}]"
)
_METHOD = re.compile(
    r"\.\s*(?:format|formatted|concat|replace|join|l?strip|trim\w*|encode|as_str|to_string"
    r"|to_owned|[tT]oString|String)\( *\)$"
)
_NUMBER_FIELD = re.compile(r"%[\d.]*[dif]")
_TEXT_FIELD = re.compile(r"%[\d.#+]*[svqr(]")
_PLACEHOLDER = re.compile(r"""["'`][ ,(]*(?:\?|%s|\$\$\{[^}]*\})[ ,)]*["'`]""")
_HARMLESS = re.compile(
    # A number, a constant, or a name that says what it holds.
    r"[\d.]+$|(?:\w+(?:\.|::))*_?[A-Z][A-Z\d_]+$|(?:true|false|null|nil|None|__\w+__)$"
    r"|[\w$.>-]*(?i:placeholders?|quoted\w*|escaped\w*)$"
    # A call that quotes its argument, or gives a number.
    r"|(?!(?:html\.|re\.)?escape\()(?:[\w$.:>-]|\([^()]*\))*?"
    r"(?:(?i:(?<!un)(?:quote|escape))\w*|\bqn|shlex\.join|list2cmdline"
    r"|\b(?:int|float|len|count|intval|parseInt|Number|Itoa|getpid))\(.*\)$|\((?:int|float)\)",
    re.DOTALL,
)
_APPEND = r"\s*\.(?:[aA]ppend\w*|extend|push(?:_str)?|WriteString)\("
_FUNCTION_HEAD = re.compile(r"\b(?:def|func|fn|fun|function|void)\b[^\n=;]*\(")


@dataclass
class Makeup:
    literals: list[str] = field(default_factory=list)
    """As they are written, with their quotes."""
    has_values: bool = False
    steps: int = 0


class Expressions:
    """Reads a file's expressions. A name is followed to its assignments in the same function."""

    def __init__(self, source: Source) -> None:
        self._text = source.text
        self._language = source.language
        pieces = []
        at = 0
        for start, end in source.strings:
            pieces += [source.code[at:start], _LITERAL * (end - start)]
            at = end
        self.code = "".join([*pieces, source.code[at:]])
        """Has the offsets of the text. A string holds no bracket or line break here."""

    def is_literal(self, offset: int) -> bool:
        return self.code[offset : offset + 1] == _LITERAL

    def arguments(self, start: int) -> list[Span]:
        """Return the arguments of the call whose opening bracket ends at `start`."""
        found = [(start, self.end(start, in_brackets=True))]
        while self.code.startswith(",", found[-1][1]) and found[-1][1] < start + _LONGEST:
            after = found[-1][1] + 1
            found.append((after, self.end(after, in_brackets=True)))
        return found

    def end(self, start: int, *, in_brackets: bool = False) -> int:
        """Return where the expression that begins at `start` ends."""
        depth = 0
        for mark in _MARKS.finditer(self.code, start, start + _LONGEST):
            if mark[0] in "([{":
                depth += 1
            elif depth:
                if mark[0] in ")]}":
                    depth -= 1
            elif mark[0] != "\n" or not (in_brackets or self._continues(start, mark.start())):
                return mark.start()
        return min(len(self.code), start + _LONGEST)

    def makeup(self, span: Span) -> Makeup:
        found = Makeup()
        self._read(*span, found, 0)
        return found

    def _continues(self, start: int, line_end: int) -> bool:
        before = self.code[start:line_end].rstrip()
        return not before or before[-1] in "+.\\" or bool(_CONTINUES.match(self.code, line_end))

    def _outer(self, start: int, end: int) -> str:
        """Return the code with blanks for all that is inside brackets."""
        characters = []
        depth = 0
        for character in self.code[start:end]:
            if character in ")]}":
                depth -= 1
            if depth > 0:
                characters.append(" ")
            else:
                characters.append(character)
            if character in "([{":
                depth += 1
        return "".join(characters)

    def _read(self, start: int, end: int, found: Makeup, depth: int) -> None:
        found.steps += 1
        if depth > _DEEPEST or found.steps > _MOST_STEPS:
            found.has_values = True
            return
        # A loop or a condition only chooses texts, and is no part of them.
        outer = _LOOP.sub("", self._outer(start, end))
        outer = _CONDITION.sub(lambda match: ",".ljust(len(match[0])), outer)
        for term in re.finditer(rf"(?:::|[^,:%{self._language.joins}])+", outer):
            if outer.endswith("%", 0, term.start()) and _takes_only_numbers(found):
                continue
            written = _LEAD.sub("", term[0], count=1)
            if written.strip():
                at = start + term.end() - len(written)
                self._read_term(at, written.rstrip(" \t\n\\"), found, depth + 1)

    def _read_term(self, start: int, outer: str, found: Makeup, depth: int) -> None:
        end = start + len(outer)
        method = _METHOD.search(outer)
        if _LITERALS.fullmatch(outer):
            self._read_literal(start, end, found, depth)
        elif _NAME.fullmatch(outer):
            self._read_name(outer, start, found, depth)
        elif _HARMLESS.match(self.code[start:end]) or self._lists_placeholders(start, outer):
            return
        elif _FORMATS.fullmatch(outer):
            self._read_call(start + len(outer[:-1].rstrip()), found, depth)
        elif method:
            self._read(start, start + method.start(), found, depth)
            self._read_call(start + outer.rindex("(") + 1, found, depth)
        else:
            found.has_values = True

    def _lists_placeholders(self, start: int, outer: str) -> bool:
        """Return whether this makes a list of placeholders, such as `?, ?, ?`."""
        repeats = re.search(r"(?i)join|repeat|implode", outer)
        return bool(repeats and _PLACEHOLDER.search(self._text, start, start + len(outer)))

    def _read_call(self, start: int, found: Makeup, depth: int) -> None:
        for number, argument in enumerate(self.arguments(start)):
            key = _KEY.match(self._text, *argument)
            is_unused = key and _lacks_field(found, key[1])
            if not (is_unused or (number and _takes_only_numbers(found))):
                self._read(*argument, found, depth)

    def _read_literal(self, start: int, end: int, found: Makeup, depth: int) -> None:
        literal = self._text[start:end]
        found.literals.append(literal)
        is_rust_template = self.code[max(0, start - 80) : start].rstrip().endswith("format!(")
        if not (is_rust_template or re.search(self._language.template, literal)):
            return
        for hole in re.finditer(self._language.hole, re.sub(r"\{\{|\\.", "", literal)):
            value = hole[hole.lastindex or 0].strip()
            if _NAME.fullmatch(value):
                self._read_name(value, start, found, depth)
            elif not (_HARMLESS.match(value) or _PLACEHOLDER.search(value)):
                found.has_values = True

    def _read_name(self, name: str, before: int, found: Makeup, depth: int) -> None:
        assigned = self._assignments(name, before)
        is_local = name.isupper() and any(self._indent(start) for start, _ in assigned)
        if _HARMLESS.match(name) and not (is_local and self._language.name == "Python"):
            # A constant is trusted, but its text may be the template that values go into.
            constant = Makeup(found.literals, steps=found.steps)
            for span in assigned:
                self._read(*span, constant, depth)
            found.steps = constant.steps
            return
        if not assigned:
            found.has_values = True
        for span in assigned:
            self._read(*span, found, depth)

    def _assignments(self, name: str, before: int) -> list[Span]:
        """Return what a name was last set to, and what was added to it since."""
        first = 0
        if not name.isupper():
            first = max(0, before - _LONGEST)
            found = _FUNCTION_HEAD.finditer(self.code, first, before)
            heads = [head.end() for head in found if not self._has_ended(head.start(), before)]
            if heads:
                first = heads[-1]
        statement = re.compile(
            rf"(?:^|[;{{])[ \t]*(?:[\w<>?]+ +){{0,4}}{re.escape(name)}(?: *: *[\w&]+| string)? *"
            rf"(?:([+.:%]?)=(?![=>])|{_APPEND})",
            re.MULTILINE,
        )
        spans: list[Span] = []
        for match in statement.finditer(self.code, first, before):
            if match[1] is None:
                if spans:
                    spans += self._appended(match.end(), before)
                continue
            end = self.end(match.end())
            if end > before or self.code.startswith(",", end):  # Itself, or a keyword argument.
                continue
            # In a block that the use is not in, an assignment is only one of the choices.
            is_certain = self._indent(match.end()) <= self._indent(before)
            if match[1] in ("", ":") and (is_certain or not spans):
                spans = [(match.end(), end)]
            elif spans:
                spans.append((match.end(), end))
        return spans

    def _has_ended(self, head: int, before: int) -> bool:
        """Return whether a function in braces, such as a callback, has ended before an offset."""
        if self._language.name == "Python":
            return False
        between = self.code[head:before]
        return "{" in between and between.count("{") <= between.count("}")

    def _appended(self, start: int, before: int) -> list[Span]:
        """Return the arguments of a chain of calls such as `append(a).append(b)`."""
        found = self.arguments(start)
        while found[-1][1] < before:
            following = re.compile(_APPEND).match(self.code, found[-1][1] + 1)
            if not following:
                return found
            found += self.arguments(following.end())
        return []

    def _indent(self, offset: int) -> int:
        line = self.code[self.code.rfind("\n", 0, offset) + 1 : offset]
        return len(line) - len(line.lstrip())


def _lacks_field(found: Makeup, name: str) -> bool:
    template = "".join(found.literals)
    return "%(" in template and f"%({name})" not in template


def _takes_only_numbers(found: Makeup) -> bool:
    template = "".join(found.literals)
    return bool(_NUMBER_FIELD.search(template)) and not _TEXT_FIELD.search(template)
