"""Starting, pausing and resuming a lever's run."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass

from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.loops import runs, settings
from ratchet.loops.base import Limits, Stop, Watch, starting
from ratchet.loops.engine import Engine
from ratchet.loops.lever import brief, exports, history, project_copy, scorer
from ratchet.loops.lever.climb import Climb
from ratchet.loops.lever.history import LeverHistory
from ratchet.loops.lever.place import Place
from ratchet.loops.lever.scorer import NoScore
from ratchet.loops.runs import FINISHED, INTERRUPTED, NOT_STARTED, AttemptRecord, Run
from ratchet.process import terminable
from ratchet.store.catalogue.loops import RunSettings


@dataclass(frozen=True)
class LeverOptions:
    iterations: int
    samples: int
    min_delta: float
    agent: str | None
    agent_command: str | None
    model: str | None
    max_spend: float | None
    max_stale: int
    agent_timeout: float
    judge_timeout: float


@contextmanager
def prepared(
    place: Place,
    options: LeverOptions | None,
    *,
    rebaseline: bool = False,
    before_scoring: Callable[[Climb], None] = lambda climb: None,
) -> Iterator[Climb]:
    """Yield a run that holds its lock and has a watermark. With no options, resume the last."""
    with ExitStack() as held, terminable():
        with starting():
            climb = _prepare(held, place, options, rebaseline, before_scoring)
        yield climb


def drive(climb: Climb, watch: Watch) -> None:
    """Make the iterations that remain, then consult the holdout, learn, and end the run."""

    def export_and_watch(number: int, step: str, event: AttemptRecord | None) -> None:
        if event:
            exports.write(climb.place, climb.past)
        watch(number, step, event)

    run = climb.run
    made = len(climb.run.attempts)
    climb.engine.watch = export_and_watch
    reason = climb.engine.drive(climb)
    holdout = None
    try:
        watch(0, "holdout", None)
        holdout = climb.hold_out()
        if len(run.attempts) > made:
            watch(0, "learnings", None)
            climb.learn()
    finally:
        run.end(reason, watermark=climb.standing.watermark, holdout=holdout)


def pause(place: Place) -> None:
    run = history.load(place).last_run
    if not run or run.state != "running":
        place.require_set_up()
        raise RatchetError(f"{place.name} is not running, so there is nothing to pause.")
    run.note("pause")


def _options_of(stored: RunSettings) -> LeverOptions:
    """Return the options that a run was started with."""
    return LeverOptions(
        iterations=stored["iterations"],
        samples=stored["samples"],
        min_delta=stored["min_delta"],
        agent=stored["agent"],
        agent_command=stored["agent_command"],
        model=stored["model"],
        max_spend=stored["max_spend"],
        max_stale=stored["max_stale"],
        agent_timeout=stored["agent_timeout"],
        judge_timeout=stored["judge_timeout"],
    )


def _prepare(
    held: ExitStack,
    place: Place,
    options: LeverOptions | None,
    rebaseline: bool,
    before_scoring: Callable[[Climb], None],
) -> Climb:
    wanted = brief.read(place)
    configured = settings.load(str(place.root))
    user_files.require_writable(place.root / wanted.lever)
    space = held.enter_context(project_copy.locked(place, configured.setup))
    past = history.load(place, wanted.lever)
    resumed = None
    if options is None:
        resumed = _resumable(place, past)
        if past.lower_is_better != wanted.lower_is_better:
            raise RatchetError(
                "The direction in RATCHET.md has changed since this run began. "
                f"Run `ratchet lever start{place.flag}`."
            )
        options = _options_of(resumed.settings)
    configured = configured.with_flags(asdict(options))
    chosen = configured.choose_worker(single_file=True)
    facts: RunSettings = {
        "iterations": options.iterations,
        "samples": options.samples,
        "min_delta": options.min_delta,
        "agent": chosen.name,
        "agent_command": configured.agent_command,
        "model": chosen.model,
        "max_spend": configured.max_spend,
        "max_stale": options.max_stale,
        "agent_timeout": options.agent_timeout,
        "judge_timeout": options.judge_timeout,
    }
    scorer_files = scorer.files(place, wanted.lever)
    fingerprint = scorer.fingerprint(place, scorer_files, facts)
    if past.standing and past.standing.scorer != fingerprint and not rebaseline:
        raise RatchetError(
            "The scorer or its data changed, so the watermark no longer holds. "
            f"Run `ratchet lever start{place.flag} --rebaseline`."
        )
    needed = [name for name in scorer_files if place.holds(place.root / name)]
    base, project = project_copy.fill(space, place, wanted.lever, needed)
    facts |= {"root": str(place.root), "lever": wanted.lever, "goal": wanted.goal}
    facts["lower_is_better"] = wanted.lower_is_better
    facts["first_number"] = past.last_number + 1
    if resumed:
        run = resumed
        run.resume()
    else:
        run = runs.start(place.repo, place.session, "lever", place.name, facts)
    engine = Engine(run, space, chosen, Limits.of(options.iterations, facts, configured), base)
    engine.first_number = run.settings["first_number"]
    earlier = [each for each in past.runs if each is not run]
    try:
        climb = Climb(place, wanted, engine, earlier)
        before_scoring(climb)
        _set_watermark(climb, fingerprint, project, rebaseline)
    except BaseException as error:
        reason = INTERRUPTED if resumed else NOT_STARTED
        run.end(reason)
        if isinstance(error, NoScore):
            message = f"The lever cannot be scored: {error}. Fix that, and start again."
            raise RatchetError(message, detail=error.detail) from None
        if isinstance(error, Stop):
            raise RatchetError(f"The lever was not scored: {error}.") from None
        raise
    return climb


def _resumable(place: Place, past: LeverHistory) -> Run:
    run = past.last_run
    if not run or run.stop_reason in (FINISHED, NOT_STARTED):
        raise RatchetError(f"There is no run to resume. Run `ratchet lever start{place.flag}`.")
    return run


def _set_watermark(climb: Climb, fingerprint: str, project: str, rebaseline: bool) -> None:
    """Score the lever again, unless nothing that its watermark depends on has changed."""
    with suppress(Stop):  # If the user has edited the file since, go on from their version.
        climb.deliver()
    lever = climb.brief.lever
    engine = climb.engine
    standing = climb.past.standing
    content = (climb.place.root / lever).read_bytes()
    engine.base = engine.space.commit_files(engine.base, {lever: content}, "The lever")
    if not standing:
        why = "the original"
    elif rebaseline:
        why = "rebaselined"
    elif history.save(content) != standing.content:
        why = "rescored, as the lever was edited by hand"
    elif project != standing.project:
        why = "rescored, as other files changed"
    elif standing.readings < climb.run.settings["samples"]:
        why = "rescored with more samples"
    else:
        exports.write(climb.place, climb.past)
        return
    climb.measure(content, fingerprint, project, why)
