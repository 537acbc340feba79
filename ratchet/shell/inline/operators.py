"""What the binary operators of an inline program make of their operands."""

from ratchet.shell.inline import values
from ratchet.shell.inline.values import LIST, NOTHING, PATH, Value

_AND = ("and", "&&")
_OR = ("or", "||", "??")
LOGICAL = (*_AND, *_OR)
# Comparisons and arithmetic, whose result is no path and shows nothing of the operands.
TESTS = (
    "==", "!=", "===", "!==", "<", ">", "<=", ">=", "=~", "!~", "in", "not", "is", "eq", "ne", "-",
    "*", "**", "<<", "&",
)  # fmt: skip
ALL = {"+", "/", "%", "?", *LOGICAL, *TESTS}


def combine(left: Value, operator: str, right: Value, language: str) -> Value:
    """Return the result of an operation, as far as it can be known."""
    if operator == "+":
        return _add(left, right, language)
    if operator == "/":
        return values.path_of([left, right])
    if operator == "%":
        return values.formatted(left, "%s", values.spread(right))
    if operator in _OR:
        return left
    if operator in _AND:
        return values.derived(right)
    return NOTHING


def _add(left: Value, right: Value, language: str) -> Value:
    if LIST in (left.kind, right.kind):
        items = (left.items or [NOTHING]) + (right.items or [NOTHING])
        return values.listed(items[:200])
    if language == "ruby" and left.kind == PATH:
        # `Dir.home + "/a"` and `Pathname + "a"` both lead into the folder.
        return values.path_of([left, Value(right.string.lstrip("/"))])
    return values.joined([left, right])
