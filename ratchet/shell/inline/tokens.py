"""Splits Python, JavaScript, Ruby, Perl or PHP into tokens, so that strings and comments are data.

A token is a kind and a text. An operator or a bracket is its own kind.
"""

from ratchet.shell import MAX_DEPTH, UNKNOWN
from ratchet.shell.scanner import NAME_CHARACTERS, Scanner

NAME = "name"
STRING = "string"
COMMAND = "command"  # A string that is run, as in backticks.
WORDS = "words"  # A list that is written as one string, as with `qw(a b)`.
OTHER = "other"  # A number or a regular expression.

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPERATORS = (
    "===", "!==", "...", "==", "!=", "<=", ">=", "=>", "->", "::", "&&", "||", "??", "?.", "+=",
    "-=", "/=", ".=", "=~", "!~", "**", "<<", ":=",
)  # fmt: skip
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}
_BEFORE_REGEX = ("if", "unless", "and", "or", "not", "return", "split", "grep", "when", "while")
_PYTHON_PREFIXES = ("r", "b", "f", "u", "rb", "br", "rf", "fr")
# Perl's and Ruby's quotes with a delimiter of choice: the kind, and whether they interpolate.
_QUOTE_WORDS = {
    "q": (STRING, False), "qq": (STRING, True), "qx": (COMMAND, True), "qw": (WORDS, False),
    "%q": (STRING, False), "%Q": (STRING, True), "%x": (COMMAND, True), "%w": (WORDS, False),
    "%W": (WORDS, True), "%r": (OTHER, False), "%i": (OTHER, False),
    **dict.fromkeys(("m", "qr", "s", "tr", "y"), (OTHER, False)),
}  # fmt: skip


class Malformed(Exception):
    """A string or a bracket is left open, so the program would not start."""


