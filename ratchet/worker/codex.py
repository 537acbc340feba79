"""Codex, headless."""

import functools
import json
from collections.abc import Iterator

import msgspec

from ratchet.setup import wiring
from ratchet.setup.doctor.codex_host import listed_hooks
from ratchet.usage.tokens import Tokens
from ratchet.vcs import checkout
from ratchet.worker import Job, Outcome, Worker, prices, program


class _Item(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Usage(msgspec.Struct):
    input_tokens: int = 0  # With the cached ones.
    cached_input_tokens: int = 0
    output_tokens: int = 0


class _Event(msgspec.Struct):
    type: str
    item: _Item | None = None
    error: _Item | None = None
    usage: _Usage | None = None


def worker(executable: str, model: str | None) -> Worker:
    guard = functools.cache(lambda: _guard(executable))

    def run(job: Job) -> Outcome:
        flags = guard() if checkout.governing(job.folder) else []
        if flags is None:
            return Outcome(error="codex would not load the guard. Update it, and turn hooks on.")
        ran = program.run([executable, "exec", *flags, *_arguments(job, model)], job)
        text, said, used = "", "", None
        # An `error` item may be a mere warning. Only the turn's end tells how it went.
        for event in _events(ran.stdout):
            if event.item and event.item.type == "agent_message":
                text = event.item.text
            elif event.type == "turn.failed" and event.error:
                said = event.error.message
            elif event.type == "turn.completed":
                usage = event.usage or _Usage()
                cached = usage.cached_input_tokens
                used = Tokens(usage.input_tokens - cached, 0, cached, usage.output_tokens)
        if used is None or not ran.ok:
            return Outcome(error=program.failure("codex", job, ran, said))
        return Outcome(text, None, model, used.total, prices.cost(model, used))

    return Worker("codex", model, run)


def _arguments(job: Job, model: str | None) -> list[str]:
    return [
        "--json",
        "--ephemeral",
        "--skip-git-repo-check",
        f"--sandbox={'read-only' if job.read_only else 'workspace-write'}",
        f"--cd={job.folder}",
        *([f"--model={model}"] if model else []),
        "-",
    ]


def _guard(executable: str) -> list[str] | None:
    """Flags that add the guard and approve it, and no other hook, for one run.

    Codex silently skips a hook that is not approved, and only Codex knows the hash to approve.
    """
    command = json.dumps(wiring.shell_command("codex", "PreToolUse"), ensure_ascii=False)
    hook = f'-chooks.PreToolUse=[{{matcher="*",hooks=[{{type="command",command={command}}}]}}]'
    for listed in listed_hooks(executable, hook) or []:
        if listed.get("source") == "sessionFlags":
            key, digest = json.dumps(listed["key"]), json.dumps(listed["currentHash"])
            return [hook, f"-chooks.state={{{key}={{trusted_hash={digest}}}}}"]
    return None


def _events(stdout: bytes) -> Iterator[_Event]:
    for line in stdout.splitlines():
        try:
            yield msgspec.convert(json.loads(line), _Event)
        except (ValueError, msgspec.ValidationError):
            continue
