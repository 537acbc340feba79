"""`ratchet doctor`: checks of the set-up, which change nothing in it."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from ratchet import hosts
from ratchet.errors import RatchetError
from ratchet.setup.doctor import any_host, checkpoints, claude_host, codex_host, machine, probe
from ratchet.setup.doctor.finding import Diagnostic, failed, warned

DoctorCheck = Callable[[], Iterator[Diagnostic]]

# These hosts also have a plugin of their own and a sandbox to look at.
_FULLER_CHECKS: dict[str, DoctorCheck] = {"claude": claude_host.hooks, "codex": codex_host.hooks}
_OTHERS: dict[str, DoctorCheck] = {
    "config": machine.configuration,
    "git": machine.repository,
    "database": machine.database,
    "undo": checkpoints.store,
    "errors": machine.logged_errors,
    "path": machine.command_on_path,
    "openspec": claude_host.openspec,
}


def examine() -> list[Diagnostic]:
    """Run every check of the set-up, and return what each one found."""
    os.getcwd()  # A removed folder is one error, not a failure of each check that looks there.
    own = _run({"interpreter": machine.interpreter, "launcher": probe.own_launcher})
    wirable = [host for host in hosts.every() if host.hooks_file]
    of_hosts: dict[str, DoctorCheck] = {
        host.name: partial(any_host.hooks, host) for host in wirable
    }
    others = ", ".join(name for name in of_hosts if name != "claude")
    unwired = warned(
        "hooks",
        "No host is set up to run ratchet's hooks.",
        f"Install the plugin, or run `ratchet install claude` (or {others}).",
    )
    of_hooks = _run(of_hosts | _FULLER_CHECKS)
    if not of_hooks:
        of_hooks = [unwired]
    return own + of_hooks + _run(_OTHERS)


def _run(checks: dict[str, DoctorCheck]) -> list[Diagnostic]:
    """Run each check. A file that one cannot read fails that check alone."""
    findings: list[Diagnostic] = []
    for name, check in checks.items():
        try:
            findings.extend(check())
        except RatchetError as error:
            problem, stop, fix = str(error).rpartition(". ")
            findings.append(failed(name, problem + stop.strip(), fix))
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}."
            findings.append(failed(name, problem, "Restore it, or make it readable."))
    return findings
