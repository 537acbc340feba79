"""Check parsed settings against a msgspec type, and say in one line what is wrong.

A message names the key and the next step. It never quotes a value, which may be a secret.
The guard's own files are checked in `reader.py`, since a hook must read them without msgspec.
"""

import re
from collections.abc import Callable, Iterator
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import inspect as types

from ratchet.files import text

T = TypeVar("T")

_LISTS = (types.ListType, types.VarTupleType)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Invalid(ValueError):
    """A mistake in settings. `key` is its dotted path, and is empty for the whole document."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(text.one_line(message))
        self.key = key


def convert(value: object, kind: type[T], *, strict: bool = True) -> T:
    """Return the value as that type, or raise Invalid. Unless `strict`, "3" is a number too."""
    try:
        _require_storable(value, "")
        return msgspec.convert(value, kind, strict=strict)
    except RecursionError:
        raise Invalid("", "it is nested too deeply. Flatten it.") from None
    except msgspec.ValidationError:
        raise _locate(value, kind, "", strict) from None


def tidy(value: object, kind: type, on_unknown: Callable[[str, str, list[str]], None]) -> Any:
    """Prepare settings that a person typed for `convert`.

    A blank value is left out, and a single value stands for a list of one. An unknown key is left
    out too, and `on_unknown` gets its path, its name and the keys that could stand there.
    """

    def visit(value: object, shape: types.Type, key: str) -> object:
        if isinstance(shape, _LISTS):
            items = value if isinstance(value, list) else [value]
            return [visit(item, shape.item_type, f"{key}[{n}]") for n, item in enumerate(items)]
        if not (isinstance(shape, types.StructType) and isinstance(value, dict)):
            return value
        fields = _fields(shape)
        kept = {}
        for name, item in value.items():
            if name not in fields:
                on_unknown(_join(key, name), str(name), list(fields))
            elif item is not None and item != "":
                kept[name] = visit(item, fields[name].type, _join(key, name))
        return kept

    return visit(value, types.type_info(kind), "")


def wrong(key: str, expected: str) -> Invalid:
    """Return the error for a value that is not what its key takes."""
    subject = f"`{key}`" if key else "its top level"
    return Invalid(key, f"{subject} is wrong. Make it {expected}.")


def unknown(key: str, name: str, known: list[str]) -> Invalid:
    """Return the error for a key that means nothing, with the nearest one that does."""
    problem = f"unknown key `{text.one_line(key, 100)}`."
    if not known:
        return Invalid(key, f"{problem} Remove it.")
    by_lower_case = {each.lower(): each for each in known}
    nearest = by_lower_case[text.nearest(name[:100].lower(), list(by_lower_case))]
    return Invalid(key, f"{problem} Did you mean `{nearest}`? Its keys are: {', '.join(known)}.")


def _require_storable(value: object, key: str) -> None:
    """Refuse text that neither SQLite nor a program's arguments can hold."""
    if isinstance(value, dict):
        for name, item in value.items():
            _require_storable(name, key)
            _require_storable(item, _join(key, name))
    elif isinstance(value, list):
        for item in value:
            _require_storable(item, key)
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        subject = f"`{key}`" if key else "it"
        raise Invalid(key, f"{subject} holds a NUL or a character that is not UTF-8. Remove that.")


def _locate(value: object, kind: Any, key: str, strict: bool) -> Invalid:
    """Return the innermost mistake in a value that msgspec has refused.

    msgspec tells the place only in the wording of its message, and that may quote the value.
    """
    for option in _options(kind):
        if _is_struct(option) and isinstance(value, dict):
            mistake = _wrong_keys(value, option, key)
            if mistake:
                return mistake
        for inner_key, item, item_kind in _parts(value, option, key):
            try:
                msgspec.convert(item, item_kind, strict=strict)
            except msgspec.ValidationError:
                return _locate(item, item_kind, inner_key, strict)
    expected = _describe(types.type_info(kind))
    if isinstance(value, str) and {int, float} & set(_options(kind)):
        expected += ", without quotes"
    return wrong(key, expected)


def _wrong_keys(table: dict[Any, Any], kind: type[msgspec.Struct], key: str) -> Invalid | None:
    """Return the error for a key that is unknown or missing, if there is one."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
    for name in table:
        if name not in fields and kind.__struct_config__.forbid_unknown_fields:
            return unknown(_join(key, name), str(name), list(fields))
    for name, field in fields.items():
        if field.required and name not in table:
            missing = _join(key, name)
            expected = _describe(types.type_info(field.type))
            return Invalid(missing, f"`{missing}` is missing. Set it to {expected}.")
    return None


def _parts(value: object, kind: Any, key: str) -> Iterator[tuple[str, object, Any]]:
    """Yield the key, value and type of each thing that a list or a table holds."""
    if get_origin(kind) in (list, tuple) and isinstance(value, list):
        for number, item in enumerate(value):
            yield f"{key}[{number}]", item, get_args(kind)[0]
    if not isinstance(value, dict):
        return
    if _is_struct(kind):
        for field in msgspec.structs.fields(kind):
            if field.encode_name in value:
                yield _join(key, field.encode_name), value[field.encode_name], field.type
    # A table of plain values is reported whole: a mistyped variable's name may hold its secret.
    if get_origin(kind) is dict and _is_struct(get_args(kind)[1]):
        for name, item in value.items():
            yield _join(key, name), item, get_args(kind)[1]


def _options(kind: Any) -> list[Any]:
    """Return the members of a union, or else the one type, without constraints."""
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [option for member in get_args(kind) for option in _options(member)]
    return [kind]


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _describe(shape: types.Type) -> str:
    """Say in words what a type takes."""
    match shape:
        case types.Metadata():
            # A pattern cannot be put into words, so its type says `extra={"expected": ...}`.
            described = (shape.extra or {}).get("expected")
            return str(described or _describe(shape.type))
        case types.UnionType():
            members = [each for each in shape.types if not isinstance(each, types.NoneType)]
            return ", or ".join(map(_describe, members))
        case types.LiteralType():
            return f"one of {', '.join(map(str, shape.values))}"
        case types.BoolType():
            return "true or false, without quotes"
        case types.IntType():
            return f"a whole number{_limits(shape)}"
        case types.FloatType():
            return f"a number{_limits(shape)}"
        case types.StrType() if shape.min_length:
            return "text in quotes, not empty"
        case types.StrType():
            return "text in quotes"
        case types.ListType() | types.VarTupleType() if shape.min_length:
            return f"a list of at least one item, where each item is {_describe(shape.item_type)}"
        case types.ListType() | types.VarTupleType():
            return f"a list, where each item is {_describe(shape.item_type)}"
        case types.DictType():
            return f"an object, where each value is {_describe(shape.value_type)}"
        case types.StructType():
            return f"an object with the keys {', '.join(_fields(shape))}"
    return "any value"


def _limits(shape: types.IntType | types.FloatType) -> str:
    bounds = {"at least": shape.ge, "more than": shape.gt, "at most": shape.le}
    limits = [f"{words} {bound:,.12g}" for words, bound in bounds.items() if bound is not None]
    if not limits:
        return ""
    return ", " + " and ".join(limits)


def _fields(shape: types.StructType) -> dict[str, types.Field]:
    return {field.encode_name: field for field in shape.fields}


def _join(key: str, name: object) -> str:
    return f"{key}.{name}" if key else str(name)
