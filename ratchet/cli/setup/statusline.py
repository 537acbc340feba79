"""`ratchet statusline`: the line of hooks/meter/line.js, for the host's `statusLine` setting."""

import sys
from typing import Any

import click

from ratchet import fast_startup, meter
from ratchet.cli import output
from ratchet.cli.base import Command
from ratchet.errors import RatchetError
from ratchet.files import inputs, text
from ratchet.store import OldSchema

_CELLS = 10
_TITLE_WIDTH = 40
_HINT = "ctx: no figures. See `ratchet statusline --help`."


@click.command(cls=Command, example="ratchet statusline")
def statusline() -> None:
    """Print how full the context is and the task in hand, for Claude Code's status line.

    It reads the host's JSON from standard input, and always exits 0. In ~/.claude/settings.json:

    \b
      "statusLine": {"type": "command", "command": "ratchet statusline"}
    """
    payload = _read_payload()
    context = payload.get("context_window")
    if not isinstance(context, dict):
        context = {}
    tokens = _count(context.get("total_input_tokens"))
    window = _count(context.get("context_window_size"))
    gauge = f"ctx {_gauge(tokens, window)}" if window else _HINT
    parts = [gauge, *_last_turn(payload, tokens)]
    session = _string(payload, "session_id")
    if session:
        parts += _held(_string(payload, "cwd") or ".", session)
    output.show(" · ".join(parts))


def _last_turn(payload: dict[str, Any], tokens: int) -> list[str]:
    prompt = _string(payload, "prompt_id")
    if not (tokens and prompt):
        return []
    before = meter.fill_before(_string(payload, "transcript_path"), prompt)
    if not before:
        return []
    if tokens < before:
        return [f"-{_amount(before - tokens)} last turn"]
    return [f"+{_amount(tokens - before)} last turn"]


def _read_payload() -> dict[str, Any]:
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    try:
        payload = fast_startup.loads(inputs.stdin_text())
    except (OSError, ValueError, RecursionError, RatchetError):
        return {}
    if not isinstance(payload, dict):
        return {}
    return payload


def _count(value: object) -> int:
    if isinstance(value, int) and 0 < value < 2**53:
        return value
    return 0


def _string(payload: dict[str, Any], key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def _held(folder: str, session: str) -> list[str]:
    try:
        task = meter.held_task(folder, session)
    except OldSchema:
        return ["board needs an upgrade: run `ratchet db migrate`"]
    except (RatchetError, OSError, ValueError):
        return ["board unreadable: run `ratchet doctor`"]
    if task is None:
        return []
    line = f"{task.id} {text.one_line(task.title, _TITLE_WIDTH)}"
    if task.progress:
        done, total = task.progress
        line += f" ({done}/{total})"
    return [line]


def _gauge(tokens: int, window: int) -> str:
    full = min(_CELLS, _rounded(_CELLS * tokens, window))
    share = used = "--"
    if tokens:
        share = str(_rounded(100 * tokens, window))
        used = _amount(tokens)
    return f"{'█' * full}{'░' * (_CELLS - full)} {share}% · {used}/{_amount(window)}"


def _amount(tokens: int) -> str:
    """Return a count in short: `950`, `1.2k`, `84k`, `2.5M`."""
    if tokens < 1000:
        return str(tokens)
    if tokens < 9950:
        return f"{_rounded(tokens, 100) / 10:g}k"
    if tokens < 999_500:
        return f"{_rounded(tokens, 1000)}k"
    return f"{_rounded(tokens, 100_000) / 10:g}M"


def _rounded(part: int, whole: int) -> int:
    """Return the quotient, with halves rounded up as JavaScript does."""
    return (2 * part + whole) // (2 * whole)
