"""A job for an agent, the worker that runs it, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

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
