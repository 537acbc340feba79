"""What a run is asked to do, from its flags and the config."""

from collections.abc import Sequence
from dataclasses import dataclass

from ratchet.loops.base import Limits
from ratchet.loops.settings import Boundary
from ratchet.loops.torque.targets import Target
from ratchet.worker import Worker

FOCUSES = {
    "security": "authentication, injection, secrets and input validation",
    "performance": "async work, N+1 queries, caching and leaks",
    "quality": "duplication, clarity, complexity and dead code",
    "errors": "swallowed errors, their propagation and logging",
    "types": "uses of any, annotations and null safety",
}


@dataclass(frozen=True)
class TorquePlan:
    target: Target
    worker: Worker
    limits: Limits
    boundaries: Sequence[Boundary]
    setup: str
    test_command: str | None
    """The configured one."""
    destination: str
    """branch, checkout, patch or nowhere."""
    focuses: Sequence[Sequence[str]]
    """What each agent of a click attends to."""
    swarm: bool
    parallel: bool
    adversarial: bool
    harden: bool
    require_gain: bool
    strict: bool
    """With `require_gain`, a better scan is not always enough: see `gain`."""
    goal: str


def share_out(focuses: Sequence[str], agents: int) -> list[list[str]]:
    """Give each agent of a swarm one focus. The focuses repeat if there are more agents."""
    return [[focuses[index % len(focuses)]] for index in range(agents)]
