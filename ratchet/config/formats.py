"""Parse JSON and YAML settings. A key that is set twice is refused, since one would be lost."""

import json
from typing import TYPE_CHECKING, Any

from ratchet.config.loader import Invalid
from ratchet.files import syntax_hints, text

if TYPE_CHECKING:
    import yaml

# How many characters aliases may add to a YAML document.
_MAX_ALIAS_GROWTH = 200_000


def decode(data: bytes) -> str:
    """Return a settings file's text. Mixed encodings are refused: a path would be garbled."""
    return text.decode_strict(data, lambda problem: Invalid("", problem))


def parse_json(source: str, *, allow_repeats: bool = False) -> Any:
    """Return what a JSON text holds, or raise Invalid."""
    make_object = dict if allow_repeats else _json_object
    try:
        return json.loads(source, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        place = f"column {error.colno}"
        if "\n" in source:
            place = f"line {error.lineno}, {place}"
        reason = error.msg.removesuffix(" at")
        advice = syntax_hints.advice(source, json.loads)
        raise Invalid("", f"invalid JSON at {place}: {reason}. {advice}") from None
    except RecursionError:
        raise Invalid("", "it is nested too deeply. Flatten it.") from None
    except Invalid:
        raise
    except ValueError:
        raise Invalid("", "it holds a number with too many digits. Shorten it.") from None


def parse_yaml(source: str) -> Any:
    """Return what a YAML text holds, or raise Invalid."""
    import yaml

    # Text pasted from a web page is indented with no-break spaces.
    source = source.replace("\xa0", " ")
    try:
        parser = yaml.SafeLoader(source)
        root = parser.get_single_node()
        if root is None:
            return None
        if _check_yaml_node(root, {}) > 2 * len(source) + _MAX_ALIAS_GROWTH:
            raise Invalid("", "its aliases expand to too much. Write the values out.")
        return parser.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = mark.line + 1 if mark else 1
        if mark and source[mark.index : mark.index + 1] == "\t":
            raise Invalid("", f"line {line} holds a tab. Indent with spaces.") from None
        raise Invalid("", f"invalid YAML at line {line}: {error.problem}. Fix that line.") from None
    except RecursionError:
        problem = "it is nested too deeply, or an alias holds itself. Write the values out."
        raise Invalid("", problem) from None
    except Invalid:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise Invalid("", f"invalid YAML: {text.one_line(str(error), 200)}. Fix that.") from None


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    _require_distinct([key for key, _value in pairs])
    return dict(pairs)


def _check_yaml_node(node: "yaml.Node", sizes: dict[int, int]) -> int:
    """Refuse repeated keys, and return the node's size with every alias written out.

    Each node is measured once, so this is quick even where the expansion would fill the memory.
    """
    import yaml

    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 1
    if id(node) not in sizes:
        children = node.value
        if isinstance(node, yaml.MappingNode):
            keys = [key for key, _value in node.value]
            _require_distinct([key.value for key in keys if isinstance(key, yaml.ScalarNode)])
            children = keys + [value for _key, value in node.value]
        sizes[id(node)] = 1 + sum(_check_yaml_node(child, sizes) for child in children)
    return sizes[id(node)]


def _require_distinct(keys: list[str]) -> None:
    seen = set()
    for key in keys:
        if key in seen:
            raise Invalid(key, f"`{text.one_line(key, 100)}` is set twice. Join the two.")
        seen.add(key)
