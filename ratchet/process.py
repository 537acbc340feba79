"""The one place that starts programs."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import IO, NamedTuple

from ratchet.errors import RatchetError
from ratchet.files.text import one_line

if sys.platform == "win32":
    from ratchet import windows

_GRACE_SECONDS = 2.0
_QUICK_SECONDS = 5.0
_WATCH_SECONDS = 0.05
_KILL_GROUP = 'kill -s KILL -- "-$0"'
# Asked first, a host ends the commands that it runs in groups of their own. The loop stops as soon
# as the group is empty, for then its number may go to another.
_END_GROUP = (
    'kill -s TERM -- "-$0"; n=20; while kill -s 0 -- "-$0"; do '
    f'if [ "$((n -= 1))" = 0 ]; then {_KILL_GROUP}; exit; fi; sleep 0.1; done'
)

_running: "set[subprocess.Popen[bytes]]" = set()


class Result(NamedTuple):
    argv: Sequence[str]
    exit_code: int
    stdout: bytes
    stderr: bytes
    timed_out: bool
    seconds: float
    was_stopped: bool = False
    """Whether `stop_when` ended it."""

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and not self.timed_out

    @property
    def text(self) -> str:
        """Return standard output, without its last newline."""
        return self.stdout.decode(errors="replace").removesuffix("\n")

    def checked(self) -> "Result":
        """Return this result if it is ok, or raise with the command, its ending and its output."""
        if self.ok:
            return self
        ending = f"exited {self.exit_code}"
        if self.timed_out:
            ending = "timed out"
        said = (self.stdout[-400:] + b" " + self.stderr[-600:]).decode(errors="replace").strip()
        raise RatchetError(f"`{one_line(' '.join(self.argv), 200)}` {ending}: {one_line(said)}")


def run(
    argv: Sequence[str],
    *,
    timeout: float,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    merge_stderr: bool = False,
    keep_bytes: int = 64 * 1024 * 1024,
    end_children: bool = False,
    stop_when: Callable[[bytes], bool] | None = None,
) -> Result:
    """Run a program to its end, and keep the last `keep_bytes` of each stream.

    On a timeout or Ctrl-C, the program and all that it started are ended; with `end_children`,
    so is whatever it leaves running, even if this process is killed. The streams are files, so a
    child that outlives the program cannot keep the caller waiting on a pipe.

    `stop_when` is called many times a second with the new standard output, which may be empty.
    The program is ended when it returns true.
    """
    import tempfile

    started = time.monotonic()
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        source.write(stdin)
        source.seek(0)
        errors = out if merge_stderr else err
        child = _start(argv, cwd, env, source, out, errors, ends_with_us=end_children)
        timed_out = was_stopped = False
        try:
            _running.add(child)
            watcher: AbstractContextManager[None] = nullcontext()
            if end_children:
                watcher = _watched(child, _KILL_GROUP)
            with watcher:
                if stop_when:
                    was_stopped = _wait_unless(stop_when, child, out, timeout)
                else:
                    _wait(child, timeout)
        except subprocess.TimeoutExpired:
            timed_out = True
        finally:
            _running.discard(child)
            if child.poll() is None or end_children:
                _end_group(child)
        stdout = _tail(out, keep_bytes)
        stderr = _tail(err, keep_bytes)
    seconds = time.monotonic() - started
    return Result(argv, child.returncode, stdout, stderr, timed_out, seconds, was_stopped)


def ask(argv: Sequence[str], *, timeout: float, cwd: str, env: Mapping[str, str]) -> Result:
    """Run a program that reads no input and leaves nothing running, and return all that it prints.

    It uses pipes, which spares an everyday command the 4 ms that `run` takes to import `tempfile`.
    """
    started = time.monotonic()
    stdout = stderr = b""
    timed_out = False
    with _start(argv, cwd, env, subprocess.DEVNULL, subprocess.PIPE, subprocess.PIPE) as child:
        try:
            _running.add(child)
            stdout, stderr = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            timed_out = True
        finally:
            _running.discard(child)
            if child.returncode is None:
                _end_group(child)
    return Result(argv, child.returncode, stdout, stderr, timed_out, time.monotonic() - started)


@contextmanager
def alongside(
    argv: Sequence[str],
    *,
    cwd: str,
    env: Mapping[str, str],
    log: IO[bytes],
    stdin: IO[bytes] | int = subprocess.DEVNULL,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a program beside this one. Its group ends with the block, or if this one is killed."""
    child = _start(argv, cwd, env, stdin, log, log, ends_with_us=True)
    with _watched(child, _END_GROUP):
        try:
            yield child
        finally:
            try:
                _end_group(child)
            except KeyboardInterrupt:  # A second Ctrl-C cuts the grace short, and no more.
                _end_group(child, grace=0)
                raise


