"""Reads Bash's words: quotes, escapes and expansions. `parser` adds the grammar."""

from ratchet.shell import MAX_DEPTH, TooComplex
from ratchet.shell.syntax import BARE_MODIFIERS, MODIFIERS, Parameter, Substitution, Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.syntax import Script, Word

WORD_ENDS = " \t\r\n;&|<>()"
NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
_SPECIAL_PARAMETERS = "@*#?-$!0123456789"
_MODIFIERS = (":h", ":t", ":r", ":e", ":a", ":A", ":P", ":l", ":u")
_QUALIFIERS = NAME_CHARACTERS + "./@*^-+,[]"
_OPERATORS = (":-", ":=", ":?", ":+", "##", "%%", "//", "-", "=", "?", "+", "#", "%", "/")


class Scanner:
    """A cursor over a command's text. On bad syntax it clears `well_formed` and reads on."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.well_formed = True

    def nested_script(self) -> "Script":
        """Read the commands up to the closing parenthesis, and consume that too."""
        raise NotImplementedError

    def separate_script(self, text: str) -> "Script":
        """Parse other text, such as the inside of backticks, as commands."""
        raise NotImplementedError

    def peek(self, size: int = 1) -> str:
        return self.text[self.at : self.at + size]

    def take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        if found:
            self.at += len(expected)
        return found

    def take_any(self, choices: tuple[str, ...]) -> str:
        if self.text.startswith(choices, self.at):
            for choice in choices:
                if self.take(choice):
                    return choice
        return ""

    def expect(self, closer: str) -> None:
        if not self.take(closer):
            self.well_formed = False

    def span(self, characters: str) -> str:
        """Consume a run of these characters."""
        text = self.text
        start = self.at
        end = len(self.text)
        at = start
        while at < end and text[at] in characters:
            at += 1
        self.at = at
        return text[start:at]

    def until(self, stops: str) -> str:
        """Consume a run of any other characters."""
        text = self.text
        start = self.at
        end = len(self.text)
        at = start
        while at < end and text[at] not in stops:
            at += 1
        self.at = at
        return text[start:at]

    def deeper(self) -> None:
        """Count one more level of nesting, and raise TooComplex past the limit."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplex

    def word(self, ends: str = WORD_ENDS) -> "Word":
        """Read one word, up to an unquoted character in `ends`, and return its parts."""
        parts: Word = []
        stops = ends + "\\'\"$`"
        while True:
            plain = self.until(stops)
            if plain:
                _add_text(parts, plain, quoted=False)
            character = self.peek()
            if character == "(" and parts and self._glob_qualifiers(plain):
                continue
            if character == "(" and plain[-1:] in ("?", "*", "+", "@", "!"):
                self._extended_glob(parts)
            elif ends is WORD_ENDS and self.take_any(("<(", ">(")):
                parts.append(Substitution(self.nested_script(), quoted=True, as_file=True))
            elif not character or character in ends:
                return parts
            elif self.take("\\"):
                if not self.take("\n"):
                    _add_text(parts, self.advance() or "\\", quoted=True)
            elif self.take("'"):
                _add_text(parts, self.until("'"), quoted=True)
                self.expect("'")
            elif self.take_any(('"', '$"')):
                parts += self.quoted('"')
            elif self.take("$'"):
                _add_text(parts, self._ansi_c_string(), quoted=True)
            else:
                self._expansion(parts, quoted=False)

    def quoted(self, closer: str) -> "Word":
        """Read the inside of double quotes or, with no closer, an unquoted heredoc's body."""
        parts: Word = []
        while True:
            plain = self.until(closer + "\\$`")
            if plain:
                _add_text(parts, plain, quoted=True)
            if self.peek() in ("", closer):
                self.expect(closer)
                return parts or [Text("", quoted=True)]
            if not self.take("\\"):
                self._expansion(parts, quoted=True)
            elif not self.take("\n"):
                escaped = "\\"
                if self.peek() in ("\\", "$", "`", closer):
                    escaped = self.advance()
                _add_text(parts, escaped, quoted=True)

    def arithmetic(self) -> "Word | None":
        """Read `((…))`, or return None if something else stands here, such as two subshells."""
        if self.peek(2) != "((":
            return None
        start = self.at
        level = 0
        self.at += 2
        while level >= 0 and self.at < len(self.text):
            self.until("()")
            if self.advance() == "(":
                level += 1
            else:
                level -= 1
        if level >= 0 or not self.take(")"):
            self.at = start
            return None
        return self.expansions_in(self.text[start + 2 : self.at - 2])

    def expansions_in(self, text: str) -> "Word":
        """Parse other text as if it stood inside double quotes."""
        inner = type(self)(text, self.depth)
        inner.deeper()
        return inner.quoted("")

    def advance(self) -> str:
        character = self.peek()
        self.at += len(character)
        return character

    def _expansion(self, parts: "Word", *, quoted: bool) -> None:
        if self.take("`"):
            parts.append(Substitution(self.separate_script(self._backticks(quoted)), quoted))
            return
        self.take("$")
        expression = self.arithmetic()
        if expression is not None:
            parts.append(Parameter("", quoted, operand=expression))
        elif self.take("("):
            parts.append(Substitution(self.nested_script(), quoted))
        elif self.take("{"):
            parts.append(self._braced_parameter(quoted))
        elif self.peek() and self.peek() in _SPECIAL_PARAMETERS:
            parts.append(Parameter(self.advance(), quoted))
        elif self.peek() and self.peek() in NAME_CHARACTERS:
            name = self.span(NAME_CHARACTERS)
            parts.append(self._modified(name, quoted, BARE_MODIFIERS) or Parameter(name, quoted))
        else:
            _add_text(parts, "$", quoted)

    def _braced_parameter(self, quoted: bool) -> Parameter:
        self.deeper()
        self.take_any(("=", "~", "^"))  # With these, zsh splits and globs as Bash always does.
        name = self.span(NAME_CHARACTERS) or self.take_any(("@", "*"))
        name += self.take_any(("[@]", "[*]", "[0]", "[1]", "[2]"))
        start = self.at
        modified = self._modified(name, quoted, MODIFIERS)
        if modified and self.take("}"):
            self.depth -= 1
            return modified
        self.at = start
        operator = self.take_any(_OPERATORS)
        operand = self.word("}")
        self.expect("}")
        self.depth -= 1
        if operand and not operator:
            name = ""  # A form that is not understood has no name, and so no known value.
        return Parameter(name, quoted, operator, operand)

    def _modified(self, name: str, quoted: bool, operator: str) -> Parameter | None:
        """Read zsh's modifiers after a name, as in `$PWD:h`. `$image:test` has none."""
        start = self.at
        while self.text.startswith(_MODIFIERS, self.at) and not self.peek(3)[2:].isalnum():
            self.at += 2
        if self.at == start:
            return None
        return Parameter(name, quoted, operator, [Text(self.text[start : self.at], quoted=True)])

    def _glob_qualifiers(self, pattern: str) -> bool:
        """Skip zsh's qualifiers at the end of a glob, as in `*(N)`. They only narrow it."""
        inside, closer, after = self.peek(24)[1:].partition(")")
        if not (inside and closer) or after[:1] not in WORD_ENDS:
            return False
        is_plain = not inside.strip("ND./-")
        is_glob = (
            "*" in pattern[:-1] and pattern[-1] not in "?*+@!" and not inside.strip(_QUALIFIERS)
        )
        if not (is_plain or is_glob) or pattern.endswith(("!", "=")):
            return False
        self.at += len(inside) + 2
        self.well_formed &= pattern.endswith(("*", "?", "+", "@"))  # Else Bash refuses it.
        return True

    def _backticks(self, quoted: bool) -> str:
        pieces = [self.until("\\`")]
        while self.take("\\"):
            if self.peek() in ("\\", "$", "`") or (quoted and self.peek() == '"'):
                pieces.append(self.advance())
            else:
                pieces.append("\\")
            pieces.append(self.until("\\`"))
        self.expect("`")
        return "".join(pieces)

    def _ansi_c_string(self) -> str:
        from ratchet.shell.escapes import unescape

        start = self.at
        self.until("\\'")
        while self.take("\\"):
            self.advance()
            self.until("\\'")
        body = self.text[start : self.at]
        self.expect("'")
        return unescape(body)

    def _extended_glob(self, parts: "Word") -> None:
        """Read a glob such as `!(a|b)`. Its matches are not worked out."""
        self.deeper()
        self.take("(")
        last = parts[-1]
        if isinstance(last, Text):
            last.value = last.value[:-1]
        inside = self.word("()")
        while self.take("("):
            inside += self.word("()")
            self.take(")")
            inside += self.word("()")
        self.expect(")")
        self.depth -= 1
        parts.append(Parameter("", quoted=True, operand=inside))


def _add_text(parts: "Word", value: str, quoted: bool) -> None:
    last = parts[-1] if parts else None
    # Joining keeps a keyword split by `\<newline>` whole; the bound keeps joining linear.
    if isinstance(last, Text) and last.quoted == quoted and len(last.value) < 256:
        last.value += value
    else:
        parts.append(Text(value, quoted))
