"""For `env-files` under `standard`: what would show a value of a `.env`, or damage the file."""

import os

from ratchet.guard import exposure, filters, places
from ratchet.guard.call import Call
from ratchet.guard.secret_names import is_env_file
from ratchet.shell import READ, UNKNOWN, WRITE, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun, Touch

_COPIERS = ("cp", "install", "rsync", "dd")
_SENDERS = ("curl", "wget", "nc", "ncat", "netcat", "scp", "pbcopy", "xclip", "xsel", "wl-copy")
_PACKERS = ("tar", "gtar", "bsdtar", "zip", "gzip", "bzip2", "xz")
_MAX_BYTES = 64 * 1024


def harm(call: Call, run: "ProgramRun | None", touch: "Touch", name: str) -> str | None:
    """Return the message for a touch that would leak or damage the named file, or None."""
    if touch.verb != READ:
        return _damage(call, run, touch, name)
    if run is not None:
        return _leak(call, run, touch, name)
    if touch in exposure.shown_by_tool(call):
        return _showing_message(name)
    return None


def _showing_message(name: str) -> str:
    return (
        f"This would show values from {name}, which holds secrets. List its keys with "
        f"`cut -d= -f1 {name}` instead, or `source` it to use the values without printing them."
    )


def _damage(call: Call, run: "ProgramRun | None", touch: "Touch", name: str) -> str | None:
    if UNKNOWN not in touch.path and not os.path.lexists(touch.path):
        return None
    if run and touch.verb == WRITE and (_only_adds(run, touch) or _only_if_missing(call, touch)):
        return None
    doing = "rewrite" if touch.verb == WRITE else "remove"
    return (
        f"This would {doing} {name}, whose secrets git cannot bring back. "
        "Append a line with `>>` instead, or ask the owner to make the change."
    )


def _only_adds(run: "ProgramRun", touch: "Touch") -> bool:
    return run.name in ("", "tee", "touch") and not touch.replaces


def _only_if_missing(call: Call, touch: "Touch") -> bool:
    """Return whether the write happens only if the file is missing: `[ -f .env ] || cp …`."""
    for run in call.runs:
        if run.name not in ("test", "[") or not {"-f", "-e", "-s"} & set(run.argv):
            continue
        if touch.path in (paths.real(paths.absolute(run.cwd, arg)) for arg in run.argv[2:]):
            return "!" in run.argv or f"{run.source} ||" in call.field("command")
    return False


def _leak(call: Call, run: "ProgramRun", touch: "Touch", name: str) -> str | None:
    if run.name == "git":
        return _git_leak(run, touch, name)
    if run.name in ("source", "."):
        if _prints_sourced_value(call, touch.path):
            return _showing_message(name)
        return None
    if run.name == "xargs" and _xargs_prints(call, run):
        return _showing_message(name)
    takers = [run]
    if not run.argv or filters.prints_values(run):
        if exposure.shows_output(run, filters.prints_values):
            return _showing_message(name)
        carriers = exposure.carriers(run, filters.prints_values)
        takers = carriers + [reader for each in carriers for reader in exposure.readers(each)]
        copies = [path for each in carriers if each.argv for path in exposure.files_written(each)]
        if not all(_keeps_secret(call, path) for path in copies):
            return _copying_message(name)
    if any(_copies_or_sends(call, taker) for taker in takers):
        return _copying_message(name)
    return None


def _copying_message(name: str) -> str:
    return (
        f"This would copy {name}, which holds secrets, to a place where they are not protected. "
        "Copy it only to another .env file, or use .env.example instead."
    )


def _copies_or_sends(call: Call, run: "ProgramRun") -> bool:
    if run.name not in (*_COPIERS, "tee"):
        return run.name in _SENDERS or run.name in _PACKERS
    targets = [touch.path for touch in run.touches if touch.verb == WRITE]
    if not targets:
        return run.name == "rsync"  # Its target is another machine.
    return not all(_keeps_secret(call, path) for path in targets)


def _keeps_secret(call: Call, path: str) -> bool:
    """Return whether a copy at this path would be as well guarded as the file itself."""
    if path.startswith("/dev/"):
        return path == "/dev/null" or path.startswith("/dev/fd/")
    return is_env_file(path) and not places.is_scratch(call, path)


def _xargs_prints(call: Call, xargs: "ProgramRun") -> bool:
    started = [run for run in call.runs if run.source == xargs.source]
    return any(filters.prints_input(run) and exposure.shows_output(run) for run in started)


def _git_leak(run: "ProgramRun", touch: "Touch", name: str) -> str | None:
    from ratchet.shell.programs.git import Invocation

    command = Invocation(run)
    if command.verb == "add":
        return f"This would commit {name}, which holds secrets. Commit a .env.example instead."
    if not exposure.shows_output(run, filters.prints_values):
        return None
    if "--no-index" in command.args or "--no-exclude-standard" in command.args:
        return _showing_message(name)
    if command.verb not in ("show", "log", "cat-file") or not os.path.isdir(command.folder):
        return None
    from ratchet.vcs import git

    # Git can print an untracked file only if someone committed it once.
    history = git.attempt(command.folder, "log", "--all", "-1", "--format=%H", "--", touch.named)
    if history.text:
        return _showing_message(name)
    return None


def _prints_sourced_value(call: Call, path: str) -> bool:
    printed = {
        name
        for run in call.runs
        for name in exposure.variables_printed(run)
        if exposure.shows_output(run)
    }
    if not printed or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        lines = file.read(_MAX_BYTES).decode(errors="replace").splitlines()
    keys = {line.partition("=")[0].removeprefix("export ").strip() for line in lines}
    return not printed.isdisjoint(keys)