@contextmanager
def terminable() -> Iterator[None]:
    """Treat SIGTERM and a closed terminal as Ctrl-C, so that what was started is cleared away."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under `nohup`, a hang-up is ignored and stays so.
    not_ignored = [ending for ending in endings if signal.getsignal(ending) is not signal.SIG_IGN]
    before = {ending: signal.signal(ending, signal.default_int_handler) for ending in not_ignored}
    try:
        yield
    finally:
        for ending, handler in before.items():
            signal.signal(ending, handler)


def end_all() -> None:
    """End the programs that other threads are waiting for."""
    for child in list(_running):
        _end_group(child)


def bash() -> str:
    """Return the shell for a user's command: bash, or `sh` on a system that has none.

    On Windows, `run` takes both `bash` and `sh` to mean Git Bash.
    """
    import shutil

    if sys.platform == "win32":
        return "bash"
    return shutil.which("bash") or "sh"


def own_program(module: str) -> list[str]:
    """Return the command that calls `main` in one of ratchet's modules, as the launchers do."""
    code = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    program = f"import sys; sys.path.append(sys.argv[1]); from {module} import main; main()"
    flags = ["-IS"]
    if not sys.flags.no_site:
        flags = ["-I"]  # This Python was started with its packages, and the child needs them too.
    environment = sys._xoptions.get("ratchet-environment", "")
    return [sys.executable, *flags, "-X", f"ratchet-environment={environment}", "-c", program, code]


def start_detached(argv: Sequence[str]) -> "subprocess.Popen[bytes]":
    """Start a program that may outlive this process."""
    return _start(argv, None, None, subprocess.DEVNULL, subprocess.DEVNULL, subprocess.DEVNULL)


def _start(
    argv: Sequence[str],
    cwd: str | None,
    env: Mapping[str, str] | None,
    stdin: IO[bytes] | int,
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | int,
    *,
    ends_with_us: bool = False,
) -> "subprocess.Popen[bytes]":
    try:
        if sys.platform == "win32":
            return windows.JobProcess(
                windows.command(argv, cwd, env),
                ends_with_us=ends_with_us,
                cwd=cwd,
                env=env,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
            )
        return subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    except OSError as error:
        if cwd and not os.path.isdir(cwd):
            raise RatchetError(f"The folder {cwd} is gone. Restore it and try again.") from error
        raise RatchetError(
            f"Cannot start {argv[0]}: {error.strerror}. Install it, or put it on PATH."
        ) from error


@contextmanager
def _watched(child: "subprocess.Popen[bytes]", ending: str) -> Iterator[None]:
    """Start a watcher that ends the child's group if this process dies, even by `kill -9`.

    The watcher reads from a pipe, and so notices when our end of it closes.
    """
    if sys.platform == "win32":  # There the child's job does this.
        yield
        return
    script = f"read -r _; {ending}"
    quiet = subprocess.DEVNULL
    with _start(
        ["/bin/sh", "-c", script, str(child.pid)], "/", {}, subprocess.PIPE, quiet, quiet
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def _wait(child: "subprocess.Popen[bytes]", timeout: float) -> None:
    """Wait for a child. With a timeout, `Popen.wait` polls, which adds half to a quick program."""
    deadline = time.monotonic() + timeout
    if sys.platform == "linux":
        with suppress(AttributeError, OSError), open(os.pidfd_open(child.pid), "rb", 0) as handle:
            ended = select.poll()
            ended.register(handle)
            ended.poll(1000 * max(0, min(timeout, _QUICK_SECONDS)))
    child.wait(max(0, deadline - time.monotonic()))


def _wait_unless(
    stop_when: Callable[[bytes], bool],
    child: "subprocess.Popen[bytes]",
    out: IO[bytes],
    timeout: float,
) -> bool:
    """Wait for the child, or return True as soon as `stop_when` asks for its end."""
    deadline = time.monotonic() + timeout
    offset = 0

    def new_output() -> bytes:
        nonlocal offset
        printed = _read_from(out, offset)
        offset += len(printed)
        return printed

    try:
        while child.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(child.args, timeout)
            if stop_when(new_output()):
                return True
            with suppress(subprocess.TimeoutExpired):
                _wait(child, _WATCH_SECONDS)
    except KeyboardInterrupt:
        stop_when(new_output())  # No result will be returned, so it hears the rest now.
        raise
    return False


def _read_from(out: IO[bytes], offset: int) -> bytes:
    """Return the rest of the file, without moving the position that the child shares."""
    if sys.platform == "win32":
        return windows.read_from(out, offset)
    return os.pread(out.fileno(), os.fstat(out.fileno()).st_size - offset, offset)


def _end_group(child: "subprocess.Popen[bytes]", grace: float = _GRACE_SECONDS) -> None:
    if sys.platform == "win32":
        child.terminate()
    else:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            try:
                os.killpg(child.pid, ending)
                child.wait(grace)
            except (ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                continue
    child.wait()


def _tail(stream: IO[bytes], size: int) -> bytes:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - size))
    return stream.read(size)
