"""Running an agent that is a program: in a session of its own, and for a limited time."""

import os
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ratchet import bundle, clock, home, hosts, process
from ratchet.board import host_process
from ratchet.board.runner import safe_tail
from ratchet.files.text import one_line
from ratchet.guard.redact_output import redact_output
from ratchet.setup import wiring
from ratchet.worker import leftovers, metering, prices
from ratchet.worker.jobs import Job, Outcome

# With these, a worker would pass for the session that started it, or address that one's checkout.
_OUTER = {
    "RATCHET_SESSION_ID", "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_ENV_FILE", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA",
    "CODEX_THREAD_ID", "COPILOT_PROJECT_DIR", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
    "GIT_PREFIX", *(name for host in hosts.every() for name in host.shell_variables),
}  # fmt: skip
_NO_INPUT = Path(os.devnull)


def environment(folder: str, added: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _OUTER}
    return {**inherited, **added, "PWD": folder}


class Running:
    """An agent that works beside this process, and ends with it at the latest."""

    def __init__(
        self,
        argv: Sequence[str],
        folder: str,
        env: Mapping[str, str],
        log: Path,
        stdin: Path = _NO_INPUT,
    ) -> None:
        self._stack = ExitStack()
        with log.open("ab") as file, stdin.open("rb") as source:
            started = process.alongside(argv, cwd=folder, env=env, log=file, stdin=source)
            self._child = self._stack.enter_context(started)
        self._started_at = time.monotonic()
        # By these two, `leftovers` finds it again after this process was killed.
        self.process = host_process.identify(self._child.pid)
        self.boot = leftovers.boot_id()

    def age(self) -> float:
        return time.monotonic() - self._started_at

    def exit_code(self) -> int | None:
        """Return its exit code, or None while it runs."""
        return self._child.poll()

    def ask_to_stop(self) -> None:
        """Tell it to stop, and do not wait. Any thread may call this."""
        if self._child.returncode is not None:
            return
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.terminate()
            else:
                os.killpg(self._child.pid, signal.SIGTERM)

    def end(self) -> None:
        """End it, with all that it started. Calling this again does nothing."""
        self._stack.close()


def start(
    argv: Sequence[str], folder: str, added: Mapping[str, str], log: Path, stdin: Path = _NO_INPUT
) -> Running:
    """Start an agent that writes to `log`, with this copy of ratchet on its PATH."""
    env = environment(folder, added)
    env["PATH"] = os.pathsep.join([os.path.dirname(own_command()), env.get("PATH", os.defpath)])
    return Running(argv, folder, env, log, stdin)


def own_command() -> str:
    """Return a `ratchet` that is this copy, alone in its folder: a plugin's is on nobody's PATH."""
    script = wiring.command_script("# For the herd's workers.", wiring.this_command())
    parts = ("herd", home.key(script.decode()), "ratchet")
    if home.read(*parts) != script:
        home.write(*parts, data=script)
    Path(home.path(*parts)).chmod(0o700)
    for_powershell = (*parts[:-1], "ratchet.ps1")
    if sys.platform == "win32" and not home.read(*for_powershell):
        home.write(*for_powershell, data=Path(bundle.path("bin", "ratchet.ps1")).read_bytes())
    return home.path(*parts)


def run_host(argv: Sequence[str], job: Job, model: str | None) -> tuple[process.Result, Outcome]:
    """Run Claude Code or Codex. The outcome has only its model and spend, however it ended.

    The host is stopped as soon as it has spent `job.max_spend`.
    """
    since = clock.now()
    env = environment(job.folder, job.env)
    meter = metering.Meter(env=env, since=since, model=model)
    try:
        result = run(argv, job, _watching(meter, job))
    except KeyboardInterrupt:
        so_far = meter.last_reading()
        if so_far:
            job.on_spend(so_far.spend)
        raise
    reading = metering.read(result.stdout.splitlines(), env=env, since=since, model=model)
    if reading is None:
        return result, Outcome()
    return result, Outcome(model=reading.model, spend=reading.spend)


def _watching(meter: metering.Meter, job: Job) -> Callable[[bytes], bool]:
    """Return a `stop_when` that feeds the meter, tells the job its spend, and keeps its limit."""
    limit = job.max_spend
    told = None
    if limit is not None:
        prices.load()

    def has_reached_it(printed: bytes) -> bool:
        nonlocal told
        meter.feed(printed)
        reading = meter.reading()
        if reading and reading.spend != told:
            told = reading.spend
            job.on_spend(told)
        return limit is not None and meter.is_running_past(limit)

    return has_reached_it


def run(
    argv: Sequence[str], job: Job, stop_when: Callable[[bytes], bool] | None = None
) -> process.Result:
    """Run an agent to its end, with the prompt on standard input, and end what it left running."""
    return process.run(
        argv,
        cwd=job.folder,
        env=environment(job.folder, job.env),
        stdin=job.prompt.encode(errors="replace"),
        timeout=job.timeout,
        end_children=True,
        stop_when=stop_when,
    )


def out_of_time(name: str, job: Job) -> str:
    return f"{name} timed out after {job.timeout:g} s"


def failure(name: str, job: Job, result: process.Result, said: str = "") -> str:
    """Say in one line how it ended, with its own account or else its last words."""
    if result.timed_out:
        return out_of_time(name, job)
    if result.was_stopped:
        return f"{name} was stopped at the spend limit"
    words = (result.stderr.strip() or result.stdout.strip()).decode(errors="replace")
    # Secrets are hidden first, because a cut could leave part of one that nothing recognises.
    last_words = safe_tail(words, os.environ).splitlines()[-3:]
    said = redact_output(said, os.environ) or " ".join(last_words)
    ending = f"exited {result.exit_code}" if result.exit_code else "failed"
    return one_line(f"{name} {ending}: {said}".removesuffix(": "), 500)
