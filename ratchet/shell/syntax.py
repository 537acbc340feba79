"""The tree that both front ends produce. A word is a list of parts."""

TYPE_CHECKING = False

# The operators of a Parameter for zsh's `${name:h}`, and for `$name:h`, which is text to Bash.
MODIFIERS = "{:}"
BARE_MODIFIERS = ":"


class Text:
    __slots__ = ("quoted", "value")

    def __init__(self, value: str, quoted: bool) -> None:
        self.value = value
        self.quoted = quoted


class Parameter:
    """`$name` or `${name<operator><operand>}`. Arithmetic has no name, and so no known value."""

    __slots__ = ("name", "operand", "operator", "quoted")

    def __init__(self, name: str, quoted: bool, operator: str = "", operand: "Word | None" = None):
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.operand = operand or []


class Substitution:
    """`$(…)` or backticks; with `as_file`, `<(…)` or `>(…)`."""

    __slots__ = ("as_file", "quoted", "script")

    def __init__(self, script: "Script", quoted: bool, as_file: bool = False) -> None:
        self.script = script
        self.quoted = quoted
        self.as_file = as_file


class Redirect:
    """For a heredoc or a here-string, the operator is `<<` and the target is the text."""

    __slots__ = ("descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: "Word") -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class ShellCommand:
    """One stage of a pipeline. What its fields hold depends on its kind:

    simple       assignments, words, and the source text
    group        one body; `subshell` is the same in a shell of its own
    if           bodies: condition, branch, condition, branch, … and perhaps an else
    while        bodies: condition, loop
    for          name, words, and one body
    case         words: the subject and the patterns; a body for each arm
    test         words that are expanded and no more: `[[ … ]]` and `(( … ))`
    function     name and one body
    """

    __slots__ = ("assignments", "bodies", "kind", "name", "redirects", "source", "words")

    def __init__(self, kind: str, *bodies: "Script", name: str = "") -> None:
        self.kind = kind
        self.name = name
        self.bodies = list(bodies)
        self.source = ""
        self.assignments: list[Assignment] = []
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []


class Pipeline:
    """`joiner` ties it to the pipeline before: `;`, `&&` or `||`."""

    __slots__ = ("background", "commands", "joiner", "negated")

    def __init__(
        self, commands: list[ShellCommand], joiner: str = ";", negated: bool = False
    ) -> None:
        self.commands = commands
        self.joiner = joiner
        self.negated = negated
        self.background = False


if TYPE_CHECKING:
    Word = list[Text | Parameter | Substitution]
    Script = list[Pipeline]
    # The name (ending in `+` to append), the value or values, and whether it is an array.
    Assignment = tuple[str, list[Word], bool]


def literal(word: "Word") -> str | None:
    """Return the word's text, if it is nothing but unquoted text."""
    if len(word) != 1:
        return None
    part = word[0]
    if isinstance(part, Text) and not part.quoted:
        return part.value
    return None
