"""Running an agent that is a program: in a session of its own, and for a limited time."""

import os
from collections.abc import Mapping, Sequence

from ratchet import process
from ratchet.files.text import one_line
from ratchet.guard.redact_output import redact_output
from ratchet.worker import Job

# With these, a worker would pass for the session that started it, or address that one's checkout.
_OUTER = {
    "RATCHET_SESSION_ID", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SSE_PORT", "CLAUDE_ENV_FILE", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA", "CODEX_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_CLI", "GIT_DIR",
    "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
}  # fmt: skip


def environment(folder: str, added: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _OUTER}
    return {**inherited, **added, "PWD": folder}


def run(argv: Sequence[str], job: Job) -> process.Result:
    """The prompt goes in on standard input. Whatever the agent leaves running is ended."""
    return process.run(
        argv,
        cwd=job.folder,
        env=environment(job.folder, job.env),
        stdin=job.prompt.encode(errors="replace"),
        timeout=job.timeout,
        end_children=True,
    )


def out_of_time(name: str, job: Job) -> str:
    return f"{name} timed out after {job.timeout:g} s"


def failure(name: str, job: Job, result: process.Result, said: str = "") -> str:
    """How it ended, with its own account, or else its last words."""
    if result.timed_out:
        return out_of_time(name, job)
    words = (result.stderr.strip() or result.stdout.strip()).decode(errors="replace")
    # Secrets are hidden first, because a cut could leave part of one that nothing recognises.
    last_words = redact_output(words, os.environ).splitlines()[-3:]
    said = redact_output(said, os.environ) or " ".join(last_words)
    ending = f"exited {result.exit_code}" if result.exit_code else "failed"
    return one_line(f"{name} {ending}: {said}".removesuffix(": "), 500)
