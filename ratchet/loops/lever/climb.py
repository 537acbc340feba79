"""The lever's loop: the prompts, judges and scoring that the engine uses for one run."""

from contextlib import ExitStack
from functools import cache
from statistics import mean

from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.loops import judges, prompts
from ratchet.loops.base import Loop, Stop, write_back
from ratchet.loops.engine import Engine
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.lever import constraints, exports, history, keep_rule, learnings, seeds
from ratchet.loops.lever.brief import Brief
from ratchet.loops.lever.history import LeverHistory, Standing
from ratchet.loops.lever.place import HOLDOUT, SCORER, Place
from ratchet.loops.lever.scorer import NoScore, Scorer
from ratchet.loops.runs import Run
from ratchet.loops.scratch import Scratch
from ratchet.store.catalogue.loops import Holdout

_CONTEXT_CHARACTERS = 100_000


class Climb(Loop):
    """One run of a lever. `earlier` holds the runs that came before the engine's own."""

    def __init__(self, place: Place, brief: Brief, engine: Engine, earlier: list[Run]) -> None:
        self.place, self.brief, self.engine, self.run = place, brief, engine, engine.run
        self.file = brief.lever
        self._runs = [*earlier, engine.run]
        self._scorer = Scorer(
            place.shown(place.folder / SCORER), self.run, engine.limits, engine.left_to_spend
        )
        settings = self.run.settings
        self._rule = keep_rule.Rule(
            settings["iterations"],
            settings["samples"],
            settings["min_delta"],
            brief.lower_is_better,
        )
        self._context = {
            f"Context file {name}": text.decode((place.root / name).read_bytes())
            for name in brief.context_files(place)
        }
        if sum(map(len, self._context.values())) > _CONTEXT_CHARACTERS:
            raise RatchetError(
                f"The context files hold over {_CONTEXT_CHARACTERS:,} characters, too many for "
                "each prompt. Name fewer or smaller ones in RATCHET.md."
            )

    @property
    def past(self) -> LeverHistory:
        return LeverHistory(self.brief.lever, self._runs)

    @property
    def standing(self) -> Standing:
        standing = self.past.standing
        assert standing, "the baseline is measured before anything asks for it"
        return standing

    def measure(self, content: bytes, scorer: str, project: str, why: str) -> None:
        """Score the lever's content, and make that the watermark."""
        with self.engine.space.scratch(self.engine.base) as scratch:
            samples = [self._scorer.score(scratch, content) for _ in range(self._rule.samples)]
        mark = keep_rule.baseline(samples)
        before = self.past.standing
        noisy = mark.noisy or bool(before and before.noisy and before.scorer == scorer)
        saved = history.save(content)
        standing = Standing(saved, mark.watermark, noisy, scorer, project, len(samples))
        self.run.note(
            "baseline",
            after=self.past.last_number,
            standing=standing.as_stored(),
            samples=samples,
            why=why,
        )
        exports.write(self.place, self.past)

    def prompts(self, number: int) -> list[str]:
        brief = self.brief
        past = self.past
        goal = (
            f"{brief.goal}\nThe score to beat is {self.standing.watermark:.6g}; {past.direction}."
        )
        sections = {
            "Context": "\n".join(f"- {line}" for line in brief.context),
            **self._context,
            "Learnings": past.learnings,
        }
        limits = [f"Change only the file {brief.lever}.", *brief.constraints]
        return [prompts.compose(goal, limits, past.iterations, sections)]

    def judges(self, number: int) -> list[Judge]:
        lever = self.brief.lever
        return [
            judges.scope(lambda path: path == lever, lever),
            constraints.judge(self.brief.constraints, lever, self.engine.limits.judge_timeout),
            Judge("scorer", self._score),
        ]

    def keep(self, attempt: Attempt, commit: str) -> None:
        self.deliver()

    def deliver(self) -> None:
        """Write the last keep into the user's file."""
        kept = self.past.unwritten
        if kept:
            before, after = (history.version(kept[key]) for key in ("previous", "content"))
            try:
                write_back(
                    self.run, self.place.root / self.brief.lever, as_read=before, result=after
                )
            except Stop:
                self._note_settled(is_written=False)
                raise
            self._note_settled(is_written=True)

    def hold_out(self) -> Holdout | None:
        """Score the original and the best version with holdout.sh, if there is one."""
        script = self.place.folder / HOLDOUT
        past = self.past
        best = self.standing
        if not script.is_file():
            return None
        holdout = Scorer(str(script), self.run, self.engine.limits, self.engine.left_to_spend)
        original = past.snapshots[0]
        versions = [history.version(each.content) for each in (original, best)]
        space = self.engine.space
        base = self.engine.base
        try:
            with space.scratch(base) as first, space.scratch(base) as second:
                turns = [
                    (holdout.score(first, versions[0]), holdout.score(second, versions[1]))
                    for _ in range(self._rule.samples)
                ]
        except (NoScore, Stop) as error:
            return {"error": str(error)}
        before, after = map(mean, zip(*turns, strict=True))
        gain = self._rule.gain
        is_claimed = (
            best.content != original.content and gain(original.watermark, best.watermark) > 0
        )
        disagrees = is_claimed and gain(before, after) <= 0
        return {"original": before, "best": after, "disagrees": disagrees}

    def learn(self) -> None:
        """Ask the agent what the log teaches, and store that for later prompts."""
        past = self.past
        with self.engine.space.scratch(self.engine.base) as scratch:
            prompt = learnings.prompt(self.brief.goal, past)
            reply = self.engine.ask("learnings", prompt, scratch.path, waits=False, read_only=True)
        learned = None
        if not reply.error:
            learned = learnings.from_reply(reply.text)
        if not learned:
            learned = learnings.from_log(past.iterations, past.lower_is_better)
        self.run.note("learnings", after=past.last_number, text=learned)
        exports.write(self.place, self.past)

    def _score(self, attempt: Attempt) -> Objection | None:
        standing = self.standing
        content = attempt.after(self.brief.lever) or b""
        attempt.facts["score_before"] = standing.watermark
        with ExitStack() as worktrees:

            @cache
            def incumbent_worktree() -> Scratch:
                """Return a separate worktree, so that nothing the candidate built can count."""
                return worktrees.enter_context(self.engine.space.scratch(self.engine.base))

            try:
                verdict = self._rule.judge(
                    keep_rule.Mark(standing.watermark, standing.noisy),
                    lambda: self._scorer.score(attempt.scratch, content),
                    lambda: self._scorer.score(
                        incumbent_worktree(), history.version(standing.content)
                    ),
                )
            except NoScore as error:
                return Objection(str(error), is_error=True, detail=error.detail)
        attempt.facts |= {
            "score_before": verdict.before,
            "score_after": verdict.after,
            "samples": list(verdict.samples),
            "incumbent_samples": list(verdict.incumbent_samples),
            "watermark": verdict.mark.watermark,
            "noisy": verdict.mark.noisy,
        }
        if verdict.objection:
            return Objection(verdict.objection)
        attempt.facts |= {"content": history.save(content), "previous": standing.content}
        previous = text.decode(history.version(standing.content))
        if seeds.is_only_change(previous, text.decode(content)):
            attempt.facts["only_seed"] = True
        return None

    def _note_settled(self, *, is_written: bool) -> None:
        self.run.note("settled", after=self.past.last_number, is_written=is_written)
        exports.write(self.place, self.past)
