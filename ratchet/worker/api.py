"""The Messages API as an agent: one request, which answers a question or rewrites one file."""

import os
import time
from pathlib import Path
from typing import Any

import httpx
import msgspec

from ratchet.errors import CannotStart
from ratchet.files import text
from ratchet.usage.records import MessageUsage
from ratchet.worker import Job, Outcome, Worker, prices, program

DEFAULT_MODEL = "claude-haiku-4-5-20251001"
_PAUSES = (1, 4, 15)
_BUSY = (408, 429, 500, 502, 503, 504, 529)
_TOOL = {
    "name": "write_file",
    "description": "Replace the file. This is the only way to change it.",
    "input_schema": {
        "type": "object",
        "properties": {
            "summary": {"type": "string", "description": "What you changed, in one line."},
            "content": {"type": "string", "description": "The whole new file."},
        },
        "required": ["summary", "content"],
    },
}


class _Failed(Exception):
    pass


class _Block(msgspec.Struct):
    type: str
    text: str = ""
    input: dict[str, Any] = {}


class _Reply(msgspec.Struct):
    content: list[_Block]
    usage: MessageUsage
    model: str
    stop_reason: str | None = None


def worker(model: str | None) -> Worker:
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if not key:
        raise CannotStart("The api agent needs a key. Set ANTHROPIC_API_KEY.")
    if not (key.isascii() and key.isprintable()):
        raise CannotStart("ANTHROPIC_API_KEY holds characters that no key has. Set it again.")
    name = model or DEFAULT_MODEL

    def run(job: Job) -> Outcome:
        try:
            return _work(job, name, key)
        except (_Failed, OSError) as error:
            return Outcome(error=text.one_line(str(error).replace(key, "[the key]"), 500))

    return Worker("api", name, run)


def _work(job: Job, model: str, key: str) -> Outcome:
    file = Path(job.folder, job.file) if job.file else None
    before = file.read_bytes() if file else b""
    prompt = job.prompt
    body: dict[str, Any] = {"model": model, "max_tokens": min(64000, 8192 + len(before) // 2)}
    if file:
        prompt += f"\n\n# The file {job.file}\n<file>\n{text.decode(before)}</file>"
        if not job.read_only:
            body |= {"tools": [_TOOL], "tool_choice": {"type": "tool", "name": _TOOL["name"]}}
    body["messages"] = [{"role": "user", "content": prompt.encode(errors="replace").decode()}]
    reply = _ask(body, key, job)
    said, error = "".join(block.text for block in reply.content), None
    if reply.stop_reason not in ("end_turn", "tool_use"):
        error = f"the reply was cut short ({reply.stop_reason}), so none of it was used"
    elif file and not job.read_only:
        given = next((block.input for block in reply.content if block.type == "tool_use"), {})
        if isinstance(given.get("content"), str):
            file.write_bytes(_saved_like(before, given["content"]))
            said = text.one_line(str(given.get("summary", "")))
        else:
            error = "the reply held no new content for the file"
    spent = prices.of_responses([(reply.model, reply.usage.tokens())])
    if error:
        return Outcome("", error, reply.model, spent)
    return Outcome(said, None, reply.model, spent)


def _saved_like(before: bytes, content: str) -> bytes:
    """In the file's own encoding and line ends, so that the diff is only the model's change."""
    encoding = text.encoding_of(before)
    old = before.decode(encoding, "replace")
    content = content.replace("\r\n", "\n").removeprefix("\ufeff")
    content += "\n" if old.endswith("\n") and content and not content.endswith("\n") else ""
    content = content.replace("\n", "\r\n") if "\r\n" in old else content
    content = f"\ufeff{content}" if old.startswith("\ufeff") else content
    try:
        return content.encode(encoding)
    except UnicodeEncodeError:
        return content.encode(errors="replace")


def _ask(body: dict[str, Any], key: str, job: Job) -> _Reply:
    deadline = time.monotonic() + job.timeout
    response = _post(body, key, job, deadline)
    for pause in _PAUSES:
        asked = response.headers.get("retry-after", "")
        wait = int(asked) if asked.isdecimal() else pause
        if response.status_code not in _BUSY or time.monotonic() + wait >= deadline:
            break
        time.sleep(wait)
        response = _post(body, key, job, deadline)
    if response.status_code != 200:
        hint = " Check ANTHROPIC_API_KEY." if response.status_code == 401 else ""
        raise _Failed(f"the API answered {response.status_code}: {_complaint(response)}{hint}")
    try:
        return msgspec.json.decode(response.content, type=_Reply)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise _Failed("the API's answer is no message. Check ANTHROPIC_BASE_URL.") from None


def _post(body: dict[str, Any], key: str, job: Job, deadline: float) -> httpx.Response:
    base = os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
    try:
        return httpx.post(
            f"{base.rstrip('/')}/v1/messages",
            json=body,
            headers={"x-api-key": key, "anthropic-version": "2023-06-01"},
            timeout=max(0.01, deadline - time.monotonic()),
        )
    except httpx.TimeoutException:
        raise _Failed(program.out_of_time("the API", job)) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _Failed(f"the API cannot be reached: {error}") from None


def _complaint(response: httpx.Response) -> str:
    try:
        return str(response.json()["error"]["message"])
    except (ValueError, KeyError, TypeError):
        return response.reason_phrase
