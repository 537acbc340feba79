"""Checks whether a Redis client is told to delete every key."""

from ratchet.guard import sources
from ratchet.shell.programs import outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine
    from ratchet.shell import ProgramRun

_FLUSHES = ("flushall", "flushdb")


def holds(command: "CommandLine") -> bool:
    """Return whether the command's arguments, input or script would delete every key."""
    words = [word.lower() for word in command.words]
    if command.has("cluster"):
        return any(word in _FLUSHES for word in words)
    if not words:
        lines = outputs.text_of(command.run.streams.stdin).lower().splitlines()
        return any("".join(line.split()[:1]) in _FLUSHES for line in lines)
    if words[0] == "eval":
        return _script_wipes("".join(words[1:2]))
    if words[0] in ("del", "unlink"):
        feeders = sources.of_arguments(command.run)
        clients = [run for run in feeders if run.name == command.run.name]
        is_filtered = any(run.name in ("grep", "rg", "head") for run in feeders)
        return not is_filtered and any(_lists_every_key(run) for run in clients)
    return words[0] in _FLUSHES


def _script_wipes(lua: str) -> bool:
    text = lua.replace('"', "'").replace(" ", "")
    if "call('keys','*')" in text and ("call('del'" in text or "call('unlink'" in text):
        return True
    return any(f"call('{flush}'" in text for flush in _FLUSHES)


def _lists_every_key(run: "ProgramRun") -> bool:
    return "*" in run.argv or ("--scan" in run.argv and "--pattern" not in " ".join(run.argv))
