"""How an attempt to land work can end. After any result but `Landed`, the base is as it was."""

from collections.abc import Callable
from dataclasses import dataclass

from ratchet.files.text import some

Progress = Callable[[str], object]
"""A function that is called with one line as each step begins."""


def quiet(line: str) -> None:
    """Report no progress."""


@dataclass(frozen=True)
class Landed:
    """The base holds the work at `commit`. `is_new` is false if it held the work already."""

    base: str
    commit: str
    is_new: bool

    kind = "landed"


@dataclass(frozen=True)
class Conflict:
    """The work and the base changed the same lines. `output` is what git said."""

    base: str
    files: list[str]
    output: str

    kind = "conflict"

    @property
    def reason(self) -> str:
        return f"It conflicts with {self.base} in {some(self.files)}."


@dataclass(frozen=True)
class Failure:
    """A check that did not pass. `problem` says how, as in "`make test` exited 2"."""

    name: str
    problem: str
    output: str


@dataclass(frozen=True)
class _Red:
    base: str
    failure: Failure

    @property
    def output(self) -> str:
        return self.failure.output


class RedCheck(_Red):
    """A check fails on the merged tree, and the work is the cause."""

    kind = "red-check"

    @property
    def reason(self) -> str:
        return (
            f"On {self.base} with this change, {self.failure.name} fails: {self.failure.problem}."
        )


class RedOnBase(_Red):
    """A check fails on the merged tree, and fails on the base without the work too."""

    kind = "red-on-base"

    @property
    def reason(self) -> str:
        name = self.failure.name
        problem = self.failure.problem
        return f"{self.base} is already red: {name} fails there, as {problem}."


NotLanded = Conflict | RedCheck | RedOnBase
MergeResult = Landed | NotLanded
