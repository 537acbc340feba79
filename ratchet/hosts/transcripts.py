"""Claude Code's transcripts: where they are, and the tool calls in them."""

import glob
import json
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from ratchet import clock

# The host cuts a longer folder name here, and adds a hash.
_MAX_FOLDER_NAME = 200
_LAG_SECONDS = 2.0


class ToolCall(NamedTuple):
    id: str
    at: float
    cwd: str
    agent: str
    tool: str
    input: dict[str, Any]


def projects_folder(env: Mapping[str, str] = os.environ) -> str:
    config = env.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return env.get("RATCHET_CLAUDE_PROJECTS") or os.path.join(config, "projects")


def folder_name(cwd: str) -> str:
    """Return how the name of the project folder starts, for a session that started in `cwd`."""
    return re.sub(r"[^A-Za-z0-9]", "-", cwd)[:_MAX_FOLDER_NAME]


def folder_prefixes(roots: list[str] | None) -> tuple[str, ...]:
    """Return what the project folders under these roots start with. None is every root."""
    if roots is None:
        return ("",)
    return tuple(map(folder_name, roots))


def files(
    roots: list[str] | None, since: float, sessions: Collection[str] = (), *, projects: str = ""
) -> list[str]:
    """Return the transcripts written after `since`, with their subagents'.

    They are those of `sessions` and of any that may have started under `roots`; with None, of all.
    """
    prefixes = folder_prefixes(roots)
    found = []
    for project in _entries(projects or projects_folder()):
        is_wanted = project.name.startswith(prefixes)
        if not (is_wanted or sessions):
            continue
        for entry in _entries(project.path):
            if is_wanted or entry.name.removesuffix(".jsonl") in sessions:
                found.append(entry.path)
                if not entry.name.endswith(".jsonl"):
                    for folder, _, inside in os.walk(os.path.join(entry.path, "subagents")):
                        found += [os.path.join(folder, name) for name in inside]
    return sorted(path for path in found if path.endswith(".jsonl") and _is_recent(path, since))


def owner(path: str) -> tuple[str, str]:
    """Return the ids of a transcript's session and subagent. The second may be empty."""
    _, session, *below = path.removeprefix(projects_folder()).lstrip(os.sep).split(os.sep)
    agent = ""
    if below:
        agent = below[-1].removeprefix("agent-").removesuffix(".jsonl")
    return session.removesuffix(".jsonl"), agent


def subagent_role(path: str) -> str | None:
    """Return the role that the host noted beside a subagent's transcript."""
    try:
        with open(path.removesuffix(".jsonl") + ".meta.json", "rb") as file:
            role = json.load(file)["agentType"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    return role if isinstance(role, str) else None


def tool_calls(path: str) -> Iterator[ToolCall]:
    """Yield the calls in one transcript. A torn or strange line is skipped."""
    with open(path, "rb") as file:
        for line in file:
            if b'"tool_use"' in line:
                try:
                    yield from _calls_in(json.loads(line.decode(errors="replace")))
                except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                    continue


def subagent_made_call(transcript: str, agent: str, call_id: str, words: list[str]) -> bool:
    """Return whether a subagent's transcript has a call with this id, or with these words.

    `transcript` is its session's. The host writes with a lag, so a miss is retried for a moment.
    """
    folder = os.path.join(os.path.splitext(transcript)[0], "subagents")
    pattern = os.path.join(glob.escape(folder), "**", glob.escape(f"agent-{agent}.jsonl"))
    deadline = time.monotonic() + _LAG_SECONDS
    while True:
        for path in glob.iglob(pattern, recursive=True):
            for call in tool_calls(path):
                typed = str(call.input.get("command", "")).split()
                if call.id == call_id or set(words) <= set(typed):
                    return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _is_recent(path: str, since: float) -> bool:
    try:
        return os.path.isfile(path) and os.path.getmtime(path) >= since
    except OSError:
        return False


def _calls_in(record: Any) -> list[ToolCall]:
    at = 0.0
    if "timestamp" in record:
        at = clock.parse(record["timestamp"])
    cwd = str(record.get("cwd", ""))
    agent = str(record.get("attributionAgent") or "")
    return [
        ToolCall(str(block.get("id")), at, cwd, agent, str(block["name"]), block["input"])
        for block in record["message"]["content"]
        if block.get("type") == "tool_use" and isinstance(block["input"], dict)
    ]
