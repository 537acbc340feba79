"""The events of the herd."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from ratchet.store.catalogue.declare import kind

# The last four are no fault of the item. `interrupted` is the herd's own stop or death.
Ending = Literal[
    "clean", "crash", "no-claim", "overtime", "closed",
    "interrupted", "spend-limit", "time-limit", "rate-limit",
]  # fmt: skip


class HerdKeys(TypedDict):
    issue: int


class OfTrackedItem(HerdKeys):
    ref: str


class OfAnyItem(TypedDict):
    issue: int | None


@kind("herd.rework", "herd", common=HerdKeys)
@kind("herd.resume", "herd", common=HerdKeys)
@kind("herd.dispatch", "herd", common=HerdKeys)
class Launched(TypedDict):
    ref: str
    owner: str
    adapter: str
    process: str
    boot: str
    log: str
    claims: int
    retries: int
    answers: Sequence[str]


@kind("herd.claim-detected", "herd", common=OfTrackedItem)
class ClaimDetected(TypedDict):
    owner: str


@kind("herd.pr-detected", "herd", common=OfTrackedItem)
class ChangeDetected(TypedDict):
    pr: int
    url: str | None
    head: str


@kind("herd.worker-exit", "herd", common=OfTrackedItem)
class WorkerExited(TypedDict):
    ending: Ending
    exitCode: int | None
    usage: dict[str, float]


@kind("herd.worker-kill", "herd", common=OfTrackedItem)
class WorkerKilled(TypedDict):
    reason: Ending


@kind("herd.review", "herd", common=OfTrackedItem)
class ReviewerStarted(TypedDict):
    reviewer: str
    head: str
    adapter: str
    process: str
    boot: str
    log: str


@kind("herd.review-exit", "herd", common=OfTrackedItem)
class ReviewerExited(TypedDict):
    """`text` holds the reviewer's findings. With no `verdict`, it says what went wrong."""

    ending: Ending
    exitCode: int | None
    usage: dict[str, float]
    verdict: Literal["approve", "changes"] | None
    text: str


@kind("herd.landed", "herd", common=OfTrackedItem)
class ChangeLanded(TypedDict):
    head: str


@kind("herd.escalation", "herd", common=OfAnyItem)
class Escalated(TypedDict):
    ref: str
    log: str | None
    givesUp: bool
    key: str
    what: str
    action: str
    command: NotRequired[str]


@kind("herd.retry", "herd", common=OfTrackedItem)
class RetryAsked(TypedDict):
    """A person asked for another try at an item that was given up."""


@kind("herd.run-started", "herd", common=OfAnyItem)
class RunStarted(TypedDict):
    """A herd has started. Its summary goes back to the last start that was no restart."""

    isRestart: bool


@kind("herd.run-ended", "herd", common=OfAnyItem)
class RunEnded(TypedDict):
    """The summary was printed. A run that was interrupted is not finished, and may go on."""

    isFinished: bool


@kind("herd.count-started", "herd", common=OfAnyItem)
class CountStarted(TypedDict):
    """From here on, the `usage` of the herd's events counts toward a spend limit. A run
    that carries a count on under another limit starts it again, with `carriedUsd`."""

    limitUsd: float
    carriedUsd: NotRequired[float]


@kind("herd.count-ended", "herd", common=OfAnyItem)
class CountEnded(TypedDict):
    spentUsd: float


@kind("herd.adapter-wait", "herd", common=OfAnyItem)
class AdapterWaitSet(TypedDict):
    """An adapter met a rate limit. With no `until`, an earlier wait is lifted."""

    adapter: str
    until: str | None
