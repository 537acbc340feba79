"""Turns words into arguments: braces, `~`, variables, substitutions, splitting and globs."""

from ratchet.shell import UNKNOWN, Match
from ratchet.shell.syntax import Parameter, Text, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.state import State, Streams
    from ratchet.shell.syntax import Substitution, Word
    from ratchet.shell.walker import Walker

    # An argument in the making: its stretches of text, and whether each was quoted.
    Field = list[tuple[str, bool]]

_SPECIAL = frozenset("~{*?[")
_MAX_VARIABLE_LENGTH = 1 << 13


class Expander:
    """Expands words in one state. Substitutions are walked on the way, and so are judged."""

    __slots__ = ("state", "streams", "walker")

    def __init__(self, walker: "Walker", state: "State", streams: "Streams") -> None:
        self.walker = walker
        self.state = state
        self.streams = streams

    def arguments(self, words: "list[Word]") -> list[str]:
        arguments = []
        for word in words:
            plain = literal(word)
            if plain is not None and _SPECIAL.isdisjoint(plain):
                arguments.append(plain)
                continue
            for variant in self._braces(word):
                for field in self._fields(self._tilde(variant)):
                    arguments += self._glob(field)
        self.walker.spend_copying(arguments)
        return arguments

    def text(self, word: "Word") -> str:
        """Return the word as one string, as in an assignment or a heredoc."""
        pieces = []
        for part in self._tilde(word):
            if isinstance(part, Text):
                pieces.append(part.value)
            else:
                pieces.append(_joined(" ", self._values(part)))
        return _joined("", pieces)

    def _values(self, part: "Parameter | Substitution") -> list[str]:
        if not isinstance(part, Parameter):
            values = [self.walker.substitute(part, self.state, self.streams)]
        elif (
            part.operator
            or not part.name.isidentifier()
            or isinstance(self.state.variables.get(part.name), list)
        ):
            from ratchet.shell import parameters

            values = parameters.values(part, self)
        else:
            value = self.state.text(part.name)
            if len(value) >= _MAX_VARIABLE_LENGTH:
                value = UNKNOWN
            values = [value]
        if isinstance(part, Parameter) and part.name and not part.operator.endswith("+"):
            self.walker.note_origin(part.name, self.state)
        self.walker.spend_copying(values)
        return values

    def _braces(self, word: "Word") -> "list[Word]":
        if not any(isinstance(p, Text) and not p.quoted and "{" in p.value for p in word):
            return [word]
        from ratchet.shell import braces

        return braces.expand(word, self.walker.spend)

    def _tilde(self, word: "Word") -> "Word":
        if not word:
            return word
        first = word[0]
        if not isinstance(first, Text) or first.quoted or "~" not in first.value:
            return word
        # Bash also expands it in an argument that looks like an assignment: `dd of=~/x`.
        before, _, after = first.value.partition("~")
        user, slash, rest = after.partition("/")
        is_assignment = before.endswith("=") and before[:-1].isidentifier()
        if (before and not is_assignment) or not (slash or len(word) == 1):
            return word
        variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
        folder = self.state.text(variable) if variable else self.state.home_of(user)
        if not user and folder == UNKNOWN:
            folder = self.state.home_of("")
        return [Text(before + folder, quoted=True), Text(slash + rest, quoted=False), *word[1:]]

    def _fields(self, word: "Word") -> "list[Field]":
        fields: list[Field] = [[]]
        for part in word:
            if isinstance(part, Text):
                fields[-1].append((part.value, part.quoted))
                continue
            values = self._values(part)
            if not part.quoted and not (len(values) == 1 and isinstance(values[0], Match)):
                values = " ".join(values).replace("\n", " ").replace("\t", " ").split(" ")
            for index, value in enumerate(values):
                if index:
                    fields.append([])
                if value or part.quoted:
                    fields[-1].append((value, part.quoted))
        return [field for field in fields if field]

    def _glob(self, field: "Field") -> list[str]:
        text = _joined("", [piece for piece, _ in field])
        bare = "".join(piece for piece, quoted in field if not quoted)
        if "*" not in bare and "?" not in bare and not ("[" in bare and "]" in bare):
            return [text]
        from ratchet.files import wildcard
        from ratchet.shell import globs

        pattern = ""
        for piece, quoted in field:
            if quoted:
                piece = wildcard.escape(piece)
            pattern += piece
        return globs.expand(pattern, self.state.cwd, self.walker)


def _joined(separator: str, pieces: list[str]) -> str:
    """Join the pieces as `str.join` does, except that a lone Match stays a Match."""
    if len(pieces) == 1:
        return pieces[0]
    return separator.join(pieces)
