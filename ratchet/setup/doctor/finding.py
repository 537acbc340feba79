"""What a check found. A warning is worth knowing, but may well be what the user wants."""

from typing import Any, Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str | None = None


def passed(check: str, detail: str) -> Finding:
    return Finding(check, "ok", detail)


def warned(check: str, detail: str, fix: str) -> Finding:
    return Finding(check, "warn", detail, fix)


def failed(check: str, detail: str, fix: str) -> Finding:
    return Finding(check, "fail", detail, fix)


def table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    """A table in a host's settings; an empty one if something else stands there."""
    value = settings.get(key)
    return value if isinstance(value, dict) else {}
