"""The YAML at the top of a Markdown file, read as forgivingly as the tools that write it."""

import re

import yaml

from ratchet.config.loader import Invalid

_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.S | re.M)
_ENTRY = re.compile(r"^(\w[\w -]*):(.*(?:\n(?![\w#]).*)*)", re.M)
_BARE_TITLE = re.compile(r"""^title:[ \t]+([^\s'"|>].*(?:\n[ \t].*)*)""", re.M)
# A base loader leaves every value as text, so the id 24.10 does not become 24.1.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# libyaml recurses in C, where a deeply nested value would crash the process.
_MAX_OPENERS = 2_000

Value = str | list[str]


def split(source: str) -> tuple[str | None, str]:
    """Return the front matter, or None if there is none, and the text after it."""
    found = _BLOCK.match(source)
    if not found:
        return None, source
    return found[1], source[found.end() :]


def parse(source: str) -> dict[str, Value]:
    """Return each key's text, or its list of texts. A value that is no YAML is taken as typed."""
    if sum(map(source.count, "[{-?:")) > _MAX_OPENERS:
        raise Invalid("", "its front matter is too large. Move the long values into the text.")
    entries = _load(source)
    if entries is None:
        entries = {}
        for entry in _ENTRY.finditer(source):
            entries |= _load(entry[0]) or {entry[1].strip(): _as_typed(entry[2])}
    return {key: _flat(value) for key, value in entries.items()}


def title_as_typed(source: str) -> str:
    """Return a title without quotes as it was typed. YAML would cut `Fix #3` short, at the `#`."""
    found = _BARE_TITLE.search(source)
    if not found or found[1].strip() in ("null", "~"):
        return ""
    return found[1].strip()


def as_list(value: Value | None) -> list[str]:
    """Return a list's entries, or the parts of a text between its commas."""
    if not isinstance(value, list):
        value = (value or "").split(",")
    return [entry.strip() for entry in value if entry.strip()]


def as_text(value: Value | None) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return (value or "").strip()


def _load(source: str) -> dict[str, object] | None:
    try:
        found = yaml.load(source, _LOADER)
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def _as_typed(value: str) -> Value:
    """Read what YAML refuses, such as `@name`, `[@a, @b]` or a title with a colon."""
    value = value.strip()
    if value.startswith("[") and value.endswith("]"):
        return [_unquoted(entry) for entry in value[1:-1].split(",")]
    if value.startswith("- "):
        return [_unquoted(line.strip().removeprefix("-")) for line in value.split("\n")]
    return _unquoted(" ".join(value.split()))


def _unquoted(value: str) -> str:
    return re.sub(r"""^(['"])(.*)\1$""", r"\2", value.strip())


def _flat(value: object) -> Value:
    if isinstance(value, list):
        return [_one_level(each) for each in value]
    return _one_level(value)


def _one_level(value: object) -> str:
    """Return a value as text. What lies deeper is elided, since aliases can make it endless."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_scalar(each)}" for key, each in value.items())
    return _scalar(value)


def _scalar(value: object) -> str:
    if not isinstance(value, str):
        return "…"
    if value in ("null", "~"):
        return ""
    return value
