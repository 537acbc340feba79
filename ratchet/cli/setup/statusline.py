"""`ratchet statusline`: the line of hooks/meter/line.js, for the host's `statusLine` setting."""

import sys
from typing import Any

import click

from ratchet import lean, meter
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
    """Print the context meter and the held task, for Claude Code's status line.

    It reads the host's JSON from standard input, and always exits 0. In ~/.claude/settings.json:

    \b
      "statusLine": {"type": "command", "command": "ratchet statusline"}
    """
    payload = _read_payload()
    context = payload.get("context_window")
    context = context if isinstance(context, dict) else {}
    tokens = _count(context.get("total_input_tokens"))
    window = _count(context.get("context_window_size"))
    parts = [f"ctx {_gauge(tokens, window)}" if window else _HINT]

    transcript, prompt = _word(payload, "transcript_path"), _word(payload, "prompt_id")
    if tokens and prompt and (before := meter.fill_before(transcript, prompt)):
        parts.append(f"{'-' if tokens < before else '+'}{_amount(abs(tokens - before))} last turn")
    if session := _word(payload, "session_id"):
        parts += _held(_word(payload, "cwd") or ".", session)
    output.show(" · ".join(parts))


def _read_payload() -> dict[str, Any]:
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    try:
        payload = lean.loads(inputs.stdin_text())
    except (OSError, ValueError, RecursionError, RatchetError):
        return {}
    return payload if isinstance(payload, dict) else {}


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 < value < 2**53 else 0


def _word(payload: dict[str, Any], key: str) -> str:
    return value if isinstance(value := payload.get(key), str) else ""


def _held(folder: str, session: str) -> list[str]:
    try:
        task = meter.held_task(folder, session)
    except OldSchema:
        return ["board needs an upgrade: run `ratchet db migrate`"]
    except (RatchetError, OSError, ValueError):
        return ["board unreadable: run `ratchet doctor`"]
    if task is None:
        return []
    progress = " ({}/{})".format(*task.progress) if task.progress else ""
    return [f"{task.id} {text.one_line(task.title, _TITLE_WIDTH)}{progress}"]


def _gauge(tokens: int, window: int) -> str:
    full = min(_CELLS, _rounded(_CELLS * tokens, window))
    share, used = (_rounded(100 * tokens, window), _amount(tokens)) if tokens else ("--", "--")
    return f"{'█' * full}{'░' * (_CELLS - full)} {share}% · {used}/{_amount(window)}"


def _amount(tokens: int) -> str:
    """`950`, `1.2k`, `84k`, `2.5M`."""
    if tokens < 1000:
        return str(tokens)
    if tokens < 9950:
        return f"{_rounded(tokens, 100) / 10:g}k"
    if tokens < 999_500:
        return f"{_rounded(tokens, 1000)}k"
    return f"{_rounded(tokens, 100_000) / 10:g}M"


def _rounded(part: int, whole: int) -> int:
    """The quotient, with halves rounded up as JavaScript does."""
    return (2 * part + whole) // (2 * whole)
