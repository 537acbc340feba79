"""The events of the loops. `loops` is the list of runs, and `run` is what one of them did."""

from typing import NotRequired, TypedDict

from ratchet.store.catalogue.board import CommandRun
from ratchet.store.catalogue.declare import kind


class Common(TypedDict):
    run: str


@kind("loop.started", "loops", common=Common)
class Started(TypedDict):
    """`settings` are the loop's own options."""

    loop: str
    name: str
    settings: dict[str, object]


@kind("loop.resumed", "loops", "run", common=Common)
class Resumed(TypedDict):
    process: NotRequired[str]


@kind("loop.ended", "loops", common=Common)
class Ended(TypedDict):
    stop_reason: str
    result: dict[str, object]


class AttemptFacts(TypedDict, total=False):
    """What a loop and its judges add to an attempt."""

    runs: list[CommandRun]


@kind("loop.attempt", "run", common=Common)
class Attempt(AttemptFacts):
    number: int
    candidate: int
    agent: str
    model: str | None
    summary: str
    files: list[str]
    status: str
    judge: str | None
    reason: str | None
    detail: str
    patch: str | None
    score_before: float | None
    score_after: float | None
    samples: list[float]
    seconds: float
    tokens: int
    cost: float | None
    commit: str | None


@kind("loop.call", "run", common=Common)
class Call(TypedDict):
    """An agent's call that was no attempt."""

    purpose: str
    tokens: int
    cost: float | None


class Standing(TypedDict):
    content: str
    watermark: float
    noisy: bool
    scorer: str
    project: str
    readings: int


@kind("loop.baseline", "run", common=Common)
class Baseline(TypedDict):
    after: int
    standing: Standing
    samples: list[float]
    why: str


@kind("loop.settled", "run", common=Common)
class Settled(TypedDict):
    after: int
    is_written: bool


@kind("loop.learnings", "run", common=Common)
class Learnings(TypedDict):
    after: int
    text: str


@kind("loop.checkout", "run", common=Common)
class Checkout(TypedDict):
    after: int
    snapshot: int
    standing: Standing
    replaced: str | None


@kind("loop.tightened", "run", common=Common)
@kind("loop.pause", "run", common=Common)
class Mark(TypedDict):
    pass


@kind("loop.pull_request", "run", common=Common)
class PullRequest(TypedDict):
    url: str
