"""What `process` needs on Windows, which has no process groups and no shell of the POSIX kind."""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ratchet.errors import RatchetError

# Claude Code's setting for the same purpose, so that people name the place once.
_BASH_VARIABLE = "CLAUDE_CODE_GIT_BASH_PATH"
_BATCH_SUFFIXES = (".cmd", ".bat")
# cmd.exe reads these as code, or drops them, wherever they stand in a batch file's arguments.
_CMD_SYNTAX = re.compile(r'["%!^&|<>\r\n]')
# The line with which the batch file that npm writes for a package's command starts its program.
_NPM_SHIM = re.compile(r'"%dp0%\\([^"%]+\.(?:exe|[cm]?js))"\s+%\*')


def command(argv: Sequence[str], cwd: str | None, env: Mapping[str, str] | None) -> Sequence[str]:
    """Return the command that starts this program with its arguments unchanged."""
    argv = with_git_bash(argv)
    executable = _find(argv[0], cwd, env)
    behind_shim = _npm_program(executable)
    if behind_shim:
        return [*behind_shim, *argv[1:]]
    if needs_cmd(executable) and any(map(_CMD_SYNTAX.search, argv[1:])):
        raise RatchetError(
            f"Cannot start {executable}: it is a batch file, so cmd.exe would read its arguments "
            "as code. Name the program that it starts instead."
        )
    return [executable, *argv[1:]]


def needs_cmd(executable: str) -> bool:
    """Return whether this is a batch file that only cmd.exe can run."""
    return executable.lower().endswith(_BATCH_SUFFIXES) and not _npm_program(executable)


def _find(name: str, cwd: str | None, env: Mapping[str, str] | None) -> str:
    """Look a program up on PATH. `shutil.which` would prefer one in the current folder."""
    folders = [os.path.abspath(cwd or "")]
    if not os.path.dirname(name):
        folders = list(filter(os.path.isabs, os.get_exec_path(env)))
    suffixes = [".exe", *_BATCH_SUFFIXES]
    if name.lower().endswith(tuple(suffixes)):
        suffixes = [""]
    places = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next(filter(os.path.isfile, places), name)


def _npm_program(executable: str) -> list[str]:
    """Return the command behind a batch file that npm wrote, or nothing for any other program."""
    shim = Path(executable)
    if shim.suffix.lower() != ".cmd" or not shim.is_file():
        return []
    found = _NPM_SHIM.search(shim.read_text(encoding="utf-8", errors="replace"))
    if found is None:
        return []
    program = shim.parent.joinpath(*found[1].split("\\"))
    if program.suffix == ".exe":
        return [str(program)]
    node = shim.with_name("node.exe")
    if node.is_file():
        return [str(node), str(program)]
    return [_find("node.exe", None, None), str(program)]


def git_bash() -> str:
    """Return Git for Windows' bash.

    PATH is not searched. Git's installer leaves its bash off it, and the `bash` that Windows puts
    there starts WSL, which has other programs and other paths.
    """
    named = os.environ.get(_BASH_VARIABLE, "")
    if os.path.isfile(named):
        return named
    # The helpers are in mingw64/libexec/git-core. The bash in bin/ puts Git's tools on PATH.
    bash = _git_helpers().parent.parent.parent / "bin" / "bash.exe"
    if bash.is_absolute() and bash.is_file():
        return str(bash)
    raise RatchetError(
        f"Cannot find Git Bash. Install Git for Windows, or set {_BASH_VARIABLE} to its bash.exe."
    )


def _git_helpers() -> Path:
    """Ask git where it is installed, because the `git` on PATH may be a package manager's shim."""
    try:
        asked = subprocess.run(
            [_find("git", None, None), "--exec-path"], input=b"", capture_output=True
        )
    except OSError:
        return Path()
    return Path(asked.stdout.decode(errors="replace").strip())


def with_git_bash(argv: Sequence[str]) -> Sequence[str]:
    """Give Git Bash a command that starts a shell, or a program such as `/usr/bin/env`."""
    if argv[0] in ("sh", "bash"):
        return [git_bash(), *argv[1:]]
    if argv[0].startswith(("/bin/", "/usr/")):
        return [git_bash(), "-c", 'exec "$0" "$@"', *argv]
    return argv


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION. Only `flags` is ever set."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set_sizes", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory_sizes", ctypes.c_size_t * 4),
        )

    class JobProcess(subprocess.Popen[bytes]):
        """A process in a job object, which also holds all that the process starts.

        With `ends_with_us`, Windows ends them all when this process ends, even if it is killed.
        No process may break away from the job: Git Bash would let all of its children do so.
        """

        def __init__(self, argv: Sequence[str], *, ends_with_us: bool, **options: Any) -> None:
            self._job = _new_job(ends_with_us)
            # It starts suspended, or it could start a child before it is in the job.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            super().__init__(argv, creationflags=flags, **options)
            handle = wintypes.HANDLE(self._handle)  # type: ignore[attr-defined]
            if not _kernel().AssignProcessToJobObject(wintypes.HANDLE(self._job), handle):
                error = ctypes.WinError(ctypes.get_last_error())
                super().terminate()
                raise error
            # `Popen` has closed the handle of the thread, which `ResumeThread` would need.
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def terminate(self) -> None:
            """End the process and all that it started."""
            _kernel().TerminateJobObject(wintypes.HANDLE(self._job), 1)

    def _new_job(ends_with_us: bool) -> int:
        """Return a job's handle, which closes itself when it is no longer referred to."""
        made = _kernel().CreateJobObjectW(None, None)
        if not made:
            raise ctypes.WinError(ctypes.get_last_error())
        job: int = subprocess.Handle(made)  # type: ignore[attr-defined]
        if ends_with_us:
            limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
            setting = (_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
            if not _kernel().SetInformationJobObject(wintypes.HANDLE(job), *setting):
                raise ctypes.WinError(ctypes.get_last_error())
        return job

    @functools.cache
    def _kernel() -> ctypes.WinDLL:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        return kernel

    def read_from(temporary: IO[bytes], offset: int) -> bytes:
        """Return the rest of a temporary file, without moving the position that a child shares."""
        descriptor = os.open(temporary.name, os.O_RDONLY | os.O_BINARY | os.O_TEMPORARY)
        with open(descriptor, "rb") as file:
            file.seek(offset)
            return file.read()
