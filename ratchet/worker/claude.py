"""Claude Code, headless."""

import json
import re
from collections.abc import Sequence

import msgspec

from ratchet.setup import wiring
from ratchet.worker import Job, Outcome, Worker, program

_READING = ["Read", "Grep", "Glob"]


class _Usage(msgspec.Struct, rename="camel"):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0

    @property
    def total(self) -> int:
        return sum(msgspec.structs.astuple(self))


class _Result(msgspec.Struct, rename={"models": "modelUsage"}):
    # After an API error the subtype is "success", so only `is_error` tells.
    is_error: bool
    subtype: str = ""
    result: str | None = None
    errors: list[str] = []
    total_cost_usd: float | None = None
    models: dict[str, _Usage] = {}  # Unlike `usage`, it includes subagents and compaction.


def worker(executable: str, model: str | None) -> Worker:
    def run(job: Job) -> Outcome:
        ran = program.run([executable, *_arguments(job, model)], job)
        result = _result(ran.stdout)
        if result is None:
            return Outcome(error=program.failure("claude", job, ran))
        said = result.result or " ".join(result.errors) or result.subtype
        failed = result.is_error or not ran.ok
        return Outcome(
            "" if failed else result.result or "",
            program.failure("claude", job, ran, said) if failed else None,
            max(result.models, key=lambda name: result.models[name].total, default=None),
            sum(usage.total for usage in result.models.values()),
            result.total_cost_usd,
        )

    return Worker("claude-code", model, run)


def _arguments(job: Job, model: str | None) -> list[str]:
    """Whatever would prompt is denied, so it edits only in its folder and runs only `commands`."""
    tools = [*_READING, *([] if job.read_only else ["Edit", "Write"])]
    tools += ["Bash"] if job.commands or not job.read_only else []
    guard = {"type": "command", "command": wiring.shell_command("claude", "PreToolUse")}
    settings = {
        "permissions": {"allow": allow_rules(job.commands)},
        "hooks": {"PreToolUse": [{"matcher": "*", "hooks": [guard]}]},
        "disableAllHooks": False,
    }
    return [
        "--print",
        "--output-format=json",
        f"--permission-mode={'dontAsk' if job.read_only else 'acceptEdits'}",
        f"--tools={','.join(tools)}",
        f"--settings={json.dumps(settings)}",
        "--strict-mcp-config",
        "--no-session-persistence",
        *([f"--model={model}"] if model else []),
        *([f"--max-budget-usd={job.max_spend:.6f}"] if job.max_spend else []),
    ]


def allow_rules(lines: Sequence[str]) -> list[str]:
    """Claude Code matches each part of a compound command by itself."""
    parts = [part for line in lines for part in (line, *re.split(r"&&|\|\||[;|]", line))]
    commands = dict.fromkeys(filter(None, map(str.strip, parts)))
    return [f"Bash({command}{more})" for command in commands for more in ("", " *")]


def _result(stdout: bytes) -> _Result | None:
    """The user's `verbose` setting makes it a list of records, of which this is the last."""
    try:
        printed = json.loads(stdout.strip().rpartition(b"\n")[2])
        return msgspec.convert(printed[-1] if isinstance(printed, list) else printed, _Result)
    except (ValueError, IndexError, msgspec.ValidationError):
        return None
