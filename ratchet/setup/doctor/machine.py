"""The checks that concern no host."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ratchet import bundle, clock, config, errorlog, home, process, runtime, store
from ratchet.files.text import count
from ratchet.setup import link
from ratchet.setup.doctor.finding import Diagnostic, failed, passed, warned
from ratchet.store import backups, copies, migrate
from ratchet.vcs import checkout, git

_RECENT_DAYS = 7


def interpreter() -> Iterator[Diagnostic]:
    chosen = os.environ.get("RATCHET_PYTHON")
    if chosen and not _is_suitable(chosen):
        problem = f"RATCHET_PYTHON is {chosen}, not a Python 3.11+ with ratchet's dependencies."
        yield failed("interpreter", problem, "Point it at one, or unset it.")
    elif not runtime.activate():
        fix = f'Run `sh "{bundle.path("hooks", "bootstrap.sh")}"`.'
        yield failed("interpreter", f"{sys.executable} lacks some dependencies.", fix)
    else:
        yield passed("interpreter", f"Python {platform.python_version()}, {sys.executable}")
    if not shutil.which("git"):
        yield failed("git", "git is not on PATH.", "Install git.")


def _is_suitable(python: str) -> bool:
    program = (
        "import sys; from importlib.util import find_spec; "
        "print(sys.version_info >= (3, 11) and all(map(find_spec, sys.argv[1:])))"
    )
    argv = [python, "-I", "-c", program, *runtime.PACKAGES]
    return bool(shutil.which(python)) and process.run(argv, timeout=30).text.strip() == "True"


def configuration() -> Iterator[Diagnostic]:
    """Check that this repo has opted in, and report the problems in its config."""
    repo = checkout.governing(".")
    main = repo.main if repo else None
    loaded = config.load(main)
    fix = "Fix the file, then run `ratchet guardrails check`."
    yield from (failed("config", problem, fix) for problem in loaded.errors)
    yield from (warned("config", problem, fix) for problem in loaded.warnings)
    if loaded.override_notice():
        advice = "To keep one, run `ratchet guardrails on ID`, or give your rule another id."
        yield warned("config", loaded.override_notice(), advice)
    if repo is None:
        problem = "This folder is in no repo that has opted in, so the hooks do nothing here."
        yield warned("config", problem, "Run `ratchet init` in the repo.")
    elif not loaded.problems and not loaded.override_notice():
        yield passed("config", os.path.join(repo.main, checkout.CONFIG_NAME))


def repository() -> Iterator[Diagnostic]:
    repo = checkout.find(".")
    if repo is None or not shutil.which("git"):
        return
    try:
        git.require_trusted(repo.root)
    except git.Untrusted as refusal:
        problem, _, fix = str(refusal).rpartition(". If ")
        yield failed("git", f"{problem}.", f"If {fix}")


def database() -> Iterator[Diagnostic]:
    """Check that the database can be written, is sound, and has not gone missing."""
    relative = home.relative_choice()
    if relative:
        problem = f"RATCHET_HOME is {relative}, so every folder would get a board of its own."
        yield failed("database", problem, "Set it to an absolute path.")
        return
    folder = Path(home.path())
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    is_read_only = store.exists() and not os.access(store.path(), os.W_OK)
    if is_read_only or not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        fix = f"Make it and its folder writable, or set RATCHET_HOME. {home.sandbox_advice()}"
        yield failed("database", f"{store.path()} cannot be written.", fix)
    elif store.exists():
        with migrate.as_it_is() as db:
            copies.require_sound(db)
        yield passed("database", store.path())
    elif backups.newest_first():
        problem = f"{store.path()} is missing, and its next use starts an empty board."
        yield warned("database", problem, backups.restore_advice())
    else:
        yield passed("database", f"{store.path()} will be created on first use")


def logged_errors() -> Iterator[Diagnostic]:
    since = clock.stamp(clock.now() - _RECENT_DAYS * 86400)
    recent = [entry for entry in errorlog.entries() if str(entry.get("at", "")) >= since]
    if not recent:
        yield passed("errors", f"none logged in the last {_RECENT_DAYS} days")
        return
    last = recent[-1]
    logs = [path for path in (errorlog.path(), f"{errorlog.path()}.1") if os.path.exists(path)]
    yield failed(
        "errors",
        f"{count(len(recent), 'error')} logged in the last {_RECENT_DAYS} days. The latest, at "
        f"{last['at']} in {last.get('where')}: {last.get('error')}",
        f"Fix the cause or report it, then delete {' and '.join(logs)}.",
    )


def command_on_path() -> Iterator[Diagnostic]:
    found = shutil.which("ratchet")
    if found is None:
        yield warned("path", "There is no `ratchet` on PATH.", "Run `ratchet install link`.")
    elif _is_this_copy(Path(found)):
        yield passed("path", found)
    else:
        yield failed(
            "path",
            f"`ratchet` on PATH is {found}, which is not this copy ({bundle.path()}).",
            "Remove or rename that one, or put this one earlier on PATH.",
        )


def _is_this_copy(command: Path) -> bool:
    real = command.resolve()
    return (
        real == Path(bundle.path("bin", "ratchet")).resolve()
        or real.parent == Path(sys.executable).parent.resolve()  # The package's own script.
        or link.runs_this_copy(real)
    )
