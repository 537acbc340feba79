"""The one way to start a coding agent headless, and to learn what came of it and what it cost.

A loop runs a `Job` to its end with the `Worker` that `choose` gives. The herd starts its agents
with `program.start`, and they work beside it. `metering` counts the spend of both.
"""

import os
import shutil

from ratchet.errors import CannotStart
from ratchet.worker.jobs import Job, Outcome, Worker

__all__ = ["Job", "Outcome", "Worker", "choose"]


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
