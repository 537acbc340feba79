"""The names that an inline program's imports give to modules and their functions."""

from ratchet.shell.inline import library
from ratchet.shell.inline.tokens import NAME, STRING, Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.inline.program import Program

_IN_STATEMENT = (NAME, ".", ",", "*", "(", ")", "{", "}")


def read(program: "Program", tokens: list[Token], start: int) -> int:
    """Bind the names of the import statement that starts here, and return where it ends."""
    end = start + 1
    level = 0
    while tokens[end].kind in _IN_STATEMENT or (level and tokens[end].kind == "\n"):
        if tokens[end].kind in ("(", "{"):
            level += 1
        elif tokens[end].kind in (")", "}"):
            level -= 1
        if level < 0:
            break
        end += 1
    keyword = tokens[start].text
    rest = tokens[start + 1 : end]
    words = [token.text for token in rest]
    if keyword == "include" and rest:
        _bind_all(program, words[0])
    elif keyword == "from" and "import" in words:
        at = words.index("import")
        _bind_members(program, ".".join(filter(None, words[:at])), rest[at + 1 :])
    elif program.language == "python":
        for name, alias in aliases(rest):
            if name != alias:
                program.variables[alias] = library.module(name)
    elif tokens[end].kind == STRING:
        _bind_javascript(program, library.module(tokens[end].pieces[0]).text, rest[:-1])
    return end


def aliases(tokens: list[Token]) -> list[tuple[str, str]]:
    """Return each name in a list such as `a, b as c` or `a, b: c`, with what it is called here."""
    found = []
    text = ""
    for token in tokens:
        if token.text:
            text += f" {token.text} "
        else:
            text += token.kind
    for entry in text.replace(" . ", ".").split(","):
        words = entry.translate(dict.fromkeys(map(ord, "(){}:"), " ")).split()
        if words:
            found.append((words[0], words[-1]))
    return found


def _bind_members(program: "Program", module: str, tokens: list[Token]) -> None:
    for name, alias in aliases(tokens):
        if name == "*":
            _bind_all(program, module)
        else:
            program.variables[alias] = program.symbol(f"{module}.{name}")


def _bind_all(program: "Program", module: str) -> None:
    for name in [*program.functions, "os.environ"]:
        holder, _, member = name.rpartition(".")
        if holder == module:
            program.variables[member] = program.symbol(name)


def _bind_javascript(program: "Program", module: str, tokens: list[Token]) -> None:
    kinds = [token.kind for token in tokens]
    braced = len(kinds)
    if "{" in kinds:
        braced = kinds.index("{")
    for _, alias in aliases(tokens[:braced]):
        program.variables[alias] = library.module(module)
    _bind_members(program, module, tokens[braced:])
