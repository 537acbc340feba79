"""The Messages API as an agent: one request, which answers a question or rewrites one file."""

import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ratchet.errors import CannotStart
from ratchet.files import text
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens
from ratchet.worker import prices
from ratchet.worker.jobs import Job, Outcome, Worker
from ratchet.worker.messages import MessageRequest, RequestFailed

DEFAULT_MODEL = "claude-haiku-4-5-20251001"
_MOST_TOKENS = 64000
_SPARE_TOKENS = 16384  # Beyond the file's own, for what is added and for a model that thinks.
# The newest models refuse a forced `tool_choice`, so the prompt asks for the call.
_CALL_THE_TOOL = "Make your change by calling write_file once, with the whole new file."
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


def worker(model: str | None) -> Worker:
    """Return a worker that calls the Messages API. Refuse if the key is missing or malformed."""
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if not key:
        raise CannotStart("The api agent needs a key. Set ANTHROPIC_API_KEY.")
    if not (key.isascii() and key.isprintable()):
        raise CannotStart("ANTHROPIC_API_KEY holds characters that no key has. Set it again.")
    name = model or DEFAULT_MODEL

    def run(job: Job) -> Outcome:
        request = MessageRequest(key, job)
        try:
            outcome = _work(job, name, request)
        except RequestFailed as error:
            outcome = Outcome(error=_without(key, error), rate_limit=error.rate_limit)
        except OSError as error:
            outcome = Outcome(error=_without(key, error))
        except KeyboardInterrupt:
            job.on_spend(_spent(request))
            raise
        if not request.billed:
            return outcome
        return replace(outcome, model=request.billed[-1].model, spend=_spent(request))

    return Worker("api", name, run)


def _without(key: str, error: Exception) -> str:
    return text.one_line(str(error).replace(key, "[the key]"), 500)


def _spent(request: MessageRequest) -> Spend:
    return prices.of_responses((reply.model, reply.usage.tokens()) for reply in request.billed)


def _work(job: Job, model: str, request: MessageRequest) -> Outcome:
    file = None
    before = b""
    if job.file:
        file = Path(job.folder, job.file)
        before = file.read_bytes()
    prompt = job.prompt
    max_tokens = min(_SPARE_TOKENS + len(before) // 2, _affordable_tokens(model, job.max_spend))
    body: dict[str, Any] = {"model": model, "max_tokens": max_tokens}
    if file:
        prompt += f"\n\n# The file {job.file}\n<file>\n{text.decode(before)}</file>"
    if file and not job.read_only:
        prompt += f"\n\n{_CALL_THE_TOOL}"
        body["tools"] = [_TOOL]
    body["messages"] = [{"role": "user", "content": prompt.encode(errors="replace").decode()}]
    reply = request.send(body)
    if reply.stop_reason not in ("end_turn", "tool_use"):
        why = reply.stop_reason
        return Outcome(error=f"the reply was cut short ({why}), so none of it was used")
    if not file or job.read_only:
        return Outcome("".join(block.text for block in reply.content))
    given = next((block.input for block in reply.content if block.type == "tool_use"), {})
    if not isinstance(given.get("content"), str):
        return Outcome(error="the reply held no new content for the file")
    file.write_bytes(_saved_like(before, given["content"]))
    return Outcome(text.one_line(str(given.get("summary", ""))))


def _affordable_tokens(model: str, max_spend: float | None) -> int:
    """Return the length of the longest reply that the spend limit pays for."""
    if max_spend is None:
        return _MOST_TOKENS
    longest = prices.of_total(model, Tokens(output=_MOST_TOKENS)).dollars
    if longest <= max_spend:
        return _MOST_TOKENS
    return math.ceil(_MOST_TOKENS * max_spend / longest)


def _saved_like(before: bytes, content: str) -> bytes:
    """Encode new content with the file's encoding and line ends, to keep the diff small."""
    encoding = text.encoding_of(before)
    old = before.decode(encoding, "replace")
    content = content.replace("\r\n", "\n").removeprefix("\ufeff")
    if content and old.endswith("\n") and not content.endswith("\n"):
        content += "\n"
    if "\r\n" in old:
        content = content.replace("\n", "\r\n")
    if old.startswith("\ufeff"):
        content = f"\ufeff{content}"
    try:
        return content.encode(encoding)
    except UnicodeEncodeError:
        return content.encode(errors="replace")
