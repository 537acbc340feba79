"""Checks whether an operand is the home folder, a system folder, or one with the user's keys."""

import os

from ratchet.guard import places
from ratchet.shell import UNKNOWN, Match, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine

_SYSTEM = (
    "bin", "boot", "dev", "etc", "lib", "lib64", "proc", "sbin", "sys", "usr", "system", "library",
)  # fmt: skip
_SYSTEM_DEPTH = 5
# Projects live deeper in these, so only the folder and those just inside it count.
_SHARED = ("home", "users", "var", "private", "applications", "volumes", "c")
_IN_HOME = (".ssh", ".gnupg", ".config", ".local", "library", "documents", "desktop", "downloads")


def holds(command: "CommandLine") -> bool:
    return any(_is_vital(command, operand) for operand in command.operands)


def _is_vital(command: "CommandLine", operand: str) -> bool:
    if isinstance(operand, Match) and operand.sweeps:
        operand = operand.sweeps
    path = paths.absolute(command.run.cwd, operand.removesuffix("*") or ".")
    if UNKNOWN in path:
        return bool(command.run.remote) and operand.rstrip("/") == command.run.state.text("HOME")
    if not command.run.remote:
        path = paths.real(path)
        if command.call.checkout_of(path) or places.is_temp(path):
            return False
    home = os.path.realpath(os.path.expanduser("~"))
    if paths.within(home, path):
        return True
    if paths.within(path, home):
        return paths.relative(path, home).lower() in _IN_HOME
    parts = os.path.splitdrive(os.path.normpath(path))[1].replace(os.sep, "/").lower().split("/")
    top = "".join(parts[1:2])
    if top in _SYSTEM:
        return "src" not in parts and len(parts) <= _SYSTEM_DEPTH
    return len(parts) <= 2 or (top in _SHARED and len(parts) == 3)
