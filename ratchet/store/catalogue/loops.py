"""The events of the loops. `loops` is the list of runs, and `run` is what one of them did."""

from typing import NotRequired, TypedDict

from ratchet.store.catalogue.board import CommandRun
from ratchet.store.catalogue.declare import kind


class LoopKeys(TypedDict):
    run: str


class ScanCategory(TypedDict):
    name: str
    points: int
    max: int


class ScanSummary(TypedDict):
    """The keys that are read back from the JSON of `ratchet scan`, which is stored with them."""

    score: int
    categories: list[ScanCategory]
    finding_count: int


class RunSettings(TypedDict, total=False):
    """What a run was started with. Each loop has its own keys, and these first three."""

    agent: str
    model: str | None
    process: str | None
    # Torque
    path: str
    description: str
    clicks: int
    test_command: str | None
    modes: list[str]
    focuses: list[str]
    require_gain: bool
    dry_run: bool
    destination: str
    branch: str | None
    started_on: str | None
    base: str
    score: int
    scan: ScanSummary
    # Lever and evolve
    goal: str
    max_spend: float | None
    max_stale: int
    agent_timeout: float
    judge_timeout: float
    # Lever
    iterations: int
    samples: int
    min_delta: float
    agent_command: str | None
    root: str
    lever: str
    first_number: int
    lower_is_better: bool
    # Evolve
    target: str
    mode: str
    test: str | None
    write: bool
    attempts: int


class Holdout(TypedDict, total=False):
    """What the holdout script made of the original and the best, or else its `error`."""

    original: float
    best: float
    disagrees: bool
    error: str


class VerdictCopy(TypedDict):
    """The keys that are read back from a copy of a verdict in the evidence."""

    verdict: str
    nextEdge: str | None


class RunResult(TypedDict, total=False):
    """What a run ended with. Each loop has its own keys."""

    patch: str | None
    # Torque
    scan: ScanSummary
    seconds: float
    # Lever
    watermark: float
    holdout: Holdout | None
    # Evolve
    written: bool
    verdicts: list[VerdictCopy]


@kind("loop.started", "loops", common=LoopKeys)
class LoopRunStarted(TypedDict):
    """`settings` are the loop's own options."""

    loop: str
    name: str
    settings: RunSettings


@kind("loop.resumed", "loops", "run", common=LoopKeys)
class Resumed(TypedDict):
    process: NotRequired[str]


@kind("loop.ended", "loops", common=LoopKeys)
class LoopRunEnded(TypedDict):
    stop_reason: str
    result: RunResult


class Spent(TypedDict):
    tokens: int
    cost: float | None


class _Extras(TypedDict, total=False):
    runs: list[CommandRun]
    # Torque and evolve: why the change has shown no gain.
    no_gain: str
    # Torque
    focus: str | None
    findings_before: int
    findings_after: int
    fixed: int
    scan: ScanSummary
    red_team: str
    lines_added: int
    lines_removed: int
    test_command: str
    # Lever
    incumbent_samples: list[float]
    watermark: float
    noisy: bool
    content: str
    previous: str
    only_seed: bool


class AttemptFacts(_Extras, total=False):
    """What a loop and its judges may add to an attempt."""

    score_before: float | None
    score_after: float | None
    samples: list[float]


@kind("loop.attempt", "run", common=LoopKeys)
class AttemptRecorded(Spent, _Extras):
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
    commit: str | None


@kind("loop.call", "run", common=LoopKeys)
class AgentCalled(Spent):
    """An agent's call that was no attempt."""

    purpose: str


class LeverStanding(TypedDict):
    content: str
    watermark: float
    noisy: bool
    scorer: str
    project: str
    readings: int


@kind("loop.baseline", "run", common=LoopKeys)
class BaselineMeasured(TypedDict):
    after: int
    standing: LeverStanding
    samples: list[float]
    why: str


@kind("loop.settled", "run", common=LoopKeys)
class Settled(TypedDict):
    after: int
    is_written: bool


@kind("loop.learnings", "run", common=LoopKeys)
class Learnings(TypedDict):
    after: int
    text: str


@kind("loop.checkout", "run", common=LoopKeys)
class VersionCheckedOut(TypedDict):
    after: int
    snapshot: int
    standing: LeverStanding
    replaced: str | None


@kind("loop.tightened", "run", common=LoopKeys)
class Tightened(TypedDict):
    """`task` is the task that the run's branch was put in review as."""

    task: NotRequired[str]


@kind("loop.pause", "run", common=LoopKeys)
class Paused(TypedDict):
    pass


@kind("loop.pull_request", "run", common=LoopKeys)
class PullRequest(TypedDict):
    url: str
