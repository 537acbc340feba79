"""The global Python tools, in a project that has its own environment."""

import os

from ratchet.guard.call import BLOCK, Call
from ratchet.shell import UNKNOWN, paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import ProgramRun

_TOOLS = ("python", "pip", "pytest", "py.test", "mypy", "ruff", "uvicorn")
# Wrappers that choose the environment themselves. After `python -m`, python is what is judged.
_MANAGERS = {
    "uv", "uvx", "pipx", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "conda", "mamba",
    "micromamba",
}  # fmt: skip


def objections(call: Call) -> "Objections":
    """Object to each use of a global Python tool in a project that has a `.venv`."""
    for run in call.runs:
        if run.name.rstrip("0123456789.-") not in _TOOLS or _is_managed(run):
            continue
        here = call.repo if UNKNOWN in run.cwd else checkout.find(run.cwd)
        if not here or not (_has_venv(here.root) or _has_venv(here.main)):
            continue
        if call.is_standard and _needs_no_environment(call, run):
            continue
        problem = f"`{run.name}` here is the global one, but this project has a .venv."
        if _has_venv(here.root):
            yield BLOCK, f"{problem} Use `.venv/bin/{run.name}` or `uv run {run.name}` instead."
        elif run.argv[1:3] != ["-m", "venv"]:
            why = "the main checkout's venv may import the main checkout's code"
            without = "Without uv, give this worktree its own with `python3 -m venv .venv`."
            yield BLOCK, f"{problem} Use `uv run {run.name}` instead: {why}. {without}"


def _needs_no_environment(call: Call, run: "ProgramRun") -> bool:
    from ratchet.guard.rules import python_stdlib

    return python_stdlib.needs_no_environment(call, run)


def _has_venv(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, ".venv"))


def _is_managed(run: "ProgramRun") -> bool:
    if any(name in _MANAGERS or name.startswith("py") for name in run.wrappers):
        return True
    program = run.argv[0].replace("\\", "/")
    if "/" in program:
        return _is_in_venv(paths.absolute(run.cwd, program))
    if run.in_activated_venv or run.state.text("VIRTUAL_ENV").strip(UNKNOWN):
        return True
    first_on_path = run.state.text("PATH").partition(os.pathsep)[0]
    path_was_set = "PATH" in run.state.variables
    return path_was_set and _is_in_venv(paths.absolute(run.cwd, f"{first_on_path}/{program}"))


def _is_in_venv(program: str) -> bool:
    environment = os.path.dirname(os.path.dirname(program))
    return (
        UNKNOWN in program
        or "venv" in os.path.basename(environment)
        or "/.tox/" in program
        or os.path.exists(os.path.join(environment, "pyvenv.cfg"))
    )
