"""Steps through the tokens of an inline program."""

from ratchet.shell.inline.tokens import NAME, Token

# Words that may stand before a name or a value, and change nothing that the guard follows.
PREFIXES = {"await", "new", "async", "const", "let", "var", "my", "our", "local"}
_END = Token("end")


class TokenCursor:
    """A position in a list of tokens. Looking a few tokens past the end is safe."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens + [_END] * 5
        self._at = 0

    def _is_annotated(self) -> bool:
        """Return whether `name: type = value` stands here."""
        return [self._peek(ahead).kind for ahead in range(4)] == [NAME, ":", NAME, "="]

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._at + ahead]

    def _take(self, kind: str, text: str = "") -> bool:
        token = self._tokens[self._at]
        found = token.kind == kind and token.text == text
        if found:
            self._at += 1
        return found

    def _names(self, *enders: str) -> list[str]:
        """Read the names of a loop or a parameter list, up to a word or a sign that ends them."""
        names = []
        while self._peek().kind in (NAME, ",", "(", "[", "*") and self._peek().text not in enders:
            token = self._peek()
            inside = self._tokens[self._at : (token.end or self._at) + 1]
            names += [each.text for each in inside if each.kind == NAME]
            self._at += len(inside)
        return [name for name in names if name not in PREFIXES]
