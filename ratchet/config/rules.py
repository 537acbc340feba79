"""Check one of a user's rules and turn it into the plain data that the guard judges with."""

import re
import unicodedata
from typing import Any

from ratchet.config import patterns, programs
from ratchet.config.schema import BUILT_IN_RULES, conform

SHELL_TOOLS = ["Bash", "PowerShell"]
_DEFAULT_TOOLS = {
    "command": SHELL_TOOLS,
    "program": SHELL_TOOLS,
    "file_path": ["*"],
    "content": ["*"],
}
# Inline rules could have these names before they were built in, so they still may.
_SHARED_NAMES = ("secrets", "data-destructive", "infra-destructive", "publish", "machine")
_ACTIONS = ("block", "ask", "warn")
_OPTIONAL_KEYS = ["tools", "alternative", "exempt", "action", "examples"]
_FILE_KEYS = ["id", "kind", "pattern", "message", *_OPTIONAL_KEYS]
_INLINE_KEYS = ["name", "match", "message", *_OPTIONAL_KEYS]
_OFFERS_ALTERNATIVE = re.compile(r"\b(use|instead)\b", re.IGNORECASE)


class BadRule(Exception):
    """Why a rule cannot be used, and how to fix it."""


def label(table: object, number: int) -> str:
    """Return what to call a rule in a message: its id, or else its place in the file."""
    if isinstance(table, dict):
        name = table.get("id") or table.get("name")
        if name:
            return f"`{name}`"
    return str(number)


def unknown_keys(table: object, *, inline: bool) -> list[tuple[str, list[str]]]:
    """Return each key that means nothing here, with the keys that do."""
    if not isinstance(table, dict):
        return []
    known = _INLINE_KEYS if inline else _FILE_KEYS
    if _is_program_rule(table, inline=inline):
        known = [*known, "kind", *programs.KEYS]
    return [(key, known) for key in table if key not in known]


def build(table: object, *, inline: bool) -> dict[str, Any]:
    """Return the rule as data. `checked` is false if its patterns await the `regex` package."""
    if not isinstance(table, dict):
        heading = "[[guardrails.rules]]" if inline else "[[rules]]"
        raise BadRule(f"it is not a table. Begin it with {heading}.")
    id_key = "name" if inline else "id"
    rule_id = _field(table, id_key, "")
    if _is_program_rule(table, inline=inline):
        kind = "program"
        matching = _program_fields(table)
    elif inline:
        kind = "command"
        matching = _pattern_fields(table, "match")
    else:
        kind = _choice(table, "kind", tuple(_DEFAULT_TOOLS))
        matching = _pattern_fields(table, "pattern")
    message = f"{_field(table, 'message', '')} {_optional(table, 'alternative')}".strip()
    tools = _DEFAULT_TOOLS[kind]
    if "tools" in table:
        tools = _field(table, "tools", [])

    if not tools:
        raise BadRule("`tools = []` matches no call. Name a tool, or remove the line.")
    if inline and rule_id in BUILT_IN_RULES and rule_id not in _SHARED_NAMES:
        raise BadRule("that name is a built-in rule's. Choose another name.")
    if inline and "alternative" not in table and not _OFFERS_ALTERNATIVE.search(message):
        raise BadRule('its message offers no alternative. Add one: "Use X instead."')
    action = "block"
    if "action" in table:
        action = _choice(table, "action", _ACTIONS)
    return {
        "id": rule_id,
        "kind": kind,
        "tools": tools,
        "message": message,
        "action": action,
        "examples": _examples(table.get("examples", {})),
        **matching,
    }


def lookalike_warning(rule: dict[str, Any]) -> str:
    """Return a warning if the rule's pattern looks like typed text, but would not match it."""
    pattern = rule.get("pattern", "")
    if "\xa0" in pattern:
        found = "a no-break space"
    elif not unicodedata.is_normalized("NFC", pattern):
        found = "an accent that is a separate character"
    else:
        return ""
    return (
        f"its pattern holds {found}, which typed text will not match. "
        "Type it again, or write it as a \\u escape in single quotes if you mean it."
    )


def _is_program_rule(table: dict[str, Any], *, inline: bool) -> bool:
    """Return whether the rule says that it is one, or names a program and no other kind."""
    if inline and "match" in table:
        return False
    if "kind" in table:
        return bool(table["kind"] == "program")
    return "program" in table


def _program_fields(table: dict[str, Any]) -> dict[str, Any]:
    for key, instead in (("pattern", "operands"), ("exempt", "unless_operands")):
        if key in table:
            raise BadRule(f"a program rule takes no `{key}`. Use `{instead}`, with wildcards.")
    try:
        return {"conditions": programs.conditions(table), "checked": True}
    except ValueError as error:
        raise BadRule(str(error)) from None


def _pattern_fields(table: dict[str, Any], key: str) -> dict[str, Any]:
    pattern = _field(table, key, "")
    exempt = _optional(table, "exempt")
    try:
        checked = all([patterns.check(pattern), patterns.check(exempt)])
    except ValueError as error:
        raise BadRule(f"its pattern is invalid ({error}). Fix the regular expression.") from None
    return {
        "pattern": pattern,
        "literals": patterns.required_literals(pattern),
        "exempt": exempt,
        "checked": checked,
    }


def _field(table: dict[str, Any], key: str, like: object) -> Any:
    if key not in table:
        raise BadRule(f"it has no `{key}`. Add one.")
    try:
        return conform(table[key], like)
    except ValueError as expected:
        raise BadRule(f"`{key}` is not usable. Make it {expected}.") from None


def _optional(table: dict[str, Any], key: str) -> str:
    if table.get(key, "") == "":
        return ""
    value: str = _field(table, key, "")
    return value


def _choice(table: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    value: str = _field(table, key, "")
    if value not in choices:
        raise BadRule(f"`{key}` cannot be `{value}`. Use one of: {', '.join(choices)}.")
    return value


def _examples(table: object) -> dict[str, list[str]]:
    if not isinstance(table, dict) or table.keys() - {"block", "allow"}:
        raise BadRule('`examples` is not usable. Write { block = ["…"], allow = ["…"] }.')
    return {verdict: _field(table, verdict, []) for verdict in table}
