"""Adding the guard and a budget to a host's command line that the user wrote, as in herd.json.

Only a command that starts with `claude` or `codex` is changed. A wrapper's flags are unknown.
"""

import re
from collections.abc import Mapping, Sequence

from ratchet.worker import claude, codex
from ratchet.worker.metering import host_of

_BUDGET = "--max-budget-usd"
_SETS_MODEL = re.compile(r"(-c|--config=)?(model|profile)\s*=")


class GuardFlags:
    """Adds the guard to commands. It asks each Codex only once how to approve the hook."""

    def __init__(self) -> None:
        self._for_codex: dict[str, list[str] | None] = {}

    def add(self, argv: Sequence[str], executable: str) -> list[str] | None:
        """Return the command with the guard, or None if this command cannot be given it."""
        if host_of(argv) == "claude" and _value_of("--settings", argv) is None:
            return with_flags(argv, [claude.guard_flag()])
        if host_of(argv) != "codex" or "exec" not in argv:
            return None
        if executable not in self._for_codex:
            self._for_codex[executable] = codex.guard_flags(executable)
        flags = self._for_codex[executable]
        if flags is None:
            return None
        place = argv.index("exec") + 1
        return [*argv[:place], *flags, *argv[place:]]


def with_budget(argv: Sequence[str], dollars: float) -> list[str]:
    """Have Claude Code stop itself at this cost, unless the command already sets a lower one."""
    if host_of(argv) != "claude":
        return list(argv)
    try:
        dollars = min(dollars, float(_value_of(_BUDGET, argv) or dollars))
    except ValueError:
        return list(argv)  # Claude Code will say what is wrong with it.
    return with_flags(argv, [f"{_BUDGET}={dollars:.6f}"])


def model_in(argv: Sequence[str]) -> str | None:
    """Return the model that a host's command line names, if it names one."""
    return _value_of("--model", argv) or _value_of("-m", argv)


def overrides_codex_config(argv: Sequence[str], env: Mapping[str, str]) -> bool:
    """Return whether Codex may take its model from somewhere other than the usual config."""
    if "CODEX_HOME" in env or _value_of("--profile", argv) or _value_of("-p", argv):
        return True
    return any(_SETS_MODEL.match(word) for word in argv)


def with_flags(argv: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Add flags after the command's own, where they win."""
    place = argv.index("--") if "--" in argv else len(argv)
    return [*argv[:place], *flags, *argv[place:]]


def _value_of(flag: str, argv: Sequence[str]) -> str | None:
    for word, following in zip(argv, [*argv[1:], ""], strict=True):
        if word == flag:
            return following
        if word.startswith(f"{flag}="):
            return word.removeprefix(f"{flag}=")
    return None
