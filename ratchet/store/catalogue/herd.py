"""The events of the herd."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ratchet.store.catalogue.declare import kind

# `interrupted` is the herd's own stop or death, and so is no fault of the item.
Ending = Literal["clean", "crash", "no-claim", "overtime", "closed", "interrupted"]


class Common(TypedDict):
    issue: int


class OfTrackedItem(Common):
    ref: str


class OfAnyItem(TypedDict):
    issue: int | None


@kind("herd.rework", "herd", common=Common)
@kind("herd.resume", "herd", common=Common)
@kind("herd.dispatch", "herd", common=Common)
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


@kind("herd.escalation", "herd", common=OfAnyItem)
class Escalated(TypedDict):
    ref: str
    log: str | None
    givesUp: bool
    key: str
    what: str
    action: str
