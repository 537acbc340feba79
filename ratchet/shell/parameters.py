"""The value of `$1`, `"$@"`, `${array[@]}`, `${name:-default}`, `${name%suffix}` and their kin."""

from ratchet.files import wildcard
from ratchet.shell import UNKNOWN, paths
from ratchet.shell.syntax import BARE_MODIFIERS, MODIFIERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.expand import Expander
    from ratchet.shell.state import State
    from ratchet.shell.syntax import Parameter


def values(parameter: "Parameter", expander: "Expander") -> list[str]:
    """Return the parameter's value: one string, or one for each element of an array."""
    operand = expander.text(parameter.operand)
    found = _look_up(parameter.name, expander.state)
    as_in_zsh = _look_up_in_zsh(parameter, expander.state)
    if as_in_zsh not in (None, found) or parameter.operator == BARE_MODIFIERS:
        expander.walker.differs_in_zsh = True
    if expander.walker.is_zsh and as_in_zsh is not None:
        found = as_in_zsh
    if parameter.operator == BARE_MODIFIERS and not expander.walker.is_zsh:
        return ["".join(found[:1]) + operand]
    if parameter.operator in (MODIFIERS, BARE_MODIFIERS):
        from ratchet.shell import zsh

        return [zsh.modified(value, operand, expander) for value in found]
    operator = parameter.operator.removeprefix(":")
    # The guard's environment is the shell's, as far as can be told, so what it lacks is unset.
    is_unset = not found or (found == [UNKNOWN] and parameter.name not in expander.state.variables)
    is_missing = is_unset or (parameter.operator.startswith(":") and found == [""])

    if not parameter.name:
        return [UNKNOWN]
    if operator in ("-", "=") and is_missing:
        return [operand]
    if operator == "+":
        return [""] if is_missing else [operand]
    if operator in ("", "?") and not found and not parameter.name.endswith(("@", "@]")):
        return [""]
    if operator in ("", "?", "-", "="):
        return found
    expander.walker.spend(sum(len(value) ** 2 // 16 for value in found if len(value) < 512))
    return [_edited(value, operator, operand) for value in found]


def _look_up(name: str, state: "State") -> list[str]:
    if name.isdigit() and name != "0":
        arguments = state.items("@")
        if arguments == [UNKNOWN]:
            return arguments
        index = int(name[:6]) - 1
        return arguments[index : index + 1]
    if name in ("$", "!", "?", "#", "-"):
        return ["0" + UNKNOWN]  # Not known, but never empty and never a path.
    if name in ("@", "*"):
        return state.items("@")
    array, _, subscript = name.removesuffix("]").partition("[")
    if subscript in ("@", "*"):
        return state.items(array)
    index = {"1": 1, "2": 2}.get(subscript, 0)
    return state.items(array)[index : index + 1]


def _look_up_in_zsh(parameter: "Parameter", state: "State") -> list[str] | None:
    """Return an array's elements as zsh gives them: all for the bare name, and counted from 1."""
    name, _, subscript = parameter.name.removesuffix("]").partition("[")
    array = state.variables.get(name)
    if not (isinstance(array, list) and name.isidentifier()):
        return None
    if subscript in ("1", "2"):
        return array[int(subscript) - 1 :][:1]
    if subscript:
        return None
    if parameter.quoted and array:
        return [" ".join(array)]
    return array


def _edited(value: str, operator: str, operand: str) -> str:
    """Apply `/`, `//`, `#`, `##`, `%` or `%%` to a value."""
    if UNKNOWN in value + operand or len(value + operand) >= 512:
        return UNKNOWN
    if operator in ("/", "//"):
        old, _, new = operand.partition("/")
        if not old or wildcard.is_pattern(old) or old[0] in "#%":
            return UNKNOWN
        count = 1 if operator == "/" else -1
        return value.replace(old, new, count)[: paths.MAX_LENGTH]
    cuts = range(len(value) + 1)
    if operator not in ("#", "%%"):
        cuts = cuts[::-1]
    for cut in cuts:
        if operator[0] == "#" and wildcard.matches(operand, value[:cut]):
            return value[cut:]
        if operator[0] == "%" and wildcard.matches(operand, value[cut:]):
            return value[:cut]
    return value
