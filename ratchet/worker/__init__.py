"""The one way to start a coding agent headless, and to learn what came of it and what it cost.

A loop runs a `Job` to its end with the `Worker` that `choose` gives. The herd starts its agents
with `program.start`, and they work beside it. `metering` counts the spend of both.
"""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ratchet.errors import CannotStart
from ratchet.usage.spend import Spend
from ratchet.worker.rate_limits import RateLimit


@dataclass(frozen=True)
class Job:
    prompt: str
    folder: str
    timeout: float
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to the environment."""
    read_only: bool = False
    file: str | None = None
    """The one file to change, from the folder, if there is only one."""
    commands: Sequence[str] = ()
    """Shell commands that the agent should be able to run, such as the tests."""
    max_spend: float | None = None
    on_spend: Callable[[Spend], None] = lambda spent: None
    """Told what the agent has spent so far, since Ctrl-C or a kill leaves no outcome to say so."""


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    error: str | None = None
    """Why the agent failed, in one line; None if it finished."""
    model: str | None = None
    spend: Spend = field(default_factory=Spend)
    rate_limit: RateLimit | None = None
    """The limit that the error is due to, if waiting will cure it."""


@dataclass(frozen=True)
class Worker:
    name: str
    model: str | None
    run: Callable[[Job], Outcome]


def choose(agent: str, *, command: str | None, model: str | None, single_file: bool) -> Worker:
    """Return the named agent's worker, or raise CannotStart.

    `shell` with no command is the first host on PATH. `api` can change only a single file.
    """
    from ratchet.worker import claude, codex, shell

    hosts = {"claude-code": ("claude", claude.worker), "codex": ("codex", codex.worker)}
    if agent == "api":
        if not single_file:
            raise CannotStart(
                "The api agent works on a single file only. Pass --agent claude-code or codex."
            )
        from ratchet.worker import api  # It loads httpx, which no other agent needs.

        return api.worker(model)
    if agent == "shell" and command:
        return shell.worker(command, model)
    if agent != "shell" and agent not in hosts:
        raise CannotStart(f"There is no agent {agent!r}. Use claude-code, codex, shell or api.")
    wanted = list(hosts.values())
    if agent in hosts:
        wanted = [hosts[agent]]
    for program, make in wanted:
        found = shutil.which(program)
        if found:
            return make(os.path.abspath(found), model)
    names = " or ".join(f"`{program}`" for program, _ in wanted)
    raise CannotStart(
        f"There is no {names} on PATH. Install it, or pass --agent shell --agent-command CMD."
    )
