"""What is known of the values in an inline program."""

from ratchet.shell import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # The commands that would print what a value holds, such as `cat FILE` or `printenv NAME`.
    Sources = tuple[tuple[str, ...], ...]

TEXT = "text"
PATH = "path"  # An object with methods that act on the file, such as `pathlib.Path`.
SYMBOL = "symbol"  # A name that the program did not define. The text is its dotted form.
ENVIRONMENT = "environment"
LIST = "list"
EITHER = "either"  # A loop's variable, which is each of its items in turn.

_MAX_SOURCES = 16
_MAX_LENGTH = 1 << 13


class Value:
    """`text` may hold UNKNOWN. A LIST has `items`, and `named` ones if it is a map or arguments."""

    __slots__ = ("items", "kind", "named", "sources", "text")

    def __init__(self, text: str = UNKNOWN, kind: str = TEXT, sources: "Sources" = ()) -> None:
        self.text = text
        self.kind = kind
        self.sources = sources
        self.items: list[Value] = []
        self.named: dict[str, Value] = {}

    @property
    def string(self) -> str:
        """Return the value as a string, which is UNKNOWN unless it is text or a path."""
        if self.kind in (TEXT, PATH):
            return self.text
        return UNKNOWN

    def item(self, index: int, *names: str) -> "Value":
        """Return the argument with one of these names, or else the one at this position."""
        for name in names:
            if name in self.named:
                return self.named[name]
        if 0 <= index < len(self.items):
            return self.items[index]
        return NOTHING

    def option(self, name: str) -> "Value":
        """Return a keyword argument, or a field of an argument that holds options."""
        for holder in (self, *self.items[:4]):
            if name in holder.named:
                return holder.named[name]
        return NOTHING

    def is_on(self, name: str) -> bool:
        return self.option(name).text in ("True", "true", "1")


NOTHING = Value()


def sources_of(values: "Iterable[Value]") -> "Sources":
    found = {source: None for value in values for source in value.sources}
    return tuple(found)[:_MAX_SOURCES]


def derived(*values: Value) -> Value:
    """Return an unknown value that shows what these hold."""
    return Value(sources=sources_of(values))


def listed(items: list[Value], named: dict[str, Value] | None = None) -> Value:
    value = Value(kind=LIST, sources=sources_of([*items, *(named or {}).values()]))
    value.items = items
    value.named = named or {}
    return value


def spread(value: Value) -> list[Value]:
    """Return the items of a LIST, or any other value as the only item."""
    if value.kind == LIST:
        return value.items
    return [value]


def either(items: list[Value]) -> Value:
    value = listed([item for item in items[:50] if item.kind != EITHER])
    value.kind = EITHER
    return value


def each(value: Value) -> Value:
    """Return what the variable of a loop over the value holds."""
    if value.kind == LIST and value.items:
        return either(value.items)
    if value.kind == ENVIRONMENT:
        return NOTHING
    return derived(value)


def joined(values: list[Value], separator: str = "") -> Value:
    """Concatenate strings. With one loop variable among them, do so for each of its items."""
    loops = [at for at, value in enumerate(values) if value.kind == EITHER]
    if len(loops) == 1 and len(values) < 16:
        at = loops[0]
        turns = [[*values[:at], item, *values[at + 1 :]] for item in values[at].items]
        return either([joined(turn, separator) for turn in turns])
    if sum(len(value.string) + len(separator) for value in values) > _MAX_LENGTH:
        return derived(*values)
    return Value(separator.join(value.string for value in values), sources=sources_of(values))


def path_of(parts: list[Value]) -> Value:
    """Join parts into a PATH. An absolute part starts it afresh."""
    roots = [at for at, part in enumerate(parts) if part.string.startswith("/")]
    path = joined(parts[max(roots, default=0) :] or [Value(".")], "/")
    for turn in path.items or [path]:
        if turn.kind == TEXT:
            turn.kind = PATH
    return path


def formatted(template: Value, marker: str, arguments: list[Value]) -> Value:
    """Fill arguments in for a marker such as `%s`. Any other marker leaves the text unknown."""
    texts = template.string.split(marker)
    if len(texts) != len(arguments) + 1 or template.string.count(marker[0]) != len(arguments):
        return derived(template, *arguments)
    pieces = [Value(texts[0])]
    for argument, text in zip(arguments, texts[1:], strict=True):
        pieces += [argument, Value(text)]
    return joined(pieces)
