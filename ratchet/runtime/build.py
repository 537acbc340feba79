"""Build the runtime: the pinned, hash-checked dependencies, under `$RATCHET_HOME/runtime/`."""

import glob
import os
import shutil
import subprocess
import sys
import tempfile
import time

from ratchet import bundle, home, process, runtime
from ratchet.errors import RatchetError
from ratchet.files import lock
from ratchet.files.text import one_line

_BUILD_SECONDS = 600
_QUIET_SECONDS = 3600
_FAILURE = ("runtime", "failure")
_FAILURE_REPORTED = ("runtime", "told")


def build(pins: str = "runtime") -> None:
    """Build aside, under a lock, then rename: an interrupted build leaves nothing half made."""
    parent = home.make_folder("runtime")
    target = runtime.folder(pins)
    with lock.held(os.path.join(parent, "lock"), wait=_BUILD_SECONDS, doing="building the runtime"):
        if os.path.isdir(target):
            return
        for abandoned in glob.glob(os.path.join(glob.escape(parent), "building-*")):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="building-", dir=parent) as aside:
            packages = os.path.join(aside, "packages")
            _install(runtime.requirements(pins), packages, aside)
            os.rename(packages, target)


def build_or_exit() -> None:
    """Build and activate the runtime, or say why not, record that for the hooks, and exit 1."""
    try:
        build()
        if not runtime.activate():
            raise RatchetError(f"The runtime is damaged. Delete {runtime.folder()}.")
    except (RatchetError, OSError) as error:
        retry = bundle.path("hooks", "bootstrap.sh")
        message = one_line(f'Set-up failed: {_cause(error)} Then run: sh "{retry}"')
        try:
            home.write(*_FAILURE, data=message.encode())
        finally:
            sys.exit(f"ratchet: {message}")
    except KeyboardInterrupt:
        sys.exit(130)
    for mark in (_FAILURE, _FAILURE_REPORTED):
        if os.path.exists(home.path(*mark)):
            os.unlink(home.path(*mark))


def build_for_hook(wait: float) -> str | None:
    """Build in the background and wait a while. Returns a line for the user, if one is due.

    After a failure nothing is tried, and no more is said, for an hour.
    """
    if not _is_recent(_FAILURE):
        builder = process.start_detached(process.own_program(__name__))
        try:
            if builder.wait(wait) == 0:
                return None
        except subprocess.TimeoutExpired:
            return "Set-up goes on in the background. The built-in guardrails are already on."
    if _is_recent(_FAILURE_REPORTED):
        return None
    home.write(*_FAILURE_REPORTED, data=b"")
    return home.read(*_FAILURE).decode(errors="replace") or None


def main() -> None:
    """Build the runtime if need be. `hooks/bootstrap.sh` and the background build run this."""
    runtime.remember_interpreter()
    if not runtime.activate():
        build_or_exit()
    print("ratchet: the runtime is ready.")


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    cause = (
        f"{error.filename or home.path()}: {error.strerror}. "
        "Fix that, or set RATCHET_HOME to a folder that can be written."
    )
    if home.is_refusal(error):
        return f"{cause} {home.sandbox_advice()}"
    return cause


def _install(requirements: str, target: str, scratch: str) -> None:
    wanted = ["--quiet", "--require-hashes", "--no-deps", "--target", target, "-r", requirements]
    uv = shutil.which("uv")
    if uv:
        command = [uv, "pip", "install", "--python", sys.executable, *wanted]
    else:
        command = [_python_with_pip(scratch), "-m", "pip", "install", "--no-user", *wanted]
    result = process.run(command, cwd=scratch, timeout=_BUILD_SECONDS)
    if not result.ok:
        said = result.stderr.decode(errors="replace").strip().splitlines() or ["it timed out"]
        raise RatchetError(
            f"the dependencies could not be installed ({one_line(said[-1].strip(), 160)}). "
            "Check the network, or set RATCHET_PYTHON to a Python that has them."
        )


def _python_with_pip(scratch: str) -> str:
    venv = os.path.join(scratch, "venv")
    if process.run([sys.executable, "-I", "-m", "venv", venv], timeout=_BUILD_SECONDS).ok:
        scripts = "Scripts" if os.name == "nt" else "bin"
        return os.path.join(venv, scripts, "python")
    # Debian ships venv's pip apart, but often has pip itself.
    if process.run([sys.executable, "-m", "pip", "--version"], cwd=scratch, timeout=60).ok:
        return sys.executable
    raise RatchetError("this Python has neither venv nor pip. Install uv, or python3-venv.")


def _is_recent(mark: tuple[str, str]) -> bool:
    try:
        return time.time() - os.path.getmtime(home.path(*mark)) < _QUIET_SECONDS
    except OSError:
        return False
