"""Check the keys of a `program` rule, and turn them into the plain data that the guard matches."""

from collections.abc import Callable
from typing import Any

from ratchet.config.schema import conform

# The conditions that a table cannot express. Each is a module in `guard/checks`.
CHECKS = (
    "all-containers",
    "broad-kill",
    "download-is-run",
    "local-destination",
    "output-shown",
    "piped-input",
    "redis-wipe",
    "script-wipe",
    "sql-wipe",
    "system-folder",
    "test-database",
    "test-operands",
    "throwaway-file",
)


def conditions(table: dict[str, Any]) -> dict[str, Any]:
    """Return what the rule asks of a command. The ValueError names the key and the cure."""
    found = {}
    for key, read in _READERS.items():
        if key not in table:
            continue
        try:
            texts = conform(table[key], [])
        except ValueError as expected:
            raise ValueError(f"`{key}` is not usable. Make it {expected}.") from None
        if not texts or not all(text.strip() for text in texts):
            raise ValueError(f"`{key}` is empty. Fill it in, or remove the line.")
        found[key] = [item for text in texts for item in read(key, text.strip())]
    if "program" not in found:
        raise ValueError('it has no `program`. Add one, such as program = "kubectl".')
    return found


def required_starts(conditions: dict[str, Any]) -> tuple[str, ...]:
    """Return texts, one of which begins an argument of any command that the rule matches."""
    patterns = conditions.get("operands", ["*"])
    if "subcommand" in conditions:
        patterns = []
        for words in conditions["subcommand"]:
            named = [word for word in words if not _has_no_fixed_start(word)]
            if named:
                patterns += named[-1]
            else:
                patterns.append("*")
    return tuple(sorted({pattern.partition("*")[0] for pattern in patterns}))


def _has_no_fixed_start(patterns: list[str]) -> bool:
    return patterns == ["..."] or any(pattern.startswith("*") for pattern in patterns)


def _programs(key: str, text: str) -> list[str]:
    if len(text.split()) > 1:
        raise ValueError(f"`{text}` is not one program. Put the later words in `subcommand`.")
    if "*" in text:
        raise ValueError(f"`{key}` takes no wildcard. List each name.")
    names = [name.replace("\\", "/").rpartition("/")[2] for name in _alternatives(text)]
    return [name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat") for name in names]


def _subcommand(key: str, text: str) -> list[list[list[str]]]:
    words = "|".join(part.strip() for part in text.split("|")).split()
    for word in words:
        if word.startswith("-"):
            raise ValueError(f"`{word}` in `{key}` is an option. Put it in `options`.")
    return [[_alternatives(word) for word in words]]


def _option(key: str, text: str) -> list[tuple[list[str], list[str]]]:
    names, _, values = text.partition("=")
    return [(_option_names(key, names), _alternatives(values))]


def _option_names(key: str, text: str) -> list[str]:
    """Return the names without their dashes. Only a single letter keeps its case."""
    names = []
    for spelling in text.split("|"):
        name = spelling.strip().lstrip("-")
        if not spelling.strip().startswith("-") or len(name.split()) != 1:
            raise ValueError(
                f'`{text}` in `{key}` is not an option. Write it like "--force" or "-X=DELETE".'
            )
        if len(name) > 1:
            name = name.lower()
        names.append(name)
    return names


def _operand(key: str, text: str) -> list[str]:
    return _alternatives(text)


def _variable(key: str, text: str) -> list[tuple[list[str], list[str]]]:
    names, _, values = text.partition("=")
    if not values or not all(name.isidentifier() for name in names.split("|")):
        raise ValueError(f'`{text}` in `{key}` is not an assignment. Write it like "APP_ENV=test".')
    return [(names.split("|"), _alternatives(values))]


def _check(key: str, text: str) -> list[str]:
    if text not in CHECKS:
        raise ValueError(f"`{key}` cannot be `{text}`. Use one of: {', '.join(CHECKS)}.")
    return [text]


def _alternatives(text: str) -> list[str]:
    return [part.strip() for part in text.lower().split("|") if part.strip()]


_READERS: dict[str, Callable[[str, str], list[Any]]] = {
    "program": _programs,
    "subcommand": _subcommand,
    "options": _option,
    "operands": _operand,
    "env": _variable,
    "check": _check,
    "unless_subcommand": _subcommand,
    "unless_options": _option,
    "unless_operands": _operand,
    "unless_env": _variable,
    "unless_check": _check,
    "value_options": _option_names,
    "flags": _option_names,
}
KEYS = list(_READERS)
