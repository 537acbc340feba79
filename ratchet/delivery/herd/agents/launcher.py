"""Starting and ending any agent of the herd, with the guard, the limits and the rate limits."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ratchet import clock
from ratchet.delivery.herd.agents import log_meter, logs, prompt_file
from ratchet.delivery.herd.agents.log_meter import LogMeter, Usage
from ratchet.delivery.herd.journal import Ending, WorkerRun
from ratchet.delivery.herd.limits.run_limits import RunLimits, WatchedAgent
from ratchet.delivery.herd.limits.waits import AdapterWaits
from ratchet.delivery.herd.settings import HerdSettings
from ratchet.guard.redact_output import secret_values
from ratchet.worker import metering, program, rate_limits, user_commands

_UNATTENDED = {"RATCHET_SESSION_MODE": "headless", "RATCHET_LAUNCHED_BY": "platform"}


class AgentExit(NamedTuple):
    ending: Ending
    exit_code: int | None
    usage: Usage
    """Record it under the key `usage`, and a restarted herd counts it too."""


class Agents:
    def __init__(
        self,
        settings: HerdSettings,
        limits: RunLimits,
        waits: AdapterWaits,
        say_once: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._limits = limits
        self._waits = waits
        self._say_once = say_once
        self._guard = user_commands.GuardFlags()

    def start(
        self,
        name: str,
        argv: Sequence[str],
        folder: str,
        added: Mapping[str, str],
        log: Path,
        *,
        briefing: str,
    ) -> WatchedAgent:
        """Start an adapter's command, which holds `briefing`, and give it what is left to spend."""
        adapter = self._settings.adapters[name]
        env = {**adapter.env, **added, **_UNATTENDED}
        command = argv[0]
        if os.path.dirname(command):
            command = os.path.join(folder, command)
        executable = shutil.which(command, path=env.get("PATH")) or command
        argv = self._guarded(name, argv, executable)
        session = metering.own_session_flag(argv, log_meter.session_of(str(log)))
        argv = user_commands.with_flags(argv, session)
        left = self._limits.left
        if left is not None:
            argv = user_commands.with_budget(argv, left)
            env["RATCHET_MAX_SPEND"] = f"{left:.6f}"
        stdin = Path(os.devnull)
        if prompt_file.is_needed(argv, executable):
            stdin = prompt_file.beside(log)
            argv = prompt_file.move_out(argv, briefing, stdin)
        meter = LogMeter(str(log), adapter, clock.now())
        agent = WatchedAgent(program.start(argv, folder, env, log, stdin), meter, left)
        self._limits.watch(agent)
        return agent

    def _guarded(self, name: str, argv: Sequence[str], executable: str) -> Sequence[str]:
        guarded = self._guard.add(argv, executable)
        if guarded is None and metering.host_of(argv) in ("claude", "codex"):
            self._say_once(
                f"The guard cannot be added to the command of {name}. It covers those workers "
                "only if ratchet is installed in their host."
            )
        return guarded or argv

    def host_session(self, agent: WatchedAgent) -> metering.HostSession | None:
        return self._limits.host_session(agent)

    def finish(self, name: str, agent: WatchedAgent, log: str, ending: Ending) -> AgentExit:
        """End an agent and count it. If a limit was why it ended, that replaces `ending`."""
        agent.running.end()
        code = agent.running.exit_code()
        was_asked_to_stop = agent.stopped_by is not None
        usage = self._limits.settle(agent)
        if agent.meter.unpriced_model:
            self._say_once(no_price(name, agent.meter.unpriced_model))
        if agent.stopped_by and (was_asked_to_stop or ending == "crash"):
            return AgentExit(agent.stopped_by, code, usage)
        if ending in ("clean", "crash"):
            limit = rate_limits.recognise(logs.tail(log), code)
        elif ending in ("no-claim", "overtime"):
            limit = rate_limits.recognise(logs.tail(log), None)
        else:
            return AgentExit(ending, code, usage)
        if limit is None:
            self._waits.note_no_limit(name)
            return AgentExit(ending, code, usage)
        self._waits.note_limit(name, limit)
        return AgentExit("rate-limit", code, usage)

    def recover(self, run: WorkerRun) -> AgentExit:
        """Count an agent that an earlier herd started, and never saw end."""
        adapter = self._settings.adapters.get(run.adapter)
        usage = LogMeter(run.log, adapter, run.started_at).in_all()
        return AgentExit("interrupted", None, usage)

    def hide_secrets(self, run: WorkerRun) -> None:
        """Star the values of its adapter's variables out of an agent's log."""
        adapter = self._settings.adapters.get(run.adapter)
        if adapter:
            named = {*adapter.env, *adapter.requires_env}
            logs.hide(run.log, secret_values(os.environ | adapter.env, named))


def no_price(name: str, model: str) -> str:
    return (
        f"The cost of {name} is unknown, because {model} has no price. No spend limit can count "
        "it until the model is in [usage.weights]."
    )
