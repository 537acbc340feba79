"""Codex, headless."""

import functools
import json
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ratchet.errors import RatchetError
from ratchet.setup import wiring
from ratchet.setup.doctor.codex_host import listed_hooks, read_config
from ratchet.usage import records
from ratchet.vcs import checkout
from ratchet.worker import program, rate_limits
from ratchet.worker.jobs import Job, Outcome, Worker


class _CodexItem(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Event(msgspec.Struct):
    type: str
    item: _CodexItem | None = None
    error: _CodexItem | None = None


class _CodexConfig(msgspec.Struct):
    model: str | None = None
    profile: str = ""
    profiles: dict[str, "_CodexConfig"] = {}


def worker(executable: str, model: str | None) -> Worker:
    """Return a worker that runs each job with `codex exec`, guarded if the repo has opted in."""
    guard = functools.cache(lambda: guard_flags(executable))

    def run(job: Job) -> Outcome:
        flags: list[str] | None = []
        if checkout.governing(job.folder):
            flags = guard()
        if flags is None:
            return Outcome(error="codex would not load the guard. Update it, and turn hooks on.")
        argv = [executable, "exec", *flags, *_arguments(job, model)]
        ran, outcome = program.run_host(argv, job, model)
        text = ""
        complaint = ""
        has_finished = False
        # An `error` item may be a mere warning. Only the turn's end tells how it went.
        for event in records.decode_lines(ran.stdout.splitlines(), _Event):
            if event.item and event.item.type == "agent_message":
                text = event.item.text
            elif event.type == "turn.failed" and event.error:
                complaint = event.error.message
            elif event.type == "turn.completed":
                has_finished = True
        if not (has_finished and ran.ok):
            error = program.failure("codex", job, ran, complaint)
            return replace(outcome, error=error, rate_limit=rate_limits.of_result(ran))
        return replace(outcome, text=text)

    return Worker("codex", model, run)


def configured_model() -> str | None:
    """Return the model that Codex's own config chooses, or None if it leaves that to Codex."""
    try:
        chosen = msgspec.convert(read_config(), _CodexConfig)
    except (OSError, RatchetError, msgspec.ValidationError):
        return None  # Codex says what is wrong with its config when it starts.
    return chosen.profiles.get(chosen.profile, chosen).model or chosen.model


def herd_command(*, writable: Sequence[str], needs_network: bool, unattended: bool) -> list[str]:
    """Return the command for a herd's worker, whose sandbox is opened for these folders."""
    argv = ["codex", "exec", "--json"]
    if unattended:
        # Codex skips hooks that nobody has approved, the guard among them, and nobody is there to.
        argv += ["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust"]
    else:
        argv += ["--sandbox=workspace-write"]
    if needs_network:
        argv += ["-c", "sandbox_workspace_write.network_access=true"]
    for folder in writable:
        argv += ["--add-dir", folder]
    return [*argv, "{prompt}"]


def review_command(executable: str, prompt: str, model: str | None) -> list[str]:
    """Return the command for a herd's reviewer, whose sandbox lets it write nothing."""
    argv = [executable, "exec", "--json", "--sandbox=read-only"]
    if model:
        argv.append(f"--model={model}")
    return [*argv, prompt]


def last_message(printed: Sequence[bytes]) -> str | None:
    """Return the words with which it finished, or None if these lines hold no message."""
    items = [event.item for event in records.decode_lines(printed, _Event) if event.item]
    messages = [item.text for item in items if item.type == "agent_message"]
    return messages[-1] if messages else None


def _arguments(job: Job, model: str | None) -> list[str]:
    # Not `--ephemeral`: only the rollout names the model, and counts a run that is killed.
    sandbox = "read-only" if job.read_only else "workspace-write"
    flags = ["--json", "--skip-git-repo-check", f"--sandbox={sandbox}", f"--cd={job.folder}"]
    if model:
        flags.append(f"--model={model}")
    return [*flags, "-"]


def guard_flags(executable: str) -> list[str] | None:
    """Return the flags that add the guard and approve it, and no other hook, for one run.

    Codex silently skips a hook that is not approved, and only Codex knows the hash to approve.
    """
    command = json.dumps(wiring.shell_command("codex", "PreToolUse"), ensure_ascii=False)
    hook = f'-chooks.PreToolUse=[{{matcher="*",hooks=[{{type="command",command={command}}}]}}]'
    for listed in listed_hooks(executable, hook) or []:
        if listed.get("source") == "sessionFlags":
            key = json.dumps(listed["key"])
            digest = json.dumps(listed["currentHash"])
            return [hook, f"-chooks.state={{{key}={{trusted_hash={digest}}}}}"]
    return None
