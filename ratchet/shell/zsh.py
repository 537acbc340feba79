"""Handles syntax that zsh reads differently from Bash, since either shell may run a command."""

import os

from ratchet.shell import UNKNOWN, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.expand import Expander
    from ratchet.shell.syntax import ShellCommand, Word


def further_runs(in_zsh: "list[ProgramRun]", in_bash: "list[ProgramRun]") -> "list[ProgramRun]":
    """Return the runs that only zsh's reading has."""
    known = {_effect(run) for run in in_bash}
    return [run for run in in_zsh if _effect(run) not in known]


def _effect(run: "ProgramRun") -> tuple[str, ...]:
    return run.remote, run.cwd, *run.argv, *(touch.path for touch in run.touches)


def words_of(command: "ShellCommand") -> "list[Word]":
    """Return the command's words without the target of `>!`, which only Bash takes for one."""
    targets = {id(redirect.target) for redirect in command.redirects}
    return [word for word in command.words if id(word) not in targets]


def modified(value: str, modifiers: str, expander: "Expander") -> str:
    """Apply modifiers such as `:h:t` to a value."""
    for letter in modifiers.split(":")[1:]:
        expander.walker.spend_copying([value])
        value = _modified(value, letter, expander)
    return value


def _modified(value: str, letter: str, expander: "Expander") -> str:
    if letter == "l":
        return value.lower()
    if letter == "u":
        return value.upper()
    if UNKNOWN in os.path.basename(value.rstrip("/")):
        return UNKNOWN
    if letter == "h":
        return os.path.dirname(value.rstrip("/") or value) or "."
    if letter == "t":
        return os.path.basename(value.rstrip("/"))
    if letter in "re":
        root, dot, extension = value.rpartition(".")
        if not dot or "/" in extension:
            root = value
            extension = ""
        return root if letter == "r" else extension
    path = os.path.normpath(paths.absolute(expander.state.cwd, value))
    if letter == "a":
        return path
    return expander.walker.real(path)
