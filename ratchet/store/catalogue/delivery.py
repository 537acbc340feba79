"""The events of an item's delivery. On GitHub the same facts are kept in marked comments."""

from typing import NotRequired, TypedDict

from ratchet.store.catalogue.declare import kind


class DeliveryKeys(TypedDict):
    text: str


@kind("delivery.claim", "task", common=DeliveryKeys)
class ItemClaimed(TypedDict):
    """`turn` and `bid` settle a race on GitHub."""

    owner: str
    turn: NotRequired[int]
    bid: NotRequired[str]


@kind("delivery.heartbeat", "task", alive=True, common=DeliveryKeys)
class Heartbeat(TypedDict):
    """It is a sign of life only with `renews`, which older heartbeats lack."""

    renews: NotRequired[bool]


@kind("delivery.attempt", "task", common=DeliveryKeys)
class AttemptEnded(TypedDict):
    """An attempt ended. `returned_from` names the dead session that it ended with."""

    attempt: int
    owner: str | None
    gate: str | None
    reason: str
    swept: NotRequired[bool]
    returned_from: NotRequired[str]


class GateStatus(TypedDict):
    name: str
    status: str


@kind("delivery.submission", "task", common=DeliveryKeys)
class Submission(TypedDict):
    head: str
    body: str
    gates: list[GateStatus]
    runs: list[str]


@kind("delivery.rework", "task", common=DeliveryKeys)
class Rework(TypedDict):
    reviews: list[str]


@kind("delivery.reviewed", "task", common=DeliveryKeys)
class HerdReview(TypedDict):
    """A herd's reviewer found no fault. This informs people, and is no approval."""

    reviewer: str
    sha: str


@kind("delivery.skipped", "task", common=DeliveryKeys)
class Skipped(TypedDict):
    reason: str


@kind("delivery.locked", "task", common=DeliveryKeys)
class ItemLocked(TypedDict):
    attempt: int


@kind("delivery.unblocked", "task", common=DeliveryKeys)
@kind("delivery.parked", "task", common=DeliveryKeys)
class TextOnly(TypedDict):
    pass


@kind("delivery.landed", "task", "repo", common=DeliveryKeys)
class ItemLanded(TypedDict):
    commit: str
    issue: NotRequired[int]
    """For a merge on GitHub, which has no task and so is recorded on the repo."""


class MergeVerdict(TypedDict):
    approvedBy: list[str]


@kind("delivery.merge", "task", common=DeliveryKeys)
class Merge(TypedDict):
    sha: str
    commit: str
    tier: str
    checks: list[str]
    verdict: MergeVerdict


@kind("delivery.merge-failed", "task", common=DeliveryKeys)
class MergeFailed(TypedDict):
    """`reason` and `output` are there if a check was red. With `may_rerun`, it was GitHub's."""

    sha: str
    reason: NotRequired[str]
    output: NotRequired[str]
    may_rerun: NotRequired[bool]
