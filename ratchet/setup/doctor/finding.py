"""What a check found. A warning is worth knowing, but may well be what the user wants."""

from typing import Literal, NamedTuple


class Diagnostic(NamedTuple):
    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str | None = None


def passed(check: str, detail: str) -> Diagnostic:
    return Diagnostic(check, "ok", detail)


def warned(check: str, detail: str, fix: str) -> Diagnostic:
    return Diagnostic(check, "warn", detail, fix)


def failed(check: str, detail: str, fix: str) -> Diagnostic:
    return Diagnostic(check, "fail", detail, fix)
