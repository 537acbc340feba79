"""What every loop is built from: its base class, its limits, and how it starts and stops."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ratchet.errors import CannotStart, RatchetError
from ratchet.files import user_files
from ratchet.loops.judges import Attempt, Judge
from ratchet.loops.runs import AttemptRecord, Run
from ratchet.loops.settings import Settings
from ratchet.store.catalogue.loops import AttemptFacts

Watch = Callable[[int, str, AttemptRecord | None], None]
"""Called with a round's number, the name of a step and, once there is one, the attempt's event."""


class Stop(Exception):
    """Raised by a loop to end its own run. The message is the reason."""


def write_back(run: Run, path: Path, *, as_read: bytes, result: bytes) -> None:
    """Replace the file if it is still `as_read`. Otherwise save the result aside, and stop."""
    if path.is_file() and path.read_bytes() in (as_read, result):
        user_files.replace(path, result)
        return
    saved = run.save_result(path.name, result)
    raise Stop(f"{path} changed during the run, and was left as it is. The result is in {saved}")


@contextmanager
def starting() -> Iterator[None]:
    """Turn any expected error in the block into CannotStart."""
    try:
        yield
    except RatchetError as error:
        raise CannotStart(str(error), detail=error.detail) from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise CannotStart(f"{where}{error.strerror or error}. Fix that and start again.") from None


@dataclass(frozen=True)
class Limits:
    attempts: int
    max_spend: float | None = None
    max_stale: int = 5
    agent_timeout: float = 600
    judge_timeout: float = 600
    max_wait: float | None = None

    @classmethod
    def of(cls, attempts: int, flags: Mapping[str, Any], configured: Settings) -> Self:
        """Return a command's limits. `configured` is the settings under the same flags."""
        return cls(
            attempts,
            max_spend=configured.max_spend,
            max_stale=flags["max_stale"],
            agent_timeout=flags["agent_timeout"],
            judge_timeout=flags["judge_timeout"],
            max_wait=configured.max_wait,
        )


class Loop:
    """The base class of torque, lever and evolve: the decisions that they make for the engine."""

    file: str | None = None
    """The one file that may change, if there is only one."""
    commands: Sequence[str] = ()
    """What the agent may run."""
    parallel = True

    def prompts(self, number: int) -> list[str]:
        """Return one prompt for each agent of this round. May raise Stop."""
        raise NotImplementedError

    def judges(self, number: int) -> list[Judge]:
        """Return this round's judges, in the order in which they rule."""
        raise NotImplementedError

    def facts(self, index: int) -> AttemptFacts:
        """Return what to record for this round's agent `index`, however far its attempt got."""
        return {}

    def rank(self, attempt: Attempt) -> tuple[float, ...]:
        """Return a sort key. Of several attempts that pass, the highest is kept."""
        return (-len(attempt.patch),)

    def keep(self, attempt: Attempt, commit: str) -> None:
        """Put a kept commit where it belongs, after its event is recorded. May raise Stop."""
