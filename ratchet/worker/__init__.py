"""Starts a coding agent headless on one job, and says what came of it and what it cost."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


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


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    error: str | None = None
    """Why the agent failed, in one line; None if it finished."""
    model: str | None = None
    tokens: int = 0
    cost: float | None = None
    """In US dollars; None if it cannot be known."""


@dataclass(frozen=True)
class Worker:
    name: str
    model: str | None
    run: Callable[[Job], Outcome]
