"""Parsing a JSON document so that a message can name the line on which each object begins."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ratchet.config import formats

_UP_TO_A_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}]|\Z)')


class JsonDocument:
    """A parsed JSON text. Of a key that is set twice, the last value counts, as in JavaScript."""

    def __init__(self, name: str, source: str) -> None:
        formats.parse_json(source, allow_repeats=True)  # This explains a syntax error.
        self.repeated_keys: list[str] = []
        self._name = name
        self._first_lines = _first_lines(source)
        # Each object is kept, so that no later one can get its id.
        self._objects: dict[int, tuple[object, int]] = {}
        self.value: Any = json.loads(source, object_pairs_hook=self._make_object)

    def place_of(self, value: object, position: str) -> str:
        """Return where a value is. `position`, such as `item 3`, helps if the file is one line."""
        if id(value) not in self._objects:
            return f"{self._name}, {position}"
        _, line = self._objects[id(value)]
        return f"{self._name}, line {line}, {position}"

    def _make_object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made = dict(pairs)
        line = next(self._first_lines)
        self._objects[id(made)] = made, line
        if len(made) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            self.repeated_keys += [f"line {line} ({key})" for key in made if counts[key] > 1]
        return made


def _first_lines(source: str) -> Iterator[int]:
    """Yield the first line of each object, in the order in which the objects end."""
    line = 1
    unclosed = []
    for found in _UP_TO_A_BRACE.finditer(source):
        line += source.count("\n", *found.span())
        if found[1] == "{":
            unclosed.append(line)
        elif found[1] == "}":
            yield unclosed.pop()