class Token:
    """A string's `pieces` are text and interpolated code in turn. A bracket knows its `end`."""

    __slots__ = ("end", "kind", "loop", "pieces", "text")

    def __init__(self, kind: str, text: str = "", pieces: list[str] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.pieces = pieces or []
        self.end = 0
        self.loop = 0  # Where the `for` of a Python comprehension stands.


def tokenize(code: str, language: str) -> list[Token]:
    return _Tokenizer(code, language).all()


class _Tokenizer(Scanner):
    def __init__(self, code: str, language: str) -> None:
        super().__init__(code)
        self._language = language
        self._has_sigils = language in ("perl", "php")
        self._tokens: list[Token] = []
        self._open: list[Token] = []
        self._heredoc_end = ""

    def all(self) -> list[Token]:
        """Return all of the program's tokens. Raise Malformed if a bracket is left open."""
        while True:
            self.span(" \t\r")
            character = self.peek()
            if not character:
                break
            if character in NAME_CHARACTERS:
                self._word()
            elif character in "()[]{}":
                self._bracket(self.advance())
            elif character == "\n":
                self._line_end()
            elif character in "'\"`":
                self._string("")
            elif not (self._comment() or self._special()):
                self._operator()
        if self._open:
            raise Malformed
        return self._tokens

    def _last(self) -> Token:
        return self._tokens[-1] if self._tokens else Token(";")

    def _word(self) -> None:
        word = self.span(NAME_CHARACTERS)
        following = self.peek()
        language = self._language
        if word[0].isdigit():
            self._tokens.append(Token(OTHER, word))
        elif language == "python" and following in ("'", '"') and word.lower() in _PYTHON_PREFIXES:
            self._string(word.lower())
        elif language == "perl" and word in _QUOTE_WORDS and self._is_delimiter(following):
            self._delimited(word)
        else:
            if language == "ruby" and following in ("?", "!") and self.peek(2)[1:] != "=":
                word += self.advance()
            if language == "python" and word == "for" and self._open and not self._open[-1].loop:
                self._open[-1].loop = len(self._tokens)
            self._tokens.append(Token(NAME, word))

    def _is_delimiter(self, character: str) -> bool:
        return bool(character) and character in "/({[<|!#'\"~" and self._last().kind != "."

    def _bracket(self, bracket: str) -> None:
        token = Token(bracket)
        if bracket in CLOSERS:
            self._open.append(token)
        elif self._open and CLOSERS[self._open[-1].kind] == bracket:
            self._open.pop().end = len(self._tokens)
        else:
            raise Malformed
        if len(self._open) > MAX_DEPTH:
            raise Malformed
        self._tokens.append(token)

    def _line_end(self) -> None:
        self.at += 1
        while self._heredoc_end and self.peek():
            if self.until("\n").strip(" \t;") == self._heredoc_end:
                self._heredoc_end = ""
            self.take("\n")
        in_block = bool(self._open) and self._open[-1].kind == "{" and self._language != "python"
        continues = self._has_sigils or self._last().kind in (",", "+", "=", ".", "\n")
        if (in_block or not self._open) and not continues:
            self._tokens.append(Token("\n"))

    def _comment(self) -> bool:
        has_slashes = self._language in ("javascript", "php")
        if has_slashes and self.take("/*"):
            end = self.text.find("*/", self.at)
            if end < 0:
                raise Malformed
            self.at = end + 2
        elif (has_slashes and self.take("//")) or (
            self._language != "javascript" and self.take("#")
        ):
            self.until("\n")
        else:
            return self.take("\\\n")
        return True

    def _special(self) -> bool:
        """Read a variable with a sigil, a regular expression, a heredoc or a `%w` string."""
        if self._language == "python":
            return False
        character = self.peek()
        ahead = self.peek(3)
        is_hash = self._language == "perl" and ahead == "%EN"
        if character in "$@" or is_hash:
            self.at += 1
            name = self.span(NAME_CHARACTERS)
            if not name and self._language != "javascript":
                name = self.take_any(("#", "'", '"', "`", "/", "!"))
            self._tokens.append(Token(NAME, f"${name}"))
        elif character == "/" and self._expects_value() and self._language != "php":
            self._regex()
        elif (
            self._language == "ruby" and ahead[:2] in _QUOTE_WORDS and self._is_delimiter(ahead[2:])
        ):
            self.at += 2
            self._delimited(ahead[:2])
        elif ahead[:2] == "<<" and (ahead[2:].isupper() or ahead[2:] in ("~", "-", "<", "'", '"')):
            self.span("<~-'\"")
            self._heredoc_end = self.span(NAME_CHARACTERS)
            self.span("'\"")
            self._tokens.append(Token(STRING, pieces=[UNKNOWN]))
        else:
            return False
        return True

    def _expects_value(self) -> bool:
        last = self._last()
        if last.kind == NAME:
            return last.text in _BEFORE_REGEX
        return last.kind not in (STRING, OTHER, ")", "]", "}", "/")

    def _regex(self) -> None:
        self.at += 1
        in_class = False
        while True:
            self.until("/\\[]")
            character = self.advance()
            if not character:
                raise Malformed
            if character == "/" and not in_class:
                break
            if character == "\\":
                self.advance()
            elif character != "/":
                in_class = character == "["
        self._tokens.append(Token(OTHER))

    def _operator(self) -> None:
        operator = self.take_any(_OPERATORS) or self.advance()
        if self._has_sigils:  # They join strings with a dot.
            operator = {".": "+", ".=": "+=", "+": "-"}.get(operator, operator)
        if operator in ("::", "?.") or (operator == "->" and self._has_sigils):
            operator = "."
        if operator == "." and self._last().kind == "\n":
            self._tokens.pop()
        self._tokens.append(Token(operator))

    def _string(self, prefix: str) -> None:
        language = self._language
        quote = ""
        if language == "python":
            quote = self.take_any(('"""', "'''"))
        if not quote:
            quote = self.advance()
        if language == "python":
            interpolates = "f" in prefix
        elif language == "javascript":
            interpolates = quote == "`"
        else:
            interpolates = quote != "'"
        is_raw = "r" in prefix or (quote == "'" and language not in ("python", "javascript"))
        pieces = self._pieces("", quote, interpolates=interpolates, is_raw=is_raw)
        kind = STRING
        if quote == "`" and language != "javascript":
            kind = COMMAND
        self._tokens.append(Token(kind, pieces=pieces))

    def _delimited(self, word: str) -> None:
        kind, interpolates = _QUOTE_WORDS[word]
        opener = self.advance()
        closer = {**CLOSERS, "<": ">"}.get(opener, opener)
        nests = opener if opener != closer else ""
        pieces = self._pieces(nests, closer, interpolates=interpolates, is_raw=not interpolates)
        if word in ("s", "tr", "y"):
            self.until(nests or self.peek())
            self.take(nests)
            self._pieces(nests, closer, interpolates=False, is_raw=True)
        self._tokens.append(Token(kind, pieces=pieces))

    def _pieces(self, opener: str, closer: str, *, interpolates: bool, is_raw: bool) -> list[str]:
        """Read a string up to its closer, as text and interpolated code in turn."""
        pieces: list[str] = []
        text: list[str] = []
        stops = opener + closer[0] + "\\"
        if interpolates:
            stops += "{$#"
        level = 0
        while True:
            text.append(self.until(stops))
            if not level and self.take(closer):
                return [*pieces, "".join(text)]
            code = self._interpolation() if interpolates else ""
            if code:
                pieces += ["".join(text), code]
                text = []
                continue
            character = self.advance()
            if not character:
                raise Malformed
            if character == "\\":
                character = self._escaped(is_raw=is_raw)
            elif opener and character == opener:
                level += 1
            elif opener and character == closer:
                level -= 1
            text.append(character)

    def _escaped(self, *, is_raw: bool) -> str:
        character = self.advance()
        if not is_raw and character in _ESCAPES:
            return _ESCAPES[character]
        if is_raw or character.isalnum():
            return "\\" + character
        return character

    def _interpolation(self) -> str:
        """Read the code that stands here inside a string, if any does."""
        if self._has_sigils and self.peek() == "$" and self.peek(2)[1:].isidentifier():
            start = self.at
            self.at += 1
            self.span(NAME_CHARACTERS)
            subscript = self.take_any(("{", "["))
            if subscript:
                self.span(NAME_CHARACTERS + "$'")
                self.take(CLOSERS[subscript])
            return self.text[start : self.at]
        if self._language == "python" and self.take("{{"):
            return "'{'"
        openers = {"python": "{", "javascript": "${", "ruby": "#{", "perl": "${", "php": "{$"}
        if not self.take(openers[self._language]):
            return ""
        start = self.at
        level = 1
        while level:
            self.until("{}")
            if not self.peek():
                raise Malformed
            if self.advance() == "{":
                level += 1
            else:
                level -= 1
        code = self.text[start : self.at - 1] + " "
        if self._has_sigils:
            return "$" + code
        return code
