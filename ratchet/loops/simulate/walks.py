"""One read-only agent call for each persona, each in a scratch worktree of its own."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ratchet.loops import threads
from ratchet.loops.allowance import Allowance
from ratchet.loops.scratch import workspace
from ratchet.loops.simulate import api, personas, replies
from ratchet.loops.waiting import Waiter
from ratchet.process import terminable
from ratchet.usage import spend
from ratchet.worker import Job, Outcome, Worker

_AT_ONCE = 5


@dataclass(frozen=True)
class Simulation:
    repo: str
    commit: str
    worker: Worker
    scenario: str
    size: int
    url: str | None
    timeout: float
    """Seconds for each call of the agent."""
    max_spend: float | None = None
    max_wait: float | None = None


class Walk(NamedTuple):
    """One persona's call of the agent. It has either a `reply` or a `problem`."""

    persona: str
    outcome: Outcome
    reply: replies.PersonaReply | None = None
    problem: str | None = None


def run(simulation: Simulation, watch: Callable[[Walk], None]) -> list[Walk]:
    """Run every persona's walk, and return them in order. `watch` is called as each ends."""
    stopping = threading.Event()
    allowance = Allowance(simulation.max_spend, calls=simulation.size, at_once=_AT_ONCE)
    with terminable(), workspace(simulation.repo, "the simulation") as space:

        def walk(persona: personas.Persona) -> Walk:
            # Lent dependencies are links into the checkout, and a shell agent could write there.
            with space.bare_worktree(simulation.commit) as folder:
                if stopping.is_set():
                    return Walk(persona.name, Outcome(), problem="interrupted")
                name = f"{simulation.worker.name} (as {persona.name})"
                waiter = Waiter(name, simulation.max_wait, stopping.is_set)
                return _ask(simulation, persona, folder, allowance, waiter)

        jobs = [partial(walk, persona) for persona in personas.choose(simulation.size)]
        return threads.run_all(jobs, _AT_ONCE, watch, stopping)


def _ask(
    simulation: Simulation,
    persona: personas.Persona,
    folder: str,
    allowance: Allowance,
    waiter: Waiter,
) -> Walk:
    commands = []
    if simulation.url:
        api.install(folder, simulation.url)
        commands.append(api.COMMAND)
    job = Job(
        personas.prompt(persona, simulation.scenario, simulation.url),
        folder,
        simulation.timeout,
        read_only=True,
        commands=commands,
    )
    spent = []
    while True:
        started = time.monotonic()
        outcome = allowance.run(simulation.worker, job)
        spent.append(outcome.spend)
        outcome = replace(outcome, spend=spend.total(spent))
        if not outcome.rate_limit:
            break
        problem = waiter.wait(outcome.rate_limit)
        if problem:
            return Walk(persona.name, outcome, problem=problem)
    if outcome.error and time.monotonic() - started >= simulation.timeout:
        return Walk(persona.name, outcome, problem=f"timed out after {simulation.timeout:g} s")
    if outcome.error or not outcome.text.strip():
        return Walk(persona.name, outcome, problem=f"failed: {outcome.error or 'it said nothing'}")
    return Walk(persona.name, outcome, reply=replies.parse(outcome.text))
