"""Transcripts as Claude Code writes them."""

import json
import os
import re
from datetime import timedelta
from pathlib import Path

from tests.support.board import START

VERSION = "2.1.328"


def stamp(minutes):
    moment = START + timedelta(minutes=minutes)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def usage(input=0, cache_write=0, cache_read=0, output=0, **more):
    return {
        "input_tokens": input,
        "cache_creation_input_tokens": cache_write,
        "cache_read_input_tokens": cache_read,
        "output_tokens": output,
        **more,
    }


def response(name, minutes, spent, *, model="claude-opus", tool=None, text="Fine.", **fields):
    """An assistant record. `spent` is its usage, or just its output tokens."""
    block = {"type": "text", "text": text}
    if tool:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": tool, "input": {"text": text}}
    message = {
        "id": f"msg_{name}",
        "role": "assistant",
        "model": model,
        "content": [block],
        "usage": usage(output=spent) if isinstance(spent, int) else spent,
    }
    record = {"message": message, "requestId": f"req_{name}", "type": "assistant"}
    return record | {"timestamp": stamp(minutes)} | fields


def unfinished(record):
    """A response's record as it is written before the response has ended."""
    return record | {"message": record["message"] | {"stop_reason": None}}


def progress(agent, record):
    """The record by which an older host passes on a subagent's message."""
    data = {"type": "agent_progress", "agentId": agent, "message": record}
    return {"type": "progress", "data": data, "timestamp": record["timestamp"]}


def prompt(minutes, **fields):
    message = {"role": "user", "content": "Go on."}
    return {"type": "user", "message": message, "timestamp": stamp(minutes)} | fields


def project_folder(cwd):
    return Path.home() / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd))


def write(session, *records, agent=None, role=None, cwd=".", below="subagents"):
    """Append records, or lines of bytes, to a session's transcript or its subagent's."""
    cwd = os.path.abspath(cwd)
    path = project_folder(cwd) / f"{session}.jsonl"
    common = {"isSidechain": bool(agent), "cwd": cwd, "sessionId": session, "version": VERSION}
    if agent:
        path = path.with_suffix("") / below / f"agent-{agent}.jsonl"
        common["agentId"] = agent
    path.parent.mkdir(parents=True, exist_ok=True)
    if role:
        path.with_suffix(".meta.json").write_text(json.dumps({"agentType": role}))
    with path.open("ab") as file:
        for record in records:
            if isinstance(record, dict):
                record = json.dumps(common | record, separators=(",", ":")).encode() + b"\n"
            file.write(record)
    return path
