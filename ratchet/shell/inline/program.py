"""The variables and functions of an inline program."""

from ratchet.shell.inline import library, methods, values
from ratchet.shell.inline.effects import Effects
from ratchet.shell.inline.values import EITHER, NOTHING, SYMBOL, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "ENV", "$ENV", "$_ENV", "$_SERVER")


class Program:
    """What is shared by a program's code and the code inside its strings."""

    def __init__(self, effects: Effects, language: str) -> None:
        self.effects = effects
        self.language = language
        self.functions = library.functions_of(language)
        self.variables: dict[str, Value] = {}
        self.nested_strings = 0

    def bind(self, names: list[str], value: Value) -> None:
        """Give a loop's or a block's variables their value. Of a pair, the second shows it."""
        if ("printenv",) in value.sources and self.effects.has_conditions:
            value = NOTHING
        self.variables.update(dict.fromkeys(names, NOTHING))
        if len(names) > 1:
            value = values.derived(value)
        if names:
            self.variables[names[-1]] = value

    def symbol(self, name: str) -> Value:
        if name in self.variables:
            return self.variables[name]
        if name in _ENVIRONMENTS:
            return library.environment()
        return Value(name[-100:], SYMBOL)

    def function(self, symbol: Value) -> "library.Function | None":
        if symbol.kind != SYMBOL:
            return None
        name = symbol.text.removesuffix("Sync").replace(".promises", "")
        if self.language == "perl":  # `File::Path::rmtree` is also `rmtree`.
            name = name.rpartition(".")[2]
        return self.functions.get(name)

    def for_each_turn(self, given: list[Value], act: "Callable[[list[Value]], Value]") -> Value:
        """Act on the values; where one is a loop's variable, once for each of its items."""
        loops = [at for at, value in enumerate(given) if value.kind == EITHER]
        if not loops or not self.effects.run.walker.has_time:
            return act(given)
        at = loops[0]
        self.effects.run.walker.spend(len(given) * len(given[at].items))
        return values.either([act([*given[:at], i, *given[at + 1 :]]) for i in given[at].items])

    def call(self, function: "library.Function | None", arguments: Value) -> Value:
        """Follow a call of a library function, and return its result."""
        if function is None:
            return NOTHING
        self.effects.run.walker.spend(sum(len(item.items) for item in arguments.items))
        return self.for_each_turn(
            arguments.items,
            lambda turn: function(self.effects, values.listed(turn, arguments.named)) or NOTHING,
        )

    def method(self, receiver: Value, name: str, arguments: Value) -> Value:
        """Follow a call of a method, and return its result."""
        self.effects.run.walker.spend(len(receiver.items) // 8 + len(receiver.text) // 64)
        return self.for_each_turn(
            [receiver], lambda turn: methods.call_method(self.effects, turn[0], name, arguments)
        )

    def member(self, value: Value, name: str) -> Value:
        """Return a module's member, a map's field or an object's property."""
        if value.kind == SYMBOL:
            return self.symbol(f"{value.text}.{name}")
        return value.named.get(name) or self.method(value, name, values.listed([]))
