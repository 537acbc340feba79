"""Rollouts as Codex writes them. A record is a tuple of its minute, its type and its payload."""

import json
import os
from pathlib import Path

from tests.support.transcript import stamp


def head(thread, minutes=0, *, cwd=".", **fields):
    facts = {"id": thread, "cwd": os.path.abspath(cwd), "cli_version": "0.169.0"}
    return minutes, "session_meta", facts | fields


def turn(minutes, model="gpt-5", **fields):
    return minutes, "turn_context", {"model": model, **fields}


def response(name, minutes, output, **fields):
    payload = {"response_id": name, "usage": {"output_tokens": output}}
    return minutes, "token_usage_record", payload | fields


def count(minutes, total, last):
    """The running total of output tokens, and the last response's."""
    info = {"total_token_usage": {"output_tokens": total}}
    info["last_token_usage"] = {"output_tokens": last}
    return minutes, "event_msg", {"type": "token_count", "info": info}


def line(record):
    minutes, kind, payload = record
    fields = {"timestamp": stamp(minutes), "type": kind, "payload": payload}
    return json.dumps(fields).encode() + b"\n"


def write(thread, *records):
    """Append records, or bytes, to a thread's rollout."""
    path = Path.home() / ".codex" / "sessions" / "2026" / "01" / "31" / f"rollout-{thread}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        for record in records:
            file.write(record if isinstance(record, bytes) else line(record))
    return path
