"""Claude Code, headless."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ratchet import process
from ratchet.setup import wiring
from ratchet.usage import records
from ratchet.worker import program, rate_limits
from ratchet.worker.jobs import Job, Outcome, Worker

_READING = ["Read", "Grep", "Glob"]
# It prints each response as it comes, so that a run that is killed can still be counted.
_STREAM = ["--output-format", "stream-json", "--verbose"]


class _ClaudeResult(msgspec.Struct):
    # After an API error the subtype is "success", so only `is_error` tells.
    is_error: bool
    subtype: str = ""
    result: str | None = None
    errors: list[str] = []


def worker(executable: str, model: str | None) -> Worker:
    """Return a worker that runs each job in a headless Claude Code."""

    def run(job: Job) -> Outcome:
        ran, outcome = program.run_host([executable, *_arguments(job, model)], job, model)
        outcome = replace(outcome, rate_limit=rate_limits.of_result(ran))
        results = list(records.decode_lines(ran.stdout.splitlines(), _ClaudeResult))
        if not results:
            # Its last printed lines are records, which explain nothing.
            return replace(outcome, error=program.failure("claude", job, _without_records(ran)))
        result = results[-1]
        if result.is_error or not ran.ok:
            said = result.result or " ".join(result.errors) or result.subtype
            return replace(outcome, error=program.failure("claude", job, ran, said))
        return replace(outcome, text=result.result or "")

    return Worker("claude-code", model, run)


def _without_records(ran: process.Result) -> process.Result:
    words = [line for line in ran.stdout.splitlines() if not line.startswith(b"{")]
    return ran._replace(stdout=b"\n".join(words))


def herd_command(
    *, allowed: Sequence[str], denied: Sequence[str], folder: str, unattended: bool
) -> list[str]:
    """Return the command for a herd's worker, which may run `allowed` and also edit `folder`."""
    permissions = "--permission-mode=acceptEdits"
    if unattended:
        permissions = "--dangerously-skip-permissions"
    return [
        *("claude", "-p", "{prompt}", *_STREAM, permissions),
        *("--allowedTools", *_READING, "Bash(ratchet *)", "Bash(git *)", *allow_rules(allowed)),
        *("--disallowedTools", *allow_rules(denied)),
        *("--add-dir", folder),
    ]


def review_command(executable: str, prompt: str, model: str | None) -> list[str]:
    """Return the command for a herd's reviewer, which has no tool that writes or runs anything."""
    argv = [executable, "-p", prompt, *_STREAM]
    argv += ["--permission-mode=dontAsk", f"--tools={','.join(_READING)}", "--strict-mcp-config"]
    if model:
        argv.append(f"--model={model}")
    return argv


def last_message(printed: Sequence[bytes]) -> str | None:
    """Return the words with which it finished, or None if these lines hold no result."""
    results = list(records.decode_lines(printed, _ClaudeResult))
    return results[-1].result if results else None


def _arguments(job: Job, model: str | None) -> list[str]:
    """Return a job's flags. Whatever would prompt is denied, so it runs only `commands`."""
    tools = list(_READING)
    mode = "dontAsk"
    if not job.read_only:
        tools += ["Edit", "Write"]
        mode = "acceptEdits"
    if job.commands or not job.read_only:
        tools.append("Bash")
    flags = [
        "--print",
        *_STREAM,
        # With no transcript, only the partial messages give a response's output tokens.
        "--include-partial-messages",
        f"--permission-mode={mode}",
        f"--tools={','.join(tools)}",
        guard_flag(permissions={"allow": allow_rules(job.commands)}),
        "--strict-mcp-config",
        "--no-session-persistence",
    ]
    if model:
        flags.append(f"--model={model}")
    if job.max_spend:
        flags.append(f"--max-budget-usd={job.max_spend:.6f}")
    return flags


def guard_flag(**other_settings: object) -> str:
    """Return the `--settings` flag that runs the guard, whether or not ratchet is installed."""
    guard = {"type": "command", "command": wiring.shell_command("claude", "PreToolUse")}
    hooks = {"PreToolUse": [{"matcher": "*", "hooks": [guard]}]}
    settings = {**other_settings, "hooks": hooks, "disableAllHooks": False}
    return f"--settings={json.dumps(settings)}"


def allow_rules(lines: Sequence[str]) -> list[str]:
    """Return permission rules for commands. Each part of a compound one is matched by itself."""
    parts = [part for line in lines for part in (line, *re.split(r"&&|\|\||[;|]", line))]
    commands = dict.fromkeys(filter(None, map(str.strip, parts)))
    return [f"Bash({command}{more})" for command in commands for more in ("", " *")]
