"""The variables and functions of an inline program."""

from ratchet.shell.inline import library, values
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
        if names:
            self.variables[names[-1]] = value if len(names) == 1 else values.derived(value)

    def symbol(self, name: str) -> Value:
        if name in self.variables:
            return self.variables[name]
        if name in _ENVIRONMENTS:
            return library.environment()
        return Value(name[-100:], SYMBOL)

    def function(self, symbol: Value) -> "library.Function | None":
        name = symbol.text.removesuffix("Sync").replace(".promises", "")
        if self.language == "perl":  # `File::Path::rmtree` is also `rmtree`.
            name = name.rpartition(".")[2]
        return self.functions.get(name) if symbol.kind == SYMBOL else None

    def for_each_turn(self, given: list[Value], act: "Callable[[list[Value]], Value]") -> Value:
        """Act on the values; where one is a loop's variable, once for each of its items."""
        loops = [at for at, value in enumerate(given) if value.kind == EITHER]
        if not loops or not self.effects.run.walker.has_time:
            return act(given)
        at = loops[0]
        self.effects.run.walker.spend(len(given) * len(given[at].items))
        return values.either([act([*given[:at], i, *given[at + 1 :]]) for i in given[at].items])
